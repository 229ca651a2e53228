//! Decryption as a `Read`.

use crate::buffer::Buffer;
use crate::segment::{Position, Segments};
use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom};

/// Decrypts a file as it is read. [`Unlocked::reader`](crate::Unlocked::reader) makes it.
///
/// It returns only verified plaintext, and reports the end only after verifying the last segment. A cut or damaged
/// file is an error of the kind `InvalidData`, which holds an [`Error`](crate::Error). A seek decrypts at most one
/// segment, and the read after it another.
#[derive(Debug)]
pub struct Reader<R> {
    input: R,
    segments: Segments,
    buffer: Buffer,
    /// The segment that the buffer holds, or is being filled with.
    index: u64,
    /// How much of it has been read from the input, which stands just after that.
    filled: usize,
    /// Its plaintext's length, once it is verified.
    verified: Option<usize>,
    /// The offset in the plaintext of the next byte to return.
    position: u64,
    /// Where the first segment lies in the input, once a seek has needed to know.
    first: Option<u64>,
    /// Whether a seek failed after it may have moved the input.
    is_lost: bool,
}

impl<R: Read> Reader<R> {
    pub(crate) fn new(input: R, segments: Segments, buffer: Buffer) -> Self {
        Self {
            input,
            segments,
            buffer,
            index: 0,
            filled: 0,
            verified: None,
            position: 0,
            first: None,
            is_lost: false,
        }
    }

    /// Verifies the current segment if need be, and returns its plaintext's length.
    fn load(&mut self) -> io::Result<usize> {
        if let Some(len) = self.verified {
            return Ok(len);
        }
        if self.is_lost {
            return Err(lost());
        }
        let stride = self.segments.stride();
        while self.filled < stride
            && self.buffer.read_more(&mut self.input, &mut self.filled, stride)?
        {}
        let position = Position { index: self.index, last: self.filled < stride };
        Ok(*self.verified.insert(self.segments.open(position, self.buffer.start(self.filled))?))
    }
}

fn lost() -> io::Error {
    io::Error::other("a failed seek lost the place in the file; seek again")
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        loop {
            let offset = self.position.checked_sub(self.index * self.segments.len as u64);
            let (offset, len) = (offset.ok_or_else(lost)?, self.load()?);
            if offset < len as u64 || len < self.segments.len {
                return Ok(&self.buffer.start(len)[offset.min(len as u64) as usize..]);
            }
            (self.index, self.filled, self.verified) = (self.index + 1, 0, None);
        }
    }

    fn consume(&mut self, len: usize) {
        self.position = self.position.saturating_add(len as u64);
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(bytes)?;
        self.consume(len);
        Ok(len)
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Makes the segment with this offset in the plaintext the current one, or the last if the file is shorter.
    fn move_to(&mut self, offset: u64) -> io::Result<()> {
        let (stride, wanted) = (self.segments.stride() as u64, offset / self.segments.len as u64);
        if wanted == self.index && self.verified.is_some() && !self.is_lost {
            return Ok(());
        }
        let first = self.first_segment()?;
        self.is_lost = true;
        let end = self.input.seek(SeekFrom::End(0))?;
        let index = wanted.min(end.saturating_sub(first) / stride);
        if index != self.index || self.verified.is_none() {
            (self.index, self.filled, self.verified) = (index, 0, None);
        }
        self.input.seek(SeekFrom::Start(first + index * stride + self.filled as u64))?;
        self.is_lost = false;
        Ok(())
    }

    /// The file need not be at the start of its input.
    fn first_segment(&mut self) -> io::Result<u64> {
        if self.first.is_none() {
            let read = self.index * self.segments.stride() as u64 + self.filled as u64;
            self.first = self.input.stream_position()?.checked_sub(read);
        }
        self.first.ok_or_else(|| io::Error::other("something else has moved the input"))
    }

    /// The file's size could be a forger's, so this verifies the last segment.
    fn plaintext_len(&mut self) -> io::Result<u64> {
        self.move_to(u64::MAX)?;
        let len = self.load()?;
        if len == self.segments.len {
            return Err(io::Error::other("the file grew while it was read"));
        }
        Ok(self.index * self.segments.len as u64 + len as u64)
    }
}

impl<R: Read + Seek> Seek for Reader<R> {
    /// After an error, the position is what it was.
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let target = match target {
            SeekFrom::Start(offset) => Ok(Some(offset)),
            SeekFrom::Current(distance) => Ok(self.position.checked_add_signed(distance)),
            SeekFrom::End(distance) => {
                self.plaintext_len().map(|len| len.checked_add_signed(distance))
            }
        };
        let out_of_range =
            || io::Error::new(ErrorKind::InvalidInput, "the position is negative or too large");
        let target = target.and_then(|target| target.ok_or_else(out_of_range));
        let moved = target.and_then(|target| self.move_to(target).map(|()| target));
        // If going back fails too, reads fail until a seek succeeds.
        self.position = moved.inspect_err(|_| drop(self.move_to(self.position)))?;
        Ok(self.position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.position)
    }
}
