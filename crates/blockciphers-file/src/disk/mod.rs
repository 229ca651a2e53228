//! Files on a disk, read and written so that nothing is lost.
//!
//! A [`Source`] fails if its file changes while it is read. A [`Draft`] gets its name only once it is whole. The
//! command and the C, Java and Swift packages all go through these two.
//!
//! ```
//! use blockciphers_file::disk::{Draft, Source};
//! use blockciphers_file::{Encryptor, Secret, Settings};
//!
//! # let (folder, secret) = (tempfile::tempdir()?, Secret::key(&[7; 32]));
//! # let [notes, locked] = ["notes", "notes.enc"].map(|name| folder.path().join(name));
//! # std::fs::write(&notes, "the only copy")?;
//! let mut output = Draft::new(&locked)?;
//! Encryptor::new(&secret, &Settings::default())?.encrypt(Source::open(&notes)?, &mut output)?;
//! output.commit()?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod draft;
mod hidden;
mod source;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use draft::Draft;
pub use source::Source;

/// Why a file could not be read or written. The calls that take a `Path` put it in an `io::Error`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DiskError {
    /// Something wrote to the input, so what was read may mix the old with the new.
    #[error("it changed while it was being read")]
    Changed,
    /// A file has the output's name.
    #[error("it exists already")]
    Exists,
    /// The system refused, with this `errno` or Windows error code.
    #[error("system error {0}")]
    System(i32),
}

#[cfg(feature = "std")]
impl From<DiskError> for std::io::Error {
    fn from(error: DiskError) -> Self {
        match error {
            DiskError::Changed => Self::other(error),
            DiskError::Exists => Self::new(std::io::ErrorKind::AlreadyExists, error),
            DiskError::System(code) => Self::from_raw_os_error(code),
        }
    }
}

type Result<T> = core::result::Result<T, DiskError>;

/// As `format!`, which would make a phone's library need an unwinder.
fn text(arguments: core::fmt::Arguments) -> alloc::string::String {
    let mut text = alloc::string::String::new();
    _ = core::fmt::write(&mut text, arguments);
    text
}
