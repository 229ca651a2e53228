//! The command line.

mod arguments;
mod files;
mod measuring;
mod output;
pub mod parse;
mod raw;
mod secrets;

use anyhow::Result;
use arguments::{Arguments, Command};
use blockciphers::{CipherInfo, Status};
use clap::{CommandFactory, Parser};
use std::ffi::OsString;
use std::io::{ErrorKind, Write};

/// A wrong call, as opposed to a failure.
#[derive(Debug)]
struct Usage(String);

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

fn usage(message: impl std::fmt::Display) -> anyhow::Error {
    Usage(format!("{message:#}")).into()
}

/// Where results and messages go.
struct Console<'a> {
    out: &'a mut (dyn Write + Send),
    err: &'a mut (dyn Write + Send),
}

impl Console<'_> {
    /// There is nowhere to report a failure to report.
    fn say(&mut self, message: impl std::fmt::Display) {
        let _ = writeln!(self.err, "costbench: {message}");
    }

    fn warn_about(&mut self, cipher: &CipherInfo) {
        let name = cipher.name();
        match cipher.status() {
            Status::Insecure => {
                self.say(format_args!("warning: {name} is insecure: known attacks recover its key"))
            }
            Status::Research => {
                self.say(format_args!("warning: {name} is an unvetted research cipher"))
            }
            _ => {}
        }
    }
}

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
        Err(error) => {
            let _ = write!(if error.use_stderr() { console.err } else { console.out }, "{error}");
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    let Err(error) = dispatch(
        arguments
            .command
            .unwrap_or(Command::Reproduce { papers: Vec::new(), options: arguments.reproduce }),
        &mut console,
    ) else {
        return 0;
    };
    let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
        cause
            .downcast_ref::<std::io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    };
    if error.chain().any(is_closed_pipe) {
        return 0;
    }
    console.say(format_args!("{error:#}"));
    if error.is::<Usage>() { 2 } else { 1 }
}

fn dispatch(command: Command, console: &mut Console) -> Result<()> {
    match command {
        Command::Reproduce { papers, options } => measuring::reproduce(&papers, options, console),
        Command::Run(arguments) => measuring::run(arguments, console),
        Command::List(report) => measuring::list(&report, console),
        Command::Analyze(arguments) => measuring::analyze(arguments, console),
        Command::Report { record, report } => measuring::report(&record, &report, console),
        Command::Compare(arguments) => measuring::compare(arguments, console),
        Command::Battery(arguments) => measuring::battery(arguments, console),
        Command::Raw(arguments) => raw::run(&arguments, console),
        Command::Encrypt(arguments) => files::encrypt(&arguments, console),
        Command::Decrypt(arguments) => files::decrypt(&arguments, console),
        Command::Token { output, size } => secrets::write_token(&output, size),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "costbench", &mut script);
            Ok(console.out.write_all(&script)?)
        }
    }
}
