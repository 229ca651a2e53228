//! The log of `encrypt` and `decrypt`: one record on each line.

use crate::record::Record;
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

pub struct Log(File);

impl Log {
    /// Refuses a file that holds anything else, which an added line would damage.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            if path.is_file() && !super::paths::is_descriptor(path) {
                super::output::check_writable(path)?;
                let mut start = Vec::new();
                File::open(path)?.take(64).read_to_end(&mut start)?;
                ensure!(starts_a_log(&start), "it holds something other than a costbench log");
            }
            Ok(Self(File::options().append(true).create(true).open(path)?))
        };
        open().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Adds a whole line or nothing.
    pub fn append(mut self, record: &Record) -> Result<()> {
        let line = serde_json::to_string(record)? + "\n";
        // Without the lock, undoing our line could cut off another process's.
        let before = self.0.lock().and_then(|()| self.0.metadata());
        let written = self.0.write_all(line.as_bytes());
        if let (Err(_), Ok(before)) = (&written, before) {
            let _ = self.0.set_len(before.len());
        }
        written.context("the output is complete, but the log cannot be written")
    }
}

/// The first line may itself have been cut short.
fn starts_a_log(start: &[u8]) -> bool {
    let text = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
    text.iter().filter(|byte| !byte.is_ascii_whitespace()).zip(b"{\"schema\":").all(|(a, b)| a == b)
}
