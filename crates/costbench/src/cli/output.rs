//! Files that appear complete or not at all, and the inputs that they must not replace.

use super::{Console, usage};
use crate::interrupt;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Replace,
    Refuse,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    Owner,
    Anyone,
}

pub enum Output {
    Console,
    /// A device or a named pipe, which must not be renamed over.
    Direct(File),
    Pending {
        file: NamedTempFile,
        path: PathBuf,
        existing: Existing,
    },
}

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

impl Output {
    /// Fails now if the path cannot be written.
    pub fn open(path: Option<&Path>, existing: Existing, readers: Readers) -> Result<Self> {
        let Some(path) = path.filter(|path| !is_standard(path)) else { return Ok(Self::Console) };
        Self::create(path, existing, readers)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn create(path: &Path, existing: Existing, readers: Readers) -> Result<Self> {
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Ok(Self::Direct(File::options().write(true).open(path)?));
        }
        let is_free = fs::symlink_metadata(path).is_err();
        ensure!(is_free || existing == Existing::Replace, "it exists; --force replaces it");
        ensure!(!path.to_string_lossy().ends_with(std::path::is_separator), "it names a folder");
        // Through a symbolic link, it is the file that gets replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        if readers == Readers::Anyone {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut unfinished = interrupt::unfinished_files();
        let file =
            builder.prefix(".costbench-").tempfile_in(path.parent().context("it has no folder")?);
        // The error would name a temporary file that the user never asked for.
        let file = file.map_err(|error| io::Error::from(error.kind()))?;
        unfinished.push(file.path().into());
        Ok(Self::Pending { file, path, existing })
    }

    pub fn writer<'a>(&'a mut self, console: &'a mut Console) -> &'a mut (dyn Write + Send) {
        match self {
            Self::Console => console.out,
            Self::Direct(file) => file,
            Self::Pending { file, .. } => file.as_file_mut(),
        }
    }

    /// Makes the result durable, and then gives it its name.
    pub fn commit(mut self, console: &mut Console) -> Result<()> {
        self.writer(console).flush()?;
        let Self::Pending { file, path, existing } = self else { return Ok(()) };
        let rename = || -> io::Result<()> {
            file.as_file().sync_all()?;
            if existing == Existing::Replace {
                file.persist(&path)
            } else {
                file.persist_noclobber(&path)
            }?;
            // Some systems cannot sync a folder, and the file is complete either way.
            let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
            Ok(())
        };
        rename().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn finish(mut self, text: &str, console: &mut Console) -> Result<()> {
        self.writer(console).write_all(text.as_bytes())?;
        self.commit(console)
    }
}

/// A file or standard input, with its length if it has one.
pub fn open_input(path: Option<&Path>) -> Result<(Box<dyn Read + Send>, Option<u64>)> {
    let Some(path) = path.filter(|path| !is_standard(path)) else {
        return Ok((Box::new(io::stdin()), None));
    };
    let open = || -> Result<_> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        ensure!(!metadata.is_dir(), "it is a folder");
        Ok((Box::new(file) as _, metadata.is_file().then_some(metadata.len())))
    };
    open().with_context(|| format!("cannot read {}", path.display()))
}

/// Refuses to write over a file that the command also reads, by any of its names.
pub fn protect<'a>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = Option<&'a Path>>,
) -> Result<()> {
    use same_file::Handle;
    // Opening a named pipe to compare it would disturb its other end.
    let Some(output) = output.filter(|path| !is_standard(path) && path.is_file()) else {
        return Ok(());
    };
    let target = Handle::from_path(output).ok();
    for input in inputs.into_iter().flatten().filter(|path| is_standard(path) || path.is_file()) {
        let source = if is_standard(input) { Handle::stdin() } else { Handle::from_path(input) };
        if source.is_ok_and(|source| Some(source) == target) {
            return Err(usage(format!(
                "{} is also an input, and an input is never replaced",
                output.display()
            )));
        }
    }
    Ok(())
}
