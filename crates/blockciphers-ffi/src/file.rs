//! Encrypted files, in pieces.

use crate::buffers::{Region, name};
use crate::file_job::{self, FileCost, FileJob};
use crate::names;
use crate::opaque::Opaque;
use crate::status::{Status, status};
use blockciphers_file::{Decryptor, Place, Secret};
use core::ffi::c_char;

/// The bytes of a file's header.
pub const BLOCKCIPHERS_FILE_HEADER_LEN: usize = 128;
const _: () = assert!(BLOCKCIPHERS_FILE_HEADER_LEN == blockciphers_file::HEADER_LEN);

/// An encrypted file on its way in or out, for one thread at a time. Like a context it must not move.
///
/// Start it, and then take turns: `blockciphers_file_put` some input, and `blockciphers_file_get` until that gives
/// nothing. After the last input, call `blockciphers_file_end`, and get once more until there is nothing. Only then
/// is the file complete, or known to be whole.
///
/// Unlike the other types it allocates, so each start that succeeds needs a `blockciphers_file_close`.
#[repr(C)]
pub struct File {
    opaque: [u64; 32],
}

impl Opaque for File {
    type Value = Option<FileJob>;
    const KIND: usize = 0x6669_6c65;
}

/// A password, a token, both, or a key. Whatever is not used is zero.
#[repr(C)]
pub struct FileSecret {
    /// UTF-8, in any normal form.
    pub password: *const u8,
    /// Its length in bytes, without a final zero.
    pub password_len: usize,
    /// Random bytes.
    pub token: *const u8,
    /// From 32 to 1,024.
    pub token_len: usize,
    /// Whether the token is a random key of 32 bytes, with no password. That skips the slow derivation.
    pub is_key: bool,
    /// Such as the file's name or its owner. It is authenticated and not stored, and the file opens only under it.
    pub context: *const u8,
    /// Its length in bytes.
    pub context_len: usize,
}

/// Where decryption goes on after a seek.
#[repr(C)]
pub struct FilePlace {
    /// The offset in the plaintext of the next output.
    pub plaintext: u64,
    /// The offset in the file of the next input.
    pub stored: u64,
}

/// What a file says about itself. It is not authenticated until the file is unlocked.
#[repr(C)]
pub struct FileHeader {
    /// A static name.
    pub cipher: *const c_char,
    /// What opening it takes.
    pub memory_kib: u32,
    /// Whether it was encrypted with a password.
    pub needs_password: bool,
    /// Whether it was encrypted with a token.
    pub needs_token: bool,
}

/// # Safety
/// Each pointer, and those in the secret, must be null, or valid for its type or length.
pub(crate) unsafe fn read_secret(secret: *const FileSecret) -> Result<Secret, Status> {
    // SAFETY: the caller vouches for all of this memory, which is only read.
    unsafe {
        let FileSecret { password, password_len, token, token_len, is_key, context, context_len } =
            *secret.as_ref().ok_or(Status::NullPointer)?;
        let part = |start: *const u8, len| {
            Region::new(start, len).map(|region| (!start.is_null()).then(|| region.bytes()))
        };
        let context = Region::new(context, context_len)?.bytes();
        file_job::secret(part(password, password_len)?, part(token, token_len)?, is_key, context)
    }
}

/// # Safety
/// `file` must be null or writable.
unsafe fn start(file: *mut File, job: Result<FileJob, Status>) -> Status {
    // SAFETY: the caller vouches for it, and the job borrows nothing.
    unsafe { File::build(file, |slot| job.map(|job| *slot = Some(job))) }
}

/// # Safety
/// As `Opaque::get_mut`.
unsafe fn job<'a>(file: *mut File) -> Result<&'a mut FileJob, Status> {
    // SAFETY: the caller's promise is the same.
    unsafe { File::get_mut(file) }?.as_mut().ok_or(Status::BadContext)
}

/// Starts a new file, whose header is the first output. Except under a key, it takes 65 MiB, and up to a few seconds
/// on a phone, to slow down guessing. A null `cipher` is AES-256. One that known attacks break needs `allow_insecure`.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_file_encryptor(
    file: *mut File,
    secret: *const FileSecret,
    cipher: *const c_char,
    allow_insecure: bool,
) -> Status {
    // SAFETY: the caller vouches for all of this memory. The inputs are read before `file` is written.
    unsafe {
        let job = || {
            FileJob::encrypting(
                &read_secret(secret)?,
                name(cipher, Some("aes-256"))?,
                allow_insecure,
            )
        };
        start(file, job())
    }
}

