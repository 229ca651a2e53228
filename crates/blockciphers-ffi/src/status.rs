//! Status codes.

use blockciphers::Error;
use blockciphers_file::Error as FileError;
use core::ffi::{CStr, c_char};

/// What a call did. Later versions may add codes, and never renumber them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[allow(missing_docs, reason = "the messages below say what each means")]
pub enum Status {
    Ok = 0,
    NullPointer = 1,
    Overlap = 2,
    BadContext = 3,
    UnknownCipher = 4,
    UnknownMode = 5,
    UnknownPadding = 6,
    UnknownBackend = 7,
    BackendUnavailable = 8,
    Unsupported = 9,
    KeyLength = 10,
    EqualKeys = 11,
    IvLength = 12,
    DataLength = 13,
    BufferTooSmall = 14,
    BadPadding = 15,
    Authentication = 16,
    TagLength = 17,
    BadSecret = 18,
    WrongSecret = 19,
    NotEncrypted = 20,
    NewerFormat = 21,
    Damaged = 22,
    CutShort = 23,
    TooMuchMemory = 24,
    OutOfMemory = 25,
    InsecureCipher = 26,
    NoRandomness = 27,
    DamagedOrCutShort = 28,
    InputChanged = 29,
    OutputExists = 30,
    /// `errno` says why, or on Windows `GetLastError`.
    CannotRead = 31,
    /// The same.
    CannotWrite = 32,
    Cancelled = 33,
}

const MESSAGES: [&CStr; Status::Cancelled as usize + 1] = [
    c"success",
    c"a required pointer is null",
    c"two buffers overlap",
    c"the context is not initialised, or was wiped, finished or moved",
    c"there is no such cipher",
    c"there is no such mode",
    c"there is no such padding",
    c"there is no such backend",
    c"this CPU cannot run the backend",
    c"the mode does not take this cipher, padding, IV, associated data or call",
    c"the key has the wrong length",
    c"the two halves of an XTS key must differ",
    c"the IV has the wrong length",
    c"the mode cannot take data of this length",
    c"the output buffer is too small",
    c"bad padding: wrong key, IV or padding, or damaged data",
    c"authentication failed: wrong key, nonce or associated data, or damaged data",
    c"the mode does not take a tag of this length",
    c"a secret is a password in UTF-8, a token of 32 to 1,024 random bytes, both, or a key of 32",
    c"wrong password, token, key or context, or the file needs one that was not given",
    c"this is not an encrypted file, or its first bytes are damaged",
    c"the file needs a newer version of this library",
    c"the file is damaged",
    c"the file is cut short",
    c"the file asks for more memory than is allowed",
    c"there is not enough memory",
    c"known attacks break this cipher",
    c"the system has no random numbers to give",
    c"the file is damaged or cut short: its last segment does not verify",
    c"the input changed while it was being read",
    c"the output exists already",
    c"cannot read the input",
    c"cannot write the output",
    c"cancelled",
];

/// A static sentence about a status.
#[unsafe(no_mangle)]
pub extern "C" fn blockciphers_message(status: core::ffi::c_int) -> *const c_char {
    MESSAGES.get(status as usize).unwrap_or(&c"unknown status").as_ptr()
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::KeyLength { .. } => Self::KeyLength,
            Error::EqualKeys => Self::EqualKeys,
            Error::IvLength { .. } => Self::IvLength,
            Error::PartialBlock { .. } | Error::TooShort { .. } | Error::TooLong { .. } => {
                Self::DataLength
            }
            Error::BufferTooSmall { .. } => Self::BufferTooSmall,
            Error::BadPadding => Self::BadPadding,
            Error::Authentication => Self::Authentication,
            Error::BackendUnavailable(_) => Self::BackendUnavailable,
            _ => Self::Unsupported,
        }
    }
}

impl From<FileError> for Status {
    fn from(error: FileError) -> Self {
        match error {
            FileError::WrongKey | FileError::OtherSecrets { .. } => Self::WrongSecret,
            FileError::BlankToken => Self::BadSecret,
            FileError::NotEncrypted => Self::NotEncrypted,
            FileError::Version(_) | FileError::UnknownCipher(_) => Self::NewerFormat,
            FileError::Truncated => Self::CutShort,
            FileError::TooMuchMemory { .. } | FileError::CostlyForKey => Self::TooMuchMemory,
            FileError::OutOfMemory => Self::OutOfMemory,
            FileError::InsecureCipher(_) => Self::InsecureCipher,
            FileError::NoRandomness => Self::NoRandomness,
            _ => Self::Damaged,
        }
    }
}

/// A failure, and the room that the output needs if that was the cause.
#[derive(Clone, Copy)]
pub(crate) struct Refusal {
    pub status: Status,
    pub needed: usize,
}

impl From<Status> for Refusal {
    fn from(status: Status) -> Self {
        Self { status, needed: 0 }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let needed = if let Error::BufferTooSmall { needed, .. } = error { needed } else { 0 };
        Self { status: error.into(), needed }
    }
}

pub(crate) fn check_room(room: usize, needed: usize) -> Result<(), Refusal> {
    if room >= needed { Ok(()) } else { Err(Refusal { status: Status::BufferTooSmall, needed }) }
}

pub(crate) fn status(call: impl FnOnce() -> Result<(), Status>) -> Status {
    call().err().unwrap_or(Status::Ok)
}
