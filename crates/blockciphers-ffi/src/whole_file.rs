//! Encrypted files, from one path to another.

use crate::buffers::name;
use crate::file::{FileSecret, read_secret};
use crate::file_job::{FileCost, FileJob};
use crate::file_paths::{Failure, Paths};
use crate::status::Status;
use core::ffi::{CStr, c_char, c_void};

/// Takes the bytes of input so far, and returns false to cancel. It may be null.
pub type FileProgress =
    Option<unsafe extern "C" fn(context: *mut c_void, input_bytes: u64) -> bool>;

/// # Safety
/// Each pointer must be null, or valid for its type, and `progress` safe to call with `context`.
unsafe fn run(
    [input, output]: [*const c_char; 2],
    (progress, context): (FileProgress, *mut c_void),
    cost: *mut FileCost,
    start: impl FnOnce(&mut Paths) -> Result<FileJob, Failure>,
) -> Status {
    if input.is_null() || output.is_null() {
        return Status::NullPointer;
    }
    // SAFETY: the caller vouches for all of these, and none is used while null.
    let work = || unsafe {
        let mut paths = Paths::open(CStr::from_ptr(input), CStr::from_ptr(output))?;
        let mut job = start(&mut paths)?;
        while let Some(input_bytes) = paths.step(&mut job)? {
            if progress.is_some_and(|goes_on| !goes_on(context, input_bytes)) {
                return Err(Status::Cancelled.into());
            }
        }
        if !cost.is_null() {
            cost.write_unaligned(job.cost());
        }
        Ok(())
    };
    let Err(Failure(status, code)) = work() else { return Status::Ok };
    // Removing the draft has made other calls since the one that failed.
    if let Some(code) = code {
        errno::set_errno(errno::Errno(code));
    }
    status
}

/// Encrypts one file to another, with a secret and a cipher as `blockciphers_file_encryptor` takes them.
///
/// The output gets its name only once it is complete and synced, and never replaces a file. On Unix only its owner
/// can read it. An input that changes meanwhile is a failure. `cost` may be null.
///
/// # Safety
/// Each pointer must be null, or valid for its type, and `progress` safe to call with `context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_file_encrypt(
    input: *const c_char,
    output: *const c_char,
    secret: *const FileSecret,
    cipher: *const c_char,
    allow_insecure: bool,
    progress: FileProgress,
    context: *mut c_void,
    cost: *mut FileCost,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe {
        run([input, output], (progress, context), cost, |_| {
            let cipher = name(cipher, Some("aes-256"))?;
            Ok(FileJob::encrypting(&read_secret(secret)?, cipher, allow_insecure)?)
        })
    }
}

/// Decrypts one file to another, with the same promises. The output gets its name only once all of it is verified.
///
/// # Safety
/// Each pointer must be null, or valid for its type, and `progress` safe to call with `context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_file_decrypt(
    input: *const c_char,
    output: *const c_char,
    secret: *const FileSecret,
    max_memory_kib: u32,
    progress: FileProgress,
    context: *mut c_void,
    cost: *mut FileCost,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe {
        run([input, output], (progress, context), cost, |paths| {
            Ok(FileJob::decrypting(&read_secret(secret)?, paths.header()?, max_memory_kib)?)
        })
    }
}
