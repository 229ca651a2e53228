//! Encryption as a `Write`.

use crate::{Error, Pieces};
use std::io::{self, Write};

/// Encrypts what is written to it. [`Encryptor::writer`](crate::Encryptor::writer) makes it.
///
/// **The file is complete only after [`finish`](Self::finish).** Dropped before that, it leaves a file that does
/// not open. It holds back up to a segment, which even `flush` cannot write: only the last may be short.
#[must_use = "the file does not open without `finish`"]
#[derive(Debug)]
pub struct Writer<W> {
    output: W,
    pieces: Pieces,
    /// Set once a segment may be half written, after which nothing could make the file whole.
    has_failed: bool,
}

impl<W: Write> Writer<W> {
    pub(super) fn new(output: W, pieces: Pieces) -> io::Result<Self> {
        let mut writer = Self { output, pieces, has_failed: false };
        writer.make_room().map(|()| writer)
    }

    /// Writes the last segment, flushes, and gives the output back.
    ///
    /// # Errors
    /// [`Error::Write`] if the output fails, or failed earlier.
    pub fn finish(mut self) -> Result<W, Error> {
        let mut end = || {
            self.make_room()?;
            self.pieces.end();
            self.make_room()?;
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
        self.has_failed = true;
        self.output.write_all(self.pieces.ready()?)?;
        self.pieces.consume(usize::MAX);
        self.has_failed = false;
        Ok(())
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.make_room()?;
        Ok(self.pieces.put(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.make_room()?;
        self.output.flush()
    }
}
