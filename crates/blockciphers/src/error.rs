//! What can go wrong.

use crate::backend::Backend;
use crate::mode::Mode;
use core::fmt;

/// Why a call was refused. Lengths are in bytes. The caller's data is left as it was, except that
/// a separate output is zeroed after [`Authentication`](Self::Authentication).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants' docs cover their fields")]
pub enum Error {
    /// The key does not have the cipher's length.
    KeyLength { expected: usize, actual: usize },
    /// The IV, counter, nonce or tweak has a length that the mode does not define.
    IvLength { minimum: usize, maximum: usize, actual: usize },
    /// The data, `actual` bytes long, is not a whole number of blocks.
    PartialBlock { block_len: usize, actual: usize },
    /// The data is shorter than the mode allows.
    TooShort { minimum: usize, actual: usize },
    /// The data is longer than the mode allows.
    TooLong { maximum: u64, actual: u64 },
    /// The buffer has no room for the message and its padding.
    BufferTooSmall { needed: usize, actual: usize },
    /// The data is not a whole number of sectors.
    PartialSector { sector_len: usize, actual: usize },
    /// The decrypted data does not end in valid padding.
    BadPadding,
    /// The mode is not defined for the cipher's block length.
    BlockLength { expected: usize, actual: usize },
    /// Both halves of an XTS key are the same.
    EqualKeys,
    /// A tag does not have the length that was agreed, or the mode has no tags of that length.
    TagLength { allowed: &'static [u8], actual: usize },
    /// The tag does not match the key, nonce, associated data and ciphertext.
    Authentication,
    /// The mode has no use for something that it was given.
    Unsupported { mode: Mode, what: &'static str },
    /// This CPU cannot run the backend, or the cipher does not have it.
    BackendUnavailable(Backend),
    /// The text does not name a `kind` of thing, such as a cipher or a mode.
    UnknownName { kind: &'static str },
    /// The system gave no random numbers.
    NoRandomness,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::KeyLength { expected, actual } => {
                write!(f, "the key must be {expected} bytes long, not {actual}")
            }
            Self::IvLength { minimum, maximum, actual } => {
                f.write_str("the IV must be ")?;
                match maximum {
                    usize::MAX => write!(f, "at least {minimum}")?,
                    _ if minimum == maximum => write!(f, "{minimum}")?,
                    _ => write!(f, "{minimum} to {maximum}")?,
                }
                write!(f, " byte{} long, not {actual}", if minimum == 1 { "" } else { "s" })
            }
            Self::PartialBlock { block_len, actual } => {
                write!(f, "{actual} bytes are not a whole number of {block_len}-byte blocks")
            }
            Self::TooShort { minimum, actual } => {
                write!(f, "the data must be at least {minimum} bytes long, not {actual}")
            }
            Self::TooLong { maximum, actual } => {
                write!(f, "the data must be at most {maximum} bytes long, not {actual}")
            }
            Self::BufferTooSmall { needed, actual } => {
                write!(f, "the buffer must hold {needed} bytes, not {actual}")
            }
            Self::PartialSector { sector_len, actual } => {
                write!(f, "{actual} bytes are not a whole number of {sector_len}-byte sectors")
            }
            Self::BadPadding => {
                f.write_str("bad padding: wrong key, IV or padding, or damaged data")
            }
            Self::BlockLength { expected, actual } => {
                write!(f, "the mode needs a cipher with {expected}-byte blocks, not {actual}")
            }
            Self::EqualKeys => f.write_str("the two halves of an XTS key must differ"),
            Self::TagLength { allowed, actual } => {
                f.write_str("the tag must be")?;
                for (index, len) in allowed.iter().enumerate() {
                    let joint = if index + 1 < allowed.len() { ", " } else { " or " };
                    write!(f, "{}{len}", if index == 0 { " " } else { joint })?;
                }
                write!(f, " bytes long, not {actual}")
            }
            Self::Authentication => f.write_str(
                "authentication failed: wrong key, nonce or associated data, or damaged data",
            ),
            Self::Unsupported { mode, what } => write!(f, "{mode} does not take {what}"),
            Self::BackendUnavailable(backend) => {
                write!(f, "the {backend} backend is not available for this cipher on this CPU")
            }
            Self::UnknownName { kind } => write!(f, "there is no such {kind}"),
            Self::NoRandomness => f.write_str("the system has no random numbers to give"),
        }
    }
}

impl core::error::Error for Error {}

#[cfg(any(feature = "std", all(feature = "getrandom", any(unix, windows))))]
impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        use std::io::ErrorKind;
        let kind = match error {
            Error::Authentication | Error::BadPadding | Error::TooShort { .. } => {
                ErrorKind::InvalidData
            }
            Error::BackendUnavailable(_) => ErrorKind::Unsupported,
            Error::NoRandomness => ErrorKind::Other,
            _ => ErrorKind::InvalidInput,
        };
        Self::new(kind, error)
    }
}
