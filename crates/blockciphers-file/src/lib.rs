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
//! [`Encryptor::writer`] and [`Unlocked::reader`] go under anything that takes a [`Write`] or a [`Read`]:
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
#![warn(clippy::missing_errors_doc)]

mod buffer;
mod error;
mod header;
mod keys;
mod pipeline;
mod reader;
mod secret;
mod segment;
mod writer;

pub use error::Error;
pub use header::Settings;
pub use reader::Reader;
pub use secret::{Secret, random_token};
pub use writer::Writer;

use blockciphers::{Backend, CipherInfo, Mode};
use header::Header;
use keys::{Keys, derive_without_traces};
use segment::Segments;
use std::io::{Read, Write};
use std::num::NonZeroUsize;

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
pub struct Encryptor {
    header: [u8; header::LEN],
    segments: Segments,
    threads: Option<NonZeroUsize>,
}

impl Encryptor {
    /// Draws a salt and derives the keys, which is slow on purpose, except from [`Secret::key`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::InsecureCipher`] for bad settings. [`Error::NoRandomness`] or
    /// [`Error::OutOfMemory`] if the system fails.
    pub fn new(secret: &Secret, settings: &Settings) -> Result<Self, Error> {
        let header = Header::new(secret, settings)?;
        derive_without_traces(|| {
            let keys = Keys::derive(secret, &header)?;
            Ok(Self {
                header: header.seal(&keys),
                segments: Segments::new(&keys, settings),
                threads: None,
            })
        })
    }

    /// Uses at most this many threads, instead of one for each core.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Writes the header, and returns a [`Write`] that encrypts on the caller's thread.
    ///
    /// # Errors
    /// [`Error::Write`] if the header cannot be written.
    pub fn writer<W: Write>(self, mut output: W) -> Result<Writer<W>, Error> {
        output.write_all(&self.header).map_err(Error::Write)?;
        Ok(Writer::new(output, self.segments))
    }

    /// Writes the header and all of `input`, encrypted, and flushes.
    ///
    /// # Errors
    /// [`Error::Read`] or [`Error::Write`] if a stream fails.
    pub fn encrypt(
        self,
        input: impl Read + Send,
        mut output: impl Write + Send,
    ) -> Result<Summary, Error> {
        output.write_all(&self.header).map_err(Error::Write)?;
        let Self { segments, threads, .. } = &self;
        let lengths = [segments.len, segments.len + segments.tag_len()];
        let seal = |position, buffer: &mut [u8], len| Ok(segments.seal(position, buffer, len));
        let [read, _] = pipeline::run(input, output, lengths, *threads, seal)?;
        Ok(segments.summary(read))
    }
}

/// A file whose header has been read, and is intact but not yet authenticated.
pub struct Decryptor<R> {
    input: R,
    header: Header,
    tag: [u8; header::TAG_LEN],
}

impl<R: Read> Decryptor<R> {
    /// Reads the header. One that asks for absurd resources is refused here.
    ///
    /// # Errors
    /// [`Error::Read`] if the input fails. [`Error::NotEncrypted`], [`Error::Version`],
    /// [`Error::UnknownCipher`], [`Error::Truncated`], [`Error::DamagedHeader`] or [`Error::OutOfRange`] if it
    /// does not start with a header that this version reads.
    pub fn new(mut input: R) -> Result<Self, Error> {
        let (mut bytes, mut len) = ([0; header::LEN], 0);
        buffer::fill(&mut input, &mut bytes, &mut len).map_err(Error::Read)?;
        let (header, tag) = Header::parse(&bytes[..len])?;
        Ok(Self { input, header, tag })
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
    /// [`Error::OtherSecrets`] or [`Error::WrongKey`] if the secret is not the file's. [`Error::OutOfMemory`] if
    /// the derivation does not fit.
    pub fn unlock(self, secret: &Secret) -> Result<Unlocked<R>, Error> {
        let (password, token) = (self.needs_password(), self.needs_token());
        if (secret.has_password(), secret.has_token()) != (password, token) {
            return Err(Error::OtherSecrets { password, token });
        }
        let segments = derive_without_traces(|| {
            let keys = Keys::derive(secret, &self.header)?;
            self.header
                .verify(&keys, &self.tag)
                .map(|()| Segments::new(&keys, &self.header.settings))
        })?;
        Ok(Unlocked { input: self.input, segments, threads: None })
    }
}

/// A file with its keys.
pub struct Unlocked<R> {
    input: R,
    segments: Segments,
    threads: Option<NonZeroUsize>,
}

impl<R: Read> Unlocked<R> {
    /// Uses at most this many threads, instead of one for each core.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Returns a [`Read`] that decrypts on the caller's thread. It can seek if the input can.
    pub fn reader(self) -> Reader<R> {
        Reader::new(self.input, self.segments)
    }

    /// Writes each segment once it is verified, and flushes.
    ///
    /// After an error, `output` has a genuine but incomplete start of the plaintext.
    ///
    /// # Errors
    /// [`Error::Truncated`] or [`Error::DamagedSegment`] for a damaged file. [`Error::Read`] or [`Error::Write`]
    /// if a stream fails.
    pub fn decrypt(self, output: impl Write + Send) -> Result<Summary, Error>
    where
        R: Send,
    {
        let Self { input, segments, threads } = self;
        let open = |position, buffer: &mut [u8], len| segments.open(position, &mut buffer[..len]);
        let [_, written] =
            pipeline::run(input, output, [segments.len + segments.tag_len(); 2], threads, open)?;
        Ok(segments.summary(written))
    }
}
