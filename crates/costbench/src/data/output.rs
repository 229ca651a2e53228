//! Where a result goes. A file appears complete or not at all.

use super::draft::Draft;
use super::paths::{Target, duplicate, is_standard, resolve};
use crate::console::Console;
use crate::console::interrupt;
use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Replaces a file, and keeps its permissions. It is still written after Ctrl-C.
    Report,
    /// Only its owner can read it. It replaces a file only if `force` says so.
    Data { force: bool },
    /// As data, but it is write-protected, and nothing makes it replace a file.
    Token,
}

pub enum Output {
    Console,
    /// A device, a named pipe or an open descriptor, which must not be renamed over.
    Direct(File),
    Pending {
        draft: Draft,
        path: PathBuf,
        kind: Kind,
    },
}

impl Output {
    /// Fails now if the path cannot be written.
    pub fn open(path: Option<&Path>, kind: Kind) -> Result<Self> {
        let Some(path) = path.filter(|path| !is_standard(path)) else { return Ok(Self::Console) };
        Self::create(path, kind).with_context(|| format!("cannot write {}", path.display()))
    }

    fn create(path: &Path, kind: Kind) -> Result<Self> {
        let text = path.to_string_lossy();
        let names_folder =
            text.strip_suffix('.').unwrap_or(&text).ends_with(std::path::is_separator);
        ensure!(!names_folder, "it names a folder");
        // Through a symbolic link, it is the file that gets replaced.
        let path = match resolve(path)? {
            Target::Descriptor(number) => return Ok(Self::Direct(duplicate(number)?)),
            Target::Path(path) => path,
        };
        // Any other failure, such as a name that is too long, would come back only at the end.
        let existing = match fs::metadata(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        match (&existing, kind) {
            (Some(found), _) if !found.is_file() && (kind != Kind::Token || is_stream(found)) => {
                return Ok(Self::Direct(File::options().write(true).open(path)?));
            }
            (Some(_), Kind::Token) => bail!("it exists, and a token never replaces a file"),
            (Some(_), Kind::Data { force: false }) => bail!("it exists; --force replaces it"),
            (Some(_), _) => check_writable(&path)?,
            (None, _) => {}
        }
        let is_public = kind == Kind::Report && existing.is_none();
        let folder = path.parent().context("it has no folder")?;
        let draft = Draft::new(folder, if is_public { 0o666 } else { 0o600 })?;
        if let (Some(existing), Kind::Report) = (existing, kind) {
            inherit_access(&draft.file, &existing);
        }
        Ok(Self::Pending { draft, path, kind })
    }

    /// Whether nobody can read what is written until it is committed.
    pub fn is_withheld(&self) -> bool {
        matches!(self, Self::Pending { .. })
    }

    pub fn writer<'a>(&'a mut self, console: &'a mut Console) -> &'a mut (dyn Write + Send) {
        match self {
            Self::Console => console.out,
            Self::Direct(file) | Self::Pending { draft: Draft { file, .. }, .. } => file,
        }
    }

    pub fn commit(mut self, console: &mut Console) -> Result<()> {
        self.writer(console).flush().context("cannot write the output")?;
        match self {
            // A disk reports a failed write only when it is synced.
            Self::Direct(file) if file.metadata().is_ok_and(|found| !is_stream(&found)) => {
                file.sync_all().context("cannot write the output")
            }
            Self::Console | Self::Direct(_) => Ok(()),
            Self::Pending { draft, path, kind } => {
                ensure!(kind == Kind::Report || !interrupt::requested(), "interrupted");
                if kind == Kind::Token {
                    write_protect(&draft.file);
                }
                let may_replace = matches!(kind, Kind::Report | Kind::Data { force: true });
                (draft.publish(&path, may_replace))
                    .with_context(|| format!("cannot write {}", path.display()))
            }
        }
    }

    pub fn finish(mut self, contents: impl AsRef<[u8]>, console: &mut Console) -> Result<()> {
        self.writer(console).write_all(contents.as_ref()).context("cannot write the output")?;
        self.commit(console)
    }
}

/// Renaming over a file asks only its folder, and the superuser may open anything. So both are checked.
pub fn check_writable(path: &Path) -> Result<()> {
    ensure!(!fs::metadata(path)?.permissions().readonly(), "it is write-protected");
    File::options().write(true).open(path).map(drop).context("it is write-protected")
}

/// A memory card's file system may have no such flag, and then the token is still worth having.
fn write_protect(file: &File) {
    if let Ok(mut permissions) = file.metadata().map(|found| found.permissions()) {
        permissions.set_readonly(true);
        let _ = file.set_permissions(permissions);
    }
}

/// Whether it stores nothing: a pipe or a terminal, and not a file or a disk.
fn is_stream(metadata: &fs::Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type()) {
        return false;
    }
    !metadata.is_file()
}

/// Where that is not allowed, the file stays its owner's alone.
fn inherit_access(file: &File, old: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if fchown(file, None, Some(old.gid())).is_err() {
            return;
        }
    }
    let _ = file.set_permissions(old.permissions());
}
