//! What can go wrong.

use alloc::string::String;
#[cfg(feature = "std")]
use std::io;

/// Why a file could not be encrypted or decrypted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Error {
    #[cfg(feature = "std")]
    #[error("cannot read the input")]
    Read(#[source] io::Error),
    #[cfg(feature = "std")]
    #[error("cannot write the output")]
    Write(#[source] io::Error),
    #[error("this is not an encrypted file, or its first bytes are damaged")]
    NotEncrypted,
    #[error("the file has format version {0}: it needs a newer program, or it is damaged")]
    Version(u8),
    #[error("the file's header is damaged")]
    DamagedHeader,
    #[error(
        "the file uses the cipher {0:?}, which needs a newer program, or the feature `research`"
    )]
    UnknownCipher(String),
    #[error("known attacks break {0}; `Settings::allow_insecure` uses it anyway")]
    InsecureCipher(&'static str),
    #[error("{what} must be from {minimum} to {maximum}, not {actual}")]
    OutOfRange { what: &'static str, minimum: u64, maximum: u64, actual: u64 },
    #[error("the password is empty")]
    EmptyPassword,
    #[error("the token is all zeros, so it would protect nothing")]
    BlankToken,
    #[error(
        "the file asks for slower key derivation than a key needs; if you trust it, use `Secret::token`"
    )]
    CostlyForKey,
    #[error("the file was encrypted with {}", match (password, token) {
        (true, true) => "both a password and a token",
        (true, false) => "a password alone",
        (false, _) => "a token alone",
    })]
    OtherSecrets { password: bool, token: bool },
    #[error(
        "wrong password or token, or the key or the context is wrong; the file's header is intact"
    )]
    WrongKey,
    #[error("the file is damaged: it is cut short")]
    Truncated,
    #[error("the file is damaged: segment {0} was changed, moved, cut short or extended")]
    DamagedSegment(u64),
    #[error("the file needs {needed_kib} KiB of memory, and only {allowed_kib} are allowed")]
    TooMuchMemory { needed_kib: u32, allowed_kib: u32 },
    #[error("there is not enough memory")]
    OutOfMemory,
    #[error("the system has no random numbers to give")]
    NoRandomness,
}

#[cfg(feature = "std")]
impl From<Error> for io::Error {
    /// A cut file is `InvalidData`, because some callers take `UnexpectedEof` for a proper end.
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::Read(error) | Error::Write(error) => return error,
            Error::InsecureCipher(_)
            | Error::EmptyPassword
            | Error::BlankToken
            | Error::OtherSecrets { .. }
            | Error::WrongKey => io::ErrorKind::InvalidInput,
            Error::OutOfMemory | Error::TooMuchMemory { .. } => io::ErrorKind::OutOfMemory,
            Error::NoRandomness => io::ErrorKind::Other,
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}

pub fn check_range(
    what: &'static str,
    actual: u64,
    minimum: u64,
    maximum: u64,
) -> Result<(), Error> {
    if (minimum..=maximum).contains(&actual) {
        Ok(())
    } else {
        Err(Error::OutOfRange { what, minimum, maximum, actual })
    }
}
