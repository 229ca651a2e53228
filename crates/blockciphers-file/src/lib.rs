//! Authenticated encryption of files and streams, in segments that run on all cores.
//!
//! `docs/file-format.md` in the repository specifies the format.
//!
//! ```
//! use blockciphers_file::{Decryptor, Encryptor, Secret, Settings};
//!
//! let secret = Secret::password("correct horse battery staple")?;
//! let mut encrypted = Vec::new();
//! Encryptor::new(&secret, &Settings::default())?.encrypt(&b"the only copy"[..], &mut encrypted)?;
//!
//! let mut decrypted = Vec::new();
//! Decryptor::new(&encrypted[..])?.unlock(&secret)?.decrypt(&mut decrypted)?;
//! assert_eq!(decrypted, b"the only copy");
//! # Ok::<(), blockciphers_file::Error>(())
//! ```
//!
//! [`Encryptor::writer`] and [`Unlocked::reader`] go under anything that takes a `Write` or a `Read`:
//!
//! ```
//! use blockciphers_file::{Decryptor, Encryptor, Secret, Settings};
//! use std::io::{Cursor, Seek, SeekFrom, Write, read_to_string};
//!
//! # let key = [7; 32];
//! let secret = Secret::key(&key);
//! let mut writer = Encryptor::new(&secret, &Settings::default())?.writer(Vec::new())?;
//! write!(writer, "the only copy")?;
//! let encrypted = writer.finish()?;
//!
//! let mut reader = Decryptor::new(Cursor::new(encrypted))?.unlock(&secret)?.reader();
//! reader.seek(SeekFrom::End(-4))?;
//! assert_eq!(read_to_string(reader)?, "copy");
//! # Ok::<(), std::io::Error>(())
//! ```
#![cfg_attr(not(feature = "std"), no_std)]
#![warn(clippy::missing_errors_doc, missing_debug_implementations)]

extern crate alloc;

mod buffer;
#[cfg(any(unix, all(windows, feature = "std")))]
pub mod disk;
mod error;
mod header;
#[cfg(feature = "std")]
mod io;
mod keys;
mod pieces;
mod ranges;
mod secret;
mod segment;
mod settings;

pub use error::Error;
pub use header::LEN as HEADER_LEN;
#[cfg(feature = "std")]
pub use io::{Reader, Writer};
pub use pieces::{Pieces, Place};
pub use ranges::Ranges;
pub use secret::{Secret, random_token};
pub use settings::Settings;

use blockciphers::{Backend, CipherInfo, Mode};
use buffer::Buffer;
use core::num::NonZeroUsize;
use header::Header;
use keys::derive_without_traces;
use segment::Segments;

/// What a finished run did.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The bytes of plaintext.
    pub bytes: u64,
    /// The file's cipher.
    pub cipher: &'static CipherInfo,
    /// GCM, or CTR with a MAC.
    pub mode: Mode,
    /// The backend that ran.
    pub backend: Backend,
}

/// The keys for one new file.
#[derive(Debug)]
pub struct Encryptor {
    header: [u8; header::LEN],
    segments: Segments,
    buffer: Buffer,
    #[cfg_attr(not(feature = "std"), expect(dead_code))]
    threads: Option<NonZeroUsize>,
}

impl Encryptor {
    /// Draws a salt and derives the keys, which is slow on purpose, except from [`Secret::key`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::InsecureCipher`] for bad settings, and [`Error::BlankToken`] for a token of
    /// zeros. [`Error::NoRandomness`] or [`Error::OutOfMemory`] if the system fails.
    pub fn new(secret: &Secret, settings: &Settings) -> Result<Self, Error> {
        let header = Header::new(secret, settings)?;
        derive_without_traces(|| {
            let keys = header.keys(secret)?;
            let segments = Segments::new(&keys, settings);
            let buffer = Buffer::new(segments.stride())?;
            Ok(Self { header: header.seal(&keys), segments, buffer, threads: None })
        })
    }

    /// Encrypts with no stream, for a caller that moves the bytes itself.
    pub fn pieces(self) -> Pieces {
        Pieces::encrypting(self.segments, self.buffer, &self.header)
    }
}

