//! An output that appears whole or not at all.

use super::system::{File, Name};
use super::{DiskError, Result, hidden};
use core::ffi::CStr;
#[cfg(feature = "std")]
use std::{io, path::Path};

/// A file that gets its name only from [`commit`](Self::commit). Dropped before that, it is gone.
///
/// On Unix only its owner can read it. On Windows it has its folder's rights.
///
/// On Linux it has no name at all until then, so even a killed process leaves nothing. Elsewhere it has a hidden one,
/// `.blockciphers-draft-N`, and the next draft in that folder removes what a killed process left.
#[derive(Debug)]
#[must_use = "the file does not appear without `commit`"]
pub struct Draft {
    file: File,
    hidden: Option<Name>,
    output: Name,
    may_replace: bool,
    /// After a failed write, part of the contents may be missing.
    failure: Option<DiskError>,
}

#[allow(clippy::missing_errors_doc, reason = "each error is the system's, or a name in use")]
impl Draft {
    /// As `new`, with a name in C's form, which on Windows is UTF-8. It needs no `std`.
    pub fn new_c(output: &CStr) -> Result<Self> {
        Self::start(Name::from_c(output)?, false, true)
    }

    fn start(output: Name, may_replace: bool, is_private: bool) -> Result<Self> {
        if output.exists()? && !may_replace {
            return Err(DiskError::Exists);
        }
        hidden::sweep(&output);
        let (file, hidden) = match unnamed(&output, is_private) {
            Some(file) => (file, None),
            None => hidden::create(&output, is_private).map(|(file, name)| (file, Some(name)))?,
        };
        Ok(Self { file, hidden, output, may_replace, failure: None })
    }

    /// `Write::write_all`, without `std`. After a failure, every later call fails too.
    pub fn append(&mut self, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() && self.failure.is_none() {
            match self.file.write(bytes) {
                Ok(len) => bytes = &bytes[len..],
                Err(error) => self.failure = Some(error),
            }
        }
        self.failure.map_or(Ok(()), Err)
    }

    /// Waits until the contents are on the disk, which is most of the time that a commit takes.
    pub fn sync(&mut self) -> Result<()> {
        self.failure = self.failure.or_else(|| self.file.sync().err());
        self.failure.map_or(Ok(()), Err)
    }

    /// Makes the contents durable, and then names them.
    pub fn commit(mut self) -> Result<()> {
        self.sync()?;
        // A link never replaces a file, so replacing takes a hidden name for a moment.
        if self.hidden.is_none() && self.may_replace {
            self.hidden = Some(hidden::claim(&self.output, |name| self.file.link(name))?.1);
        }
        match &self.hidden {
            None => self.file.link(&self.output)?,
            // A network's file system may keep our lock from another machine's sweep.
            Some(name) if !self.file.has_name(name) => return Err(DiskError::Changed),
            Some(name) if self.may_replace => name.rename(&self.output)?,
            Some(name) => rename_without_replacing(name, &self.output)?,
        }
        self.remove_hidden_name();
        // Some systems cannot sync a folder, and the file is complete either way.
        let _ = File::open(&self.output.sibling(".")).and_then(|folder| folder.sync());
        Ok(())
    }

    fn remove_hidden_name(&mut self) {
        if let Some(name) = self.hidden.take().filter(|name| self.file.has_name(name)) {
            let _ = name.remove();
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        self.remove_hidden_name();
    }
}

/// Android lets its shell make such a file, but not link it. A second file finds that out before the work.
fn unnamed(beside: &Name, is_private: bool) -> Option<File> {
    let create = || {
        File::unnamed(&beside.sibling("."), is_private).filter(|file| file.try_lock() == Ok(true))
    };
    let trial = create()?;
    let ((), name) = hidden::claim(beside, |name| trial.link(name)).ok()?;
    name.remove().ok().and_then(|()| create())
}

/// It may leave the old name too.
fn rename_without_replacing(name: &Name, output: &Name) -> Result<()> {
    match name.link(output) {
        // Android and memory cards have no links. There an empty file reserves the name.
        Err(DiskError::System(_)) => {
            File::create(output, true)?;
            name.rename(output).inspect_err(|_| _ = output.remove())
        }
        linked => linked,
    }
}

#[cfg(feature = "std")]
#[allow(clippy::missing_errors_doc, reason = "each error is the system's, or a name in use")]
impl Draft {
    /// Starts a file that never replaces another. If the name is in use, this fails, or else the commit does.
    pub fn new(output: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::start(Name::from_path(output.as_ref())?, false, true)?)
    }

    /// Starts a file that takes the place of any other. Unless it is private, the umask says who can read it.
    pub fn replacing(output: impl AsRef<Path>, is_private: bool) -> io::Result<Self> {
        Ok(Self::start(Name::from_path(output.as_ref())?, true, is_private)?)
    }

    /// A second handle on the file, to set its permissions with.
    pub fn handle(&self) -> io::Result<std::fs::File> {
        self.file.duplicate()
    }

    /// The name that it has meanwhile, if any, for a signal handler to remove.
    pub fn hidden_name(&self) -> Option<&Path> {
        self.hidden.as_ref().map(Name::as_path)
    }
}

#[cfg(feature = "std")]
impl io::Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(self.append(bytes).map(|()| bytes.len())?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
