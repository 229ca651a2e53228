//! An input that notices when it changes.

use super::system::{File, Name, Stamp};
use super::{DiskError, Result};
use core::ffi::CStr;

/// A file to read, whose end is an error if its length or its time of change is no longer what it was.
#[derive(Debug)]
pub struct Source {
    file: File,
    /// `None` for a pipe or a device.
    at_start: Option<Stamp>,
}

#[allow(clippy::missing_errors_doc, reason = "each error is the system's, or a change")]
impl Source {
    /// Opens a file by its name in C's form, which on Windows is UTF-8. It needs no `std`.
    pub fn open_c(path: &CStr) -> Result<Self> {
        Self::watching(File::open(&Name::from_c(path)?)?)
    }

    fn watching(file: File) -> Result<Self> {
        Ok(Self { at_start: file.stamp()?, file })
    }

    /// The file's length. A pipe has none.
    pub fn size(&self) -> Option<u64> {
        self.at_start.as_ref().map(|(len, _)| *len)
    }

    /// `Read::read`, without `std`.
    pub fn read_some(&mut self, bytes: &mut [u8]) -> Result<usize> {
        match self.file.read(bytes)? {
            0 if !bytes.is_empty() && self.file.stamp()? != self.at_start => {
                Err(DiskError::Changed)
            }
            len => Ok(len),
        }
    }
}

#[cfg(feature = "std")]
#[allow(clippy::missing_errors_doc, reason = "each error is the system's")]
impl Source {
    /// Opens a file.
    pub fn open(path: impl AsRef<std::path::Path>) -> std::io::Result<Self> {
        Self::new(std::fs::File::open(path)?)
    }

    /// Reads a file that is already open, from where it stands.
    pub fn new(file: std::fs::File) -> std::io::Result<Self> {
        Ok(Self::watching(file.into())?)
    }
}

#[cfg(feature = "std")]
impl std::io::Read for Source {
    fn read(&mut self, bytes: &mut [u8]) -> std::io::Result<usize> {
        Ok(self.read_some(bytes)?)
    }
}
