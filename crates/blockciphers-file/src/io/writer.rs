//! Encryption as a `Write`.

use crate::Error;
use crate::buffer::Buffer;
use crate::pipeline::Position;
use crate::segment::Segments;
use std::io::{self, Write};

/// Encrypts what is written to it. [`Encryptor::writer`](crate::Encryptor::writer) makes it.
///
/// **The file is complete only after [`finish`](Self::finish).** Dropped before that, it leaves a file that does
/// not open. It holds back up to a segment, which even `flush` cannot write: only the last may be short.
#[must_use = "the file does not open without `finish`"]
pub struct Writer<W> {
    output: W,
    segments: Segments,
    buffer: Buffer,
    filled: usize,
    index: u64,
    /// Set once a segment may be half written. Sealing another under its nonce would give both away.
    has_failed: bool,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(output: W, segments: Segments) -> Self {
        let buffer = Buffer::new(segments.len + segments.tag_len());
        Self { output, segments, buffer, filled: 0, index: 0, has_failed: false }
    }

    /// Writes the last segment, flushes, and gives the output back.
    ///
    /// # Errors
    /// [`Error::Write`] if the output fails, or failed earlier.
    pub fn finish(mut self) -> Result<W, Error> {
        let mut end = || {
            self.make_room()?;
            self.write_segment(true)?;
            self.output.flush()
        };
        end().map_err(Error::Write)?;
        Ok(self.output)
    }

    fn make_room(&mut self) -> io::Result<()> {
        if self.has_failed {
            return Err(io::Error::other(
                "an earlier write failed, so the file cannot be completed",
            ));
        }
        if self.filled == self.segments.len { self.write_segment(false) } else { Ok(()) }
    }

    fn write_segment(&mut self, last: bool) -> io::Result<()> {
        self.has_failed = true;
        let segment = self.buffer.start(self.filled + self.segments.tag_len());
        self.segments.seal(Position { index: self.index, last }, segment, self.filled);
        self.output.write_all(segment)?;
        (self.filled, self.index, self.has_failed) = (0, self.index + 1, false);
        Ok(())
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.make_room()?;
        let len = bytes.len().min(self.segments.len - self.filled);
        self.buffer.start(self.filled + len)[self.filled..].copy_from_slice(&bytes[..len]);
        self.filled += len;
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.make_room()?;
        self.output.flush()
    }
}
