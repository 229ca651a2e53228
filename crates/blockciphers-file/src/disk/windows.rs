//! The calls of `unix.rs`, on Windows.

use super::{DiskError, Result};
use core::ffi::CStr;
use same_file::Handle;
use std::fs::{self, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file's length, and when it was last written.
pub type Stamp = (u64, Option<SystemTime>);

const NOT_SUPPORTED: DiskError = DiskError::System(50);
const INVALID_NAME: DiskError = DiskError::System(123);

fn failure(error: io::Error) -> DiskError {
    match error.kind() {
        ErrorKind::AlreadyExists => DiskError::Exists,
        _ => error.raw_os_error().map_or(INVALID_NAME, DiskError::System),
    }
}

#[derive(Debug)]
pub struct Name(PathBuf);

impl Name {
    pub fn from_c(path: &CStr) -> Result<Self> {
        Self::from_path(path.to_str().or(Err(INVALID_NAME))?.as_ref()).map_err(failure)
    }

    pub fn from_path(path: &Path) -> io::Result<Self> {
        std::path::absolute(path).map(Self)
    }

    pub fn as_path(&self) -> &Path {
        &self.0
    }

    pub fn sibling(&self, name: &str) -> Self {
        Self(self.0.with_file_name(name))
    }

    pub fn exists(&self) -> Result<bool> {
        match self.0.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            found => found.map(|_| true).map_err(failure),
        }
    }

    pub fn remove(&self) -> Result<()> {
        fs::remove_file(&self.0).map_err(failure)
    }

    pub fn rename(&self, new: &Self) -> Result<()> {
        fs::rename(&self.0, &new.0).map_err(failure)
    }

    pub fn link(&self, new: &Self) -> Result<()> {
        fs::hard_link(&self.0, &new.0).map_err(failure)
    }
}

#[derive(Debug)]
pub struct File(fs::File);

impl File {
    pub fn open(name: &Name) -> Result<Self> {
        fs::File::open(&name.0).map(Self).map_err(failure)
    }

    pub fn open_draft(name: &Name) -> Result<Self> {
        Self::open(name)
    }

    pub fn create(name: &Name, _is_private: bool) -> Result<Self> {
        fs::File::create_new(&name.0).map(Self).map_err(|error| match error.kind() {
            // A removed file keeps its name, and refuses all access, until its last handle is closed.
            ErrorKind::PermissionDenied if name.exists() != Ok(false) => DiskError::Exists,
            _ => failure(error),
        })
    }

    pub fn unnamed(_: &Name, _: bool) -> Option<Self> {
        None
    }

    pub fn link(&self, _: &Name) -> Result<()> {
        Err(NOT_SUPPORTED)
    }

    pub fn read(&mut self, bytes: &mut [u8]) -> Result<usize> {
        self.0.read(bytes).map_err(failure)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.0.write(bytes).map_err(failure)
    }

    pub fn sync(&self) -> Result<()> {
        self.0.sync_all().map_err(failure)
    }

    pub fn try_lock(&self) -> Result<bool> {
        match self.0.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(failure(error)),
        }
    }

    pub fn has_name(&self, name: &Name) -> bool {
        let ours = self.duplicate().and_then(Handle::from_file);
        ours.is_ok_and(|ours| Handle::from_path(&name.0).is_ok_and(|named| named == ours))
    }

    /// Asked for its length, a pipe or a console either refuses or calls itself a file.
    pub fn stamp(&self) -> Result<Option<Stamp>> {
        if !winapi_util::file::typ(&self.0).map_err(failure)?.is_disk() {
            return Ok(None);
        }
        let found = self.0.metadata().map_err(failure)?;
        Ok(Some((found.len(), found.modified().ok())))
    }

    pub fn duplicate(&self) -> io::Result<fs::File> {
        self.0.try_clone()
    }
}

impl From<fs::File> for File {
    fn from(file: fs::File) -> Self {
        Self(file)
    }
}
