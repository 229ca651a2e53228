//! A file that gets its name only once it is complete.

use crate::console::interrupt;
use std::fs::File;
use std::io;
use std::path::Path;
use tempfile::{NamedTempFile, TempPath};

pub struct Draft {
    pub file: File,
    /// A hidden name, where the system has no files without one. Those vanish even on SIGKILL.
    name: Option<TempPath>,
}

impl Draft {
    /// `mode` is its Unix permissions, before the umask.
    pub fn new(folder: &Path, mode: u32) -> io::Result<Self> {
        if let Some(file) = unnamed::create(folder, mode) {
            return Ok(Self { file, name: None });
        }
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        let (file, name) =
            hidden(folder, |path| options.write(true).create_new(true).open(path))?.into_parts();
        Ok(Self { file, name: Some(name) })
    }

    /// Makes the contents durable, and then names them.
    pub fn publish(self, path: &Path, may_replace: bool) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        self.file.sync_all()?;
        match self.name {
            Some(name) if may_replace => name.persist(path)?,
            Some(name) => name.persist_noclobber(path)?,
            // A link never replaces a file, so that takes a second name for a moment.
            None if may_replace && path.exists() => {
                hidden(folder, |name| unnamed::link(&self.file, name))?.persist(path)?;
            }
            None => unnamed::link(&self.file, path)?,
        }
        // Some systems cannot sync a folder, and the file is complete either way.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn hidden<T>(
    folder: &Path,
    mut create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".costbench-").rand_bytes(12).make_in(folder, |path| {
        interrupt::remove_on_exit(path);
        create(path)
    })
}

#[cfg(target_os = "linux")]
mod unnamed {
    use super::{File, Path, io};
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::os::fd::AsRawFd;

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    /// `None` if the file system has no such files, or there is no `/proc` to link one through.
    pub fn create(folder: &Path, mode: u32) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from_raw_mode(mode)).ok()?);
        Path::new(&handle(&file)).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

/// Android has unnamed files, but its security policy forbids the link.
#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub fn create(_: &Path, _: u32) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