/// Reads a file's first `BLOCKCIPHERS_FILE_HEADER_LEN` bytes, or all of a shorter file, without any secret.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_file_inspect(
    header: *const u8,
    header_len: usize,
    result: *mut FileHeader,
) -> Status {
    // SAFETY: the caller vouches for both. The header is read before the result is written.
    status(|| unsafe {
        let decryptor = Decryptor::from_header(Region::new(header, header_len)?.bytes())?;
        Region::of(result)?;
        result.write_unaligned(FileHeader {
            cipher: names::cipher(decryptor.settings().cipher),
            memory_kib: decryptor.memory_kib(),
            needs_password: decryptor.needs_password(),
            needs_token: decryptor.needs_token(),
        });
        Ok(())
    })
}

/// Starts to decrypt the file with this header, which is as `blockciphers_file_inspect` takes it. The input is what
/// follows the header. A file that needs more than `max_memory_kib` is refused before anything is allocated.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_file_decryptor(
    file: *mut File,
    secret: *const FileSecret,
    header: *const u8,
    header_len: usize,
    max_memory_kib: u32,
) -> Status {
    // SAFETY: the caller vouches for all of this memory. The inputs are read before `file` is written.
    unsafe {
        let job = || {
            // Bytes past the header would be lost.
            (header_len <= BLOCKCIPHERS_FILE_HEADER_LEN).then_some(()).ok_or(Status::DataLength)?;
            FileJob::decrypting(
                &read_secret(secret)?,
                Region::new(header, header_len)?.bytes(),
                max_memory_kib,
            )
        };
        start(file, job())
    }
}

/// Takes the start of the input, and sets `*taken` to how much. It takes nothing while output is waiting.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_file_put(
    file: *mut File,
    input: *const u8,
    input_len: usize,
    taken: *mut usize,
) -> Status {
    status(|| {
        let (input, count) = (Region::new(input, input_len)?, Region::of(taken)?);
        Region::of(file)?.check_apart(&[input, count])?;
        // SAFETY: the caller vouches for all three. The input is no longer borrowed when `taken` is written.
        unsafe { job(file)?.put(input.bytes()).map(|len| taken.write_unaligned(len)) }
    })
}

/// Goes on decrypting from an offset in the plaintext, or from its end if that comes first. `file_len` is the whole
/// file's, and the next input is the file from `place->stored`. An end is proven only by reading on to it.
///
/// # Safety
/// Each pointer must be null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_file_seek(
    file: *mut File,
    offset: u64,
    file_len: u64,
    place: *mut FilePlace,
) -> Status {
    status(|| {
        Region::of(file)?.check_apart(&[Region::of(place)?])?;
        // SAFETY: the caller vouches for both, and they are apart.
        unsafe {
            let Place { plaintext, stored } =
                job(file)?.seek(offset, file_len, 0).ok_or(Status::Unsupported)?;
            place.write_unaligned(FilePlace { plaintext, stored });
        }
        Ok(())
    })
}

/// Says that all of the input has been taken.
///
/// # Safety
/// `file` must be null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_file_end(file: *mut File) -> Status {
    // SAFETY: the caller vouches for it.
    status(|| unsafe { job(file) }.map(FileJob::end))
}

/// Writes as much output as is ready and fits. Plaintext is given only once its segment is verified.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_file_get(
    file: *mut File,
    output: *mut u8,
    capacity: usize,
    output_len: *mut usize,
) -> Status {
    status(|| {
        let (output, count) = (Region::new(output, capacity)?, Region::of(output_len)?);
        Region::of(file)?.check_apart(&[output, count])?;
        output.check_apart(&[count])?;
        // SAFETY: the caller vouches for all three, which are apart. What is copied fits the capacity.
        unsafe {
            let copy = |ready: &[u8]| output.start().copy_from(ready.as_ptr(), ready.len());
            let result = job(file).and_then(|job| job.get(capacity, copy));
            output_len.write_unaligned(result.unwrap_or(0));
            result.map(drop)
        }
    })
}

/// Says what the file has cost so far, which also shows its progress.
///
/// # Safety
/// Each pointer must be null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_file_measure(file: *mut File, cost: *mut FileCost) -> Status {
    status(|| {
        Region::of(file)?.check_apart(&[Region::of(cost)?])?;
        // SAFETY: the caller vouches for both, and they are apart.
        unsafe { job(file).map(|job| cost.write_unaligned(job.cost())) }
    })
}

/// Erases the keys and frees the memory, whether or not the file is complete. It is harmless on null, and on one that
/// is zeroed, failed to start or is already closed.
///
/// # Safety
/// `file` must be null or one of those, or started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_file_close(file: *mut File) {
    // SAFETY: the caller vouches for it.
    unsafe {
        if let Ok(slot) = File::get_mut(file) {
            *slot = None;
        }
        File::wipe(file);
    }
}
