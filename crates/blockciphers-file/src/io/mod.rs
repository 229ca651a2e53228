//! Files over `Read` and `Write`.

mod pipeline;
mod reader;
mod writer;

pub use reader::Reader;
pub use writer::Writer;

use crate::{Decryptor, Encryptor, Error, HEADER_LEN, Summary, Unlocked};
use pipeline::Plan;
use std::io::{Read, Write};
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
        let Self { segments, buffer, threads, .. } = self;
        let plan =
            Plan { chunk_len: segments.len, growth: segments.tag_len(), can_fail: false, threads };
        let seal = |position, buffer: &mut [u8], len| Ok(segments.seal(position, buffer, len));
        let [read, _] = pipeline::run(input, output, buffer, plan, seal)?;
        Ok(segments.summary(read))
    }
}

impl<R: Read> Decryptor<R> {
    /// Reads the header.
    ///
    /// # Errors
    /// [`Error::Read`] if the input fails, and those of [`from_header`](Decryptor::from_header).
    pub fn new(mut input: R) -> Result<Self, Error> {
        let mut bytes = Vec::with_capacity(HEADER_LEN);
        input.by_ref().take(HEADER_LEN as u64).read_to_end(&mut bytes).map_err(Error::Read)?;
        let Decryptor { input: (), header, tag } = Decryptor::from_header(&bytes)?;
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
        Reader::new(self.input, self.segments, self.buffer)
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
        let Self { input, segments, buffer, threads } = self;
        let plan = Plan { chunk_len: segments.stride(), growth: 0, can_fail: true, threads };
        let open = |position, buffer: &mut [u8], len| segments.open(position, &mut buffer[..len]);
        let [_, written] = pipeline::run(input, output, buffer, plan, open)?;
        Ok(segments.summary(written))
    }
}
