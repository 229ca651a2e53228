//! The `costbench` command.

use std::{env, io, process::ExitCode};

fn main() -> ExitCode {
    // `Stdout` reports success when it is open for reading only. A plain file does not.
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        let mut stdout = std::fs::File::from(descriptor);
        return costbench::run(env::args_os(), &mut stdout, &mut io::stderr()).into();
    }
    costbench::run(env::args_os(), &mut io::stdout(), &mut io::stderr()).into()
}
