//! Which file an argument really names, so that no argument damages another's.

use crate::console::usage;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn is_descriptor(path: &Path) -> bool {
    matches!(resolve(path), Ok(Target::Descriptor(_)))
}

/// The files that one command line names, each with its flag.
#[derive(Default)]
pub struct Paths<'a>(Vec<Argument<'a>>);

struct Argument<'a> {
    flag: &'a str,
    /// `None` is standard input or output.
    path: Option<&'a Path>,
    is_written: bool,
}

impl<'a> Paths<'a> {
    /// Data to read, where `-` or nothing means standard input.
    pub fn input(self, flag: &'a str, path: Option<&'a Path>) -> Self {
        self.with(flag, [path.filter(|path| !is_standard(path))], false)
    }

    /// A result, where `-` or nothing means standard output.
    pub fn output(self, flag: &'a str, path: Option<&'a Path>) -> Self {
        self.with(flag, [path.filter(|path| !is_standard(path))], true)
    }

    pub fn reads(self, flag: &'a str, paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        self.with(flag, paths.into_iter().map(|path| Some(path.as_path())), false)
    }

    pub fn writes(self, flag: &'a str, paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        self.with(flag, paths.into_iter().map(|path| Some(path.as_path())), true)
    }

    fn with(
        mut self,
        flag: &'a str,
        paths: impl IntoIterator<Item = Option<&'a Path>>,
        is_written: bool,
    ) -> Self {
        self.0.extend(paths.into_iter().map(|path| Argument { flag, path, is_written }));
        self
    }

    /// Call it before opening any of them, or `/dev/fd/3` could come to name one.
    pub fn check(self) -> Result<()> {
        let files = self.0.iter().map(|argument| Ok((argument, argument.identify()?)));
        let files = files.collect::<Result<Vec<_>>>()?;
        // Files that are only read can be many, and need no comparing with each other.
        let exclusive = files.iter().filter(|(a, file)| a.is_written || file.is_consumed);
        for (first, file) in exclusive {
            let clashes = |(other, other_file): &&(&Argument, Identity)| {
                let same_direction = first.is_written == other.is_written;
                !std::ptr::eq(*first, *other)
                    // Two reports can follow each other on standard output.
                    && (first.path.is_some() || other.path.is_some() || !same_direction)
                    && file.key.is_some()
                    && file.key == other_file.key
                    && (same_direction || !file.is_duplex)
                    && (first.is_written || other_file.is_consumed)
            };
            if let Some((other, _)) = files.iter().find(clashes) {
                let reason = match (first.is_written, other.is_written) {
                    (true, true) => "each would damage what the other writes",
                    (false, false) => "it can be read only once",
                    _ => "an input is never replaced",
                };
                return Err(usage(format!("{first} and {other} are the same file, and {reason}")));
            }
        }
        Ok(())
    }
}

impl std::fmt::Display for Argument<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.path {
            Some(path) => write!(f, "{} {}", self.flag, path.display()),
            None => write!(f, "standard {}", if self.is_written { "output" } else { "input" }),
        }
    }
}

#[derive(Default)]
struct Identity {
    /// `None` for what anyone may share: a terminal, or `/dev/null`.
    key: Option<Key>,
    /// Whether reading takes the data away from other readers.
    is_consumed: bool,
    /// Whether what is written is apart from what is read, as in a socket.
    is_duplex: bool,
}

#[derive(PartialEq)]
enum Key {
    Existing(system::FileId),
    /// Where the file would be made.
    Missing(PathBuf),
}

impl Argument<'_> {
    fn identify(&self) -> Result<Identity> {
        let identify = || match self.path.map(resolve).transpose()? {
            None => system::identify_descriptor(self.is_written.into(), self.is_written),
            Some(Target::Descriptor(number)) => {
                system::identify_descriptor(number, self.is_written)
            }
            Some(Target::Path(path)) if path.exists() => system::identify_path(&path),
            Some(Target::Path(path)) => {
                Ok(Identity { key: Some(Key::Missing(path)), ..Identity::default() })
            }
        };
        let verb = if self.is_written { "write" } else { "read" };
        identify().with_context(|| match self.path {
            Some(path) => format!("cannot {verb} {}", path.display()),
            None => format!("cannot {verb} {self}"),
        })
    }
}

