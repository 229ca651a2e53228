//! The `costbench` command.

use std::{env, io, process::ExitCode};

fn main() -> ExitCode {
    costbench::run(env::args_os(), &mut io::stdout(), &mut io::stderr()).into()
}
