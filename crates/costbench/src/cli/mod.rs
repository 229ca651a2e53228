//! The command line: arguments, and a call into the half that measures or the half that moves data.

mod arguments;
mod lists;
mod measuring;
mod reading;
mod recording;
mod selection;

use crate::console::{Console, Usage};
use crate::data::{files, raw, secrets};
use anyhow::{Context, Result};
use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use std::ffi::OsString;
use std::io::{ErrorKind, Write};

/// Runs a command line, whose first item is the program's name, and returns the exit status: 0 for
/// success, 1 for a failure and 2 for a wrong call.
pub fn run(
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    out: &mut (dyn Write + Send),
    err: &mut (dyn Write + Send),
) -> u8 {
    let mut console = Console { out, err };
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => {
            let _ = write!(console.err, "{error}");
            return 2;
        }
        Err(help) => {
            let written = write!(console.out, "{help}").and_then(|()| console.out.flush());
            return status(written.context("cannot write the output"), false, &mut console);
        }
    };
    let command = (arguments.command)
        .unwrap_or(Command::Reproduce { papers: Vec::new(), options: arguments.reproduce });
    // Whoever stops reading a report has seen enough. Data that nobody took is lost.
    let carries_data = matches!(
        command,
        Command::Raw(_) | Command::Encrypt(_) | Command::Decrypt(_) | Command::Token { .. }
    );
    status(dispatch(command, &mut console), carries_data, &mut console)
}

fn status(outcome: Result<()>, carries_data: bool, console: &mut Console) -> u8 {
    let Err(error) = outcome else { return 0 };
    let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
        cause
            .downcast_ref::<std::io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    };
    if !carries_data && error.chain().any(is_closed_pipe) {
        return 0;
    }
    console.say(format_args!("{error:#}"));
    if error.is::<Usage>() { 2 } else { 1 }
}

fn dispatch(command: Command, console: &mut Console) -> Result<()> {
    match command {
        Command::Reproduce { papers, options } => measuring::reproduce(&papers, options, console),
        Command::Recommend { purposes, device } => measuring::recommend(&purposes, device, console),
        Command::Run(arguments) => measuring::run(arguments, console),
        Command::List(report) => reading::list(&report, console),
        Command::Analyze(arguments) => measuring::analyze(arguments, console),
        Command::Report { records, report } => reading::report(&records, &report, console),
        Command::Compare(arguments) => reading::compare(arguments, console),
        Command::Battery(arguments) => measuring::battery(arguments, console),
        Command::Raw(arguments) => raw::run(&arguments, console),
        Command::Encrypt(arguments) => files::encrypt(&arguments, console),
        Command::Decrypt(arguments) => files::decrypt(&arguments, console),
        Command::Token { output, size } => secrets::write_token(&output, size, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "costbench", &mut script);
            Ok(console.out.write_all(&script)?)
        }
    }
}
