//! What both of costbench's jobs need from a terminal: messages, progress, Ctrl-C, and what people type.

pub mod interrupt;
pub mod parse;
pub mod progress;
pub mod text;

use blockciphers::{CipherInfo, Status};
use std::io::Write;

/// A wrong call, as opposed to a failure.
#[derive(Debug)]
pub struct Usage(String);

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

pub fn usage(message: impl std::fmt::Display) -> anyhow::Error {
    Usage(format!("{message:#}")).into()
}

/// Where results and messages go.
pub struct Console<'a> {
    pub out: &'a mut (dyn Write + Send),
    pub err: &'a mut (dyn Write + Send),
}

impl Console<'_> {
    /// There is nowhere to report a failure to report.
    pub fn say(&mut self, message: impl std::fmt::Display) {
        // A message can quote a file, whose text must not steer the terminal.
        let lines: Vec<_> =
            message.to_string().lines().map(crate::console::text::printable).collect();
        let _ = writeln!(self.err, "costbench: {}", lines.join("\n"));
    }

    /// Warns of a run that takes more than a minute.
    pub fn announce(&mut self, duration: std::time::Duration) {
        // An app shows messages only after the run, and has a progress bar during it.
        if let minutes @ 2.. = duration.as_secs().div_ceil(60)
            && !interrupt::is_embedded()
        {
            self.say(format_args!(
                "this will take about {minutes} minutes. Ctrl-C keeps what has been measured"
            ));
        }
    }

    pub fn warn_about(&mut self, cipher: &CipherInfo) {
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