/// A file whose header has been read, and is intact but not yet authenticated.
#[derive(Debug)]
pub struct Decryptor<R> {
    input: R,
    header: Header,
    tag: [u8; header::TAG_LEN],
}

impl Decryptor<()> {
    /// Takes the first [`HEADER_LEN`] bytes of a file, or all of a shorter one, for a caller that will use
    /// [`Pieces`] for the rest. A header that asks for absurd resources is refused here.
    ///
    /// # Errors
    /// [`Error::NotEncrypted`], [`Error::Version`], [`Error::UnknownCipher`], [`Error::Truncated`],
    /// [`Error::DamagedHeader`] or [`Error::OutOfRange`] if it is not a header that this version reads.
    pub fn from_header(bytes: &[u8]) -> Result<Self, Error> {
        let (header, tag) = Header::parse(&bytes[..bytes.len().min(HEADER_LEN)])?;
        Ok(Self { input: (), header, tag })
    }
}

impl<R> Decryptor<R> {
    /// The memory that opening the file takes, for key derivation and a segment. Whoever made the file chose it.
    pub fn memory_kib(&self) -> u32 {
        self.settings().memory_kib + self.settings().segment_len.div_ceil(1024)
    }

    /// Refuses a file that needs more memory than this. Nothing large has been allocated yet.
    ///
    /// # Errors
    /// [`Error::TooMuchMemory`].
    pub fn within_memory_kib(self, allowed_kib: u32) -> Result<Self, Error> {
        match self.memory_kib() {
            needed_kib if needed_kib > allowed_kib => {
                Err(Error::TooMuchMemory { needed_kib, allowed_kib })
            }
            _ => Ok(self),
        }
    }

    /// How the file says that it was made.
    pub fn settings(&self) -> &Settings {
        &self.header.settings
    }

    /// Whether the file was encrypted with a password.
    pub fn needs_password(&self) -> bool {
        self.header.has_password
    }

    /// Whether the file was encrypted with a token.
    pub fn needs_token(&self) -> bool {
        self.header.has_token
    }

    /// Derives the keys, which is slow on purpose, and authenticates the header with them.
    ///
    /// # Errors
    /// [`Error::OtherSecrets`] or [`Error::WrongKey`] if the secret or its context is not the file's. [`Error::OutOfMemory`] if
    /// the derivation or a segment does not fit. [`Error::CostlyForKey`] if a [`Secret::key`] meets a header that
    /// costs more than the default [`Settings`].
    pub fn unlock(self, secret: &Secret) -> Result<Unlocked<R>, Error> {
        let (password, token) = (self.needs_password(), self.needs_token());
        if (secret.has_password(), secret.has_token()) != (password, token) {
            return Err(Error::OtherSecrets { password, token });
        }
        if secret.is_key && self.settings().costs_more_than(&Settings::default()) {
            return Err(Error::CostlyForKey);
        }
        let segments = derive_without_traces(|| {
            let keys = self.header.keys(secret)?;
            self.header
                .verify(&keys, &self.tag)
                .map(|()| Segments::new(&keys, &self.header.settings))
        })?;
        let buffer = Buffer::new(segments.stride())?;
        Ok(Unlocked { input: self.input, segments, buffer, threads: None })
    }
}

/// A file with its keys.
#[derive(Debug)]
pub struct Unlocked<R> {
    #[cfg_attr(not(feature = "std"), expect(dead_code))]
    input: R,
    segments: Segments,
    buffer: Buffer,
    #[cfg_attr(not(feature = "std"), expect(dead_code))]
    threads: Option<NonZeroUsize>,
}

impl<R> Unlocked<R> {
    /// Opens any parts of a file that has `file_len` bytes, on any threads.
    pub fn ranges(self, file_len: u64) -> Ranges {
        Ranges { segments: self.segments, file_len }
    }
}

impl Unlocked<()> {
    /// Decrypts what follows the header, for a caller that moves the bytes itself.
    pub fn pieces(self) -> Pieces {
        Pieces::decrypting(self.segments, self.buffer)
    }
}

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Manual;
