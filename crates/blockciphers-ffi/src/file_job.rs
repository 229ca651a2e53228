//! One encrypted file on its way through the library, as C and Java both see it.

use crate::names;
use crate::status::Status;
use blockciphers::Mode;
use blockciphers_file::{Decryptor, Encryptor, Error, Pieces, Place, Secret, Settings};
use core::ffi::c_char;

/// What a file has cost so far. The times are CPU time, and zero on Windows.
#[repr(C)]
pub struct FileCost {
    /// The bytes of plaintext.
    pub bytes: u64,
    /// The time in the cipher and the MAC.
    pub cpu_ns: u64,
    /// The time that turning the secret into keys took.
    pub derivation_cpu_ns: u64,
    /// A static name.
    pub cipher: *const c_char,
    /// `gcm`, or `ctr` beside HMAC-SHA-256.
    pub mode: *const c_char,
    /// The backend that ran.
    pub backend: *const c_char,
}

pub struct FileJob {
    pieces: Pieces,
    derivation_cpu_ns: u64,
    cipher_cpu_ns: u64,
}

/// Each is absent if it is `None`, and the password is UTF-8. A key comes as the token.
pub fn secret(
    password: Option<&[u8]>,
    token: Option<&[u8]>,
    is_key: bool,
    context: &[u8],
) -> Result<Secret, Status> {
    let password = password.map(str::from_utf8).transpose().or(Err(Status::BadSecret))?;
    let secret = match (password, token, is_key) {
        (None, Some(key), true) => key.try_into().ok().map(Secret::key),
        (Some(password), Some(token), false) => Secret::password_and_token(password, token).ok(),
        (Some(password), None, false) => Secret::password(password).ok(),
        (None, Some(token), false) => Secret::token(token).ok(),
        _ => None,
    };
    Ok(secret.ok_or(Status::BadSecret)?.with_context(context))
}

impl FileJob {
    pub fn encrypting(secret: &Secret, cipher: &str, allow_insecure: bool) -> Result<Self, Status> {
        let mut settings = Settings::default();
        settings.cipher = cipher.parse().or(Err(Status::UnknownCipher))?;
        settings.allow_insecure = allow_insecure;
        Self::deriving(|| Ok(Encryptor::new(secret, &settings)?.pieces()))
    }

    pub fn decrypting(secret: &Secret, header: &[u8], max_memory_kib: u32) -> Result<Self, Status> {
        let decryptor = Decryptor::from_header(header)?.within_memory_kib(max_memory_kib)?;
        Self::deriving(|| Ok(decryptor.unlock(secret)?.pieces()))
    }

    fn deriving(derive: impl FnOnce() -> Result<Pieces, Status>) -> Result<Self, Status> {
        let (start, pieces) = (thread_cpu_ns(), derive()?);
        Ok(Self {
            pieces,
            derivation_cpu_ns: thread_cpu_ns().saturating_sub(start),
            cipher_cpu_ns: 0,
        })
    }

    pub fn put(&mut self, input: &[u8]) -> Result<usize, Status> {
        if self.pieces.has_ended() { Err(Status::BadContext) } else { Ok(self.pieces.put(input)) }
    }

    /// Stays where it is, and returns `None`, if the input would have to go back before `earliest`.
    pub fn seek(&mut self, offset: u64, file_len: u64, earliest: u64) -> Option<Place> {
        let can_follow = self.pieces.locate(offset, file_len).stored >= earliest;
        can_follow.then(|| self.pieces.seek(offset, file_len))?
    }

    pub fn is_complete(&self) -> bool {
        self.pieces.is_complete()
    }

    pub fn end(&mut self) {
        self.pieces.end();
    }

    /// Gives `copy` at most `room` bytes of output, and returns how many.
    pub fn get(&mut self, room: usize, copy: impl FnOnce(&[u8])) -> Result<usize, Status> {
        // Reading this clock is a system call, which a caller of single bytes must not pay for.
        let start = self.pieces.has_work().then(thread_cpu_ns);
        // Nearly every cut falls inside a segment, which then looks like a damaged last one.
        let is_last = self.pieces.is_at_last_segment();
        let ready = self.pieces.ready().map_err(|error| match error {
            Error::DamagedSegment(_) if is_last => Status::DamagedOrCutShort,
            _ => error.into(),
        })?;
        self.cipher_cpu_ns += start.map_or(0, |start| thread_cpu_ns().saturating_sub(start));
        let len = ready.len().min(room);
        // With no room, a result of zero would pass for the end of the file.
        if len == 0 && !ready.is_empty() {
            return Err(Status::BufferTooSmall);
        }
        copy(&ready[..len]);
        self.pieces.consume(len);
        Ok(len)
    }

    pub fn cost(&self) -> FileCost {
        let summary = self.pieces.summary();
        FileCost {
            bytes: summary.bytes,
            cpu_ns: self.cipher_cpu_ns,
            derivation_cpu_ns: self.derivation_cpu_ns,
            cipher: names::cipher(summary.cipher),
            mode: if summary.mode == Mode::Gcm { c"gcm" } else { c"ctr" }.as_ptr(),
            backend: names::backend(summary.backend),
        }
    }
}

#[cfg(unix)]
fn thread_cpu_ns() -> u64 {
    // SAFETY: the struct is plain integers, and the call writes only to it.
    let time = unsafe {
        let mut time: libc::timespec = core::mem::zeroed();
        libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time);
        time
    };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// Windows counts CPU time too coarsely for one segment.
#[cfg(not(unix))]
fn thread_cpu_ns() -> u64 {
    0
}