pub enum Target {
    /// A file that this process already has open, such as `/dev/stdout`.
    Descriptor(i32),
    /// An absolute path with no links in it. The file need not exist.
    Path(PathBuf),
}

/// Follows links one at a time, because the last may dangle or stand for a descriptor.
pub fn resolve(path: &Path) -> io::Result<Target> {
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else {
            return Ok(Target::Path(path));
        };
        let folder = fs::canonicalize(folder)?;
        let lists_descriptors = ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"]
            .iter()
            .any(|list| fs::canonicalize(list).is_ok_and(|list| list == folder));
        if lists_descriptors && let Some(number) = name.to_str().and_then(|n| n.parse().ok()) {
            return Ok(Target::Descriptor(number));
        }
        let here = folder.join(name);
        match fs::read_link(&here) {
            // Another process's pipe is a link that only the kernel can follow.
            Ok(target) if folder.join(&target).exists() || !here.exists() => {
                path = folder.join(target);
            }
            _ => return Ok(Target::Path(here)),
        }
    }
    Err(io::Error::other("it has too many symbolic links"))
}

pub use system::duplicate;

/// `None` for a pipe or a console on Windows, which either refuses or calls it a file.
pub fn metadata(file: &File) -> io::Result<Option<fs::Metadata>> {
    #[cfg(windows)]
    if !winapi_util::file::typ(file)?.is_disk() {
        return Ok(None);
    }
    file.metadata().map(Some)
}

#[cfg(unix)]
mod system {
    use super::{File, Identity, Key, Path, fs, io};
    use std::os::fd::FromRawFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};

    pub type FileId = (u64, u64);

    /// The same open file, with its position and its flags.
    #[allow(unsafe_code)]
    pub fn duplicate(descriptor: i32) -> io::Result<File> {
        // SAFETY: the call takes any number, and what it returns is a new descriptor, ours alone.
        unsafe {
            match libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, 3) {
                -1 => Err(io::Error::last_os_error()),
                copy => Ok(File::from_raw_fd(copy)),
            }
        }
    }

    pub fn identify_descriptor(number: i32, is_written: bool) -> io::Result<Identity> {
        // SAFETY: the call takes any number, and only reads its flags.
        #[allow(unsafe_code)]
        let access = unsafe { libc::fcntl(number, libc::F_GETFL) } & libc::O_ACCMODE;
        if access == if is_written { libc::O_RDONLY } else { libc::O_WRONLY } {
            return Err(io::Error::other("it is closed, or open only the other way"));
        }
        // Readers of one descriptor share its position.
        Ok(Identity { is_consumed: true, ..identify(&duplicate(number)?.metadata()?) })
    }

    /// It opens nothing, which would disturb the other end of a named pipe.
    pub fn identify_path(path: &Path) -> io::Result<Identity> {
        Ok(identify(&fs::metadata(path)?))
    }

    fn identify(metadata: &fs::Metadata) -> Identity {
        let kind = metadata.file_type();
        // Several nodes can stand for one disk.
        let id = match kind.is_block_device() {
            true => (u64::MAX, metadata.rdev()),
            false => (metadata.dev(), metadata.ino()),
        };
        Identity {
            key: (!kind.is_char_device()).then_some(Key::Existing(id)),
            is_consumed: kind.is_fifo() || kind.is_socket(),
            is_duplex: kind.is_socket(),
        }
    }
}

#[cfg(windows)]
mod system {
    use super::{File, Identity, Key, Path, io};
    use std::os::windows::io::AsHandle;

    pub use same_file::Handle as FileId;

    /// Only standard input and output have numbers here.
    pub fn duplicate(descriptor: i32) -> io::Result<File> {
        let (stdin, stdout) = (io::stdin(), io::stdout());
        let handle = if descriptor == 0 { stdin.as_handle() } else { stdout.as_handle() };
        handle.try_clone_to_owned().map(File::from)
    }

    pub fn identify_descriptor(number: i32, _: bool) -> io::Result<Identity> {
        let file = duplicate(number)?;
        let id = super::metadata(&file)?.map(|_| FileId::from_file(file)).transpose()?;
        let key = id.map(Key::Existing);
        Ok(Identity { key, is_consumed: true, is_duplex: false })
    }

    pub fn identify_path(path: &Path) -> io::Result<Identity> {
        let id = path.is_file().then(|| FileId::from_path(path)).transpose()?;
        Ok(Identity { key: id.map(Key::Existing), ..Identity::default() })
    }
}
