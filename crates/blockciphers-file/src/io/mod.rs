//! Files over `Read` and `Write`.

mod pipeline;
mod reader;
mod writer;

pub use reader::Reader;
pub use writer::Writer;

use crate::buffer::Buffer;
use crate::{Decryptor, Encryptor, Error, HEADER_LEN, Summary, Unlocked};
use std::io::{self, ErrorKind, Read, Write};
use std::num::NonZeroUsize;

impl Encryptor {
    /// Uses at most this many threads, instead of one for each core.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Writes the header, and returns a [`Write`] that encrypts on the caller's thread.
    ///
    /// # Errors
    /// [`Error::Write`] if the header cannot be written.
    pub fn writer<W: Write>(self, output: W) -> Result<Writer<W>, Error> {
        Writer::new(output, self.pieces()).map_err(Error::Write)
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

impl<R: Read> Decryptor<R> {
    /// Reads the header.
    ///
    /// # Errors
    /// [`Error::Read`] if the input fails, and those of [`from_header`](Decryptor::from_header).
    pub fn new(mut input: R) -> Result<Self, Error> {
        let (mut bytes, mut len) = ([0; HEADER_LEN], 0);
        fill(&mut input, &mut bytes, &mut len).map_err(Error::Read)?;
        let Decryptor { input: (), header, tag } = Decryptor::from_header(&bytes[..len])?;
        Ok(Self { input, header, tag })
    }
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

impl Buffer {
    /// Reads until `filled` has reached `len` or the input ends. After an error, it can go on from there.
    fn fill(&mut self, input: &mut impl Read, filled: &mut usize, len: usize) -> io::Result<()> {
        // Until the input has said how much it wrote, any of it may hold plaintext.
        let used = self.used;
        fill(input, self.start(len), filled)?;
        self.used = used.max(*filled);
        Ok(())
    }
}

/// As [`Buffer::fill`], into all of `bytes`.
fn fill(input: &mut impl Read, bytes: &mut [u8], filled: &mut usize) -> io::Result<()> {
    while *filled < bytes.len() {
        match input.read(&mut bytes[*filled..]) {
            Ok(0) => break,
            Ok(count) => *filled += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
