//! The data that a command reads.

use super::paths::{duplicate, is_standard, metadata};
use anyhow::{Context, Result, ensure};
use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::path::Path;

/// A file or standard input, whose end is an error if it came early.
pub struct Input {
    file: File,
    /// `None` for a pipe or a device.
    at_start: Option<Metadata>,
}

impl Input {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let path = path.filter(|path| !is_standard(path));
        let open = || {
            // `Stdin` would pass off a descriptor that cannot be read as an empty one.
            let file = path.map_or_else(|| duplicate(0), File::open)?;
            let at_start = metadata(&file)?;
            ensure!(!at_start.as_ref().is_some_and(Metadata::is_dir), "it is a folder");
            Ok(Self { file, at_start: at_start.filter(Metadata::is_file) })
        };
        let name = path.unwrap_or(Path::new("standard input"));
        open().with_context(|| format!("cannot read {}", name.display()))
    }

    /// A pipe has no length.
    pub fn len(&self) -> Option<u64> {
        self.at_start.as_ref().map(Metadata::len)
    }

    /// Ending short is not enough, since files in `/sys` overstate their length.
    fn has_shrunk(&mut self) -> io::Result<bool> {
        let Some(at_start) = &self.at_start else { return Ok(false) };
        let (now, len) = (self.file.metadata()?, at_start.len());
        let was_written = now.modified().ok() != at_start.modified().ok();
        Ok(now.len() < len || was_written && self.file.stream_position()? < len)
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.file.read(buffer)? {
            0 if !buffer.is_empty() && self.has_shrunk()? => {
                Err(io::Error::other("it shrank while it was being read"))
            }
            len => Ok(len),
        }
    }
}
