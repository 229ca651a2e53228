//! Where a result goes. A file appears complete or not at all.

use super::paths::{Target, duplicate, is_standard, metadata, resolve};
use crate::console::Console;
use crate::console::interrupt;
use anyhow::{Context, Result, bail, ensure};
use blockciphers_file::disk::Draft;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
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
        /// It is dropped first, so that a signal never removes a name that has become another's.
        removal: Option<interrupt::Removal>,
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
            (Some(found), _) if is_stream(found) => return Self::direct(&path),
            (Some(found), Kind::Data { force: true }) if !found.is_file() => {
                return Self::direct(&path);
            }
            (Some(found), Kind::Report) if !found.is_file() => bail!("it is a disk"),
            (Some(_), Kind::Token) => bail!("it exists, and a token never replaces a file"),
            (Some(_), Kind::Data { force: false }) => bail!("it exists; --force replaces it"),
            (Some(_), _) => check_writable(&path)?,
            (None, _) => {}
        }
        let (draft, removal) = interrupt::deferred(|| {
            let draft = match kind {
                Kind::Report => Draft::replacing(&path, existing.is_some()),
                Kind::Data { force: true } => Draft::replacing(&path, true),
                Kind::Data { force: false } | Kind::Token => Draft::new(&path),
            }?;
            let removal = draft.hidden_name().map(interrupt::remove_on_exit);
            anyhow::Ok((draft, removal))
        })?;
        if let (Some(existing), Kind::Report) = (existing, kind) {
            inherit_access(&draft.handle()?, &existing);
        }
        Ok(Self::Pending { removal, draft, path, kind })
    }

    fn direct(path: &Path) -> Result<Self> {
        Ok(Self::Direct(File::options().write(true).open(path)?))
    }

    /// Whether nobody can read what is written until it is committed.
    pub fn is_withheld(&self) -> bool {
        matches!(self, Self::Pending { .. })
    }

    pub fn writer<'a>(&'a mut self, console: &'a mut Console) -> &'a mut (dyn Write + Send) {
        match self {
            Self::Console => console.out,
            Self::Direct(file) => file,
            Self::Pending { draft, .. } => draft,
        }
    }

    pub fn commit(mut self, console: &mut Console) -> Result<()> {
        self.writer(console).flush().context("cannot write the output")?;
        match self {
            // A disk reports a failed write only when it is synced.
            Self::Direct(file) if metadata(&file)?.is_some_and(|found| !is_stream(&found)) => {
                // std's stronger sync is one that a Mac's disks and network shares may lack.
                #[cfg(unix)]
                let synced = rustix::fs::fsync(file);
                #[cfg(not(unix))]
                let synced = file.sync_all();
                synced.context("cannot write the output")
            }
            Self::Console | Self::Direct(_) => Ok(()),
            Self::Pending { removal, mut draft, path, kind } => {
                let context = || format!("cannot write {}", path.display());
                let token = (kind == Kind::Token).then(|| draft.handle()).transpose()?;
                draft.sync().map_err(io::Error::from).with_context(context)?;
                drop(removal);
                ensure!(kind == Kind::Report || !interrupt::requested(), "interrupted");
                draft.commit().map_err(io::Error::from).with_context(context)?;
                // Any sooner, Windows would not let go of the hidden name.
                token.iter().for_each(write_protect);
                Ok(())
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
