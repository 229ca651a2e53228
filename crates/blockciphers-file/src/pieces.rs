//! A file's bytes in and out, with no stream. The C, Java and Swift packages are built on this.

use crate::buffer::Buffer;
use crate::segment::{Position, Segments};
use crate::{Error, Summary};
use core::mem::take;
use core::ops::Range;

/// Encrypts or decrypts a file in one segment of memory, for a caller that moves the bytes itself.
///
/// [`put`](Self::put) takes input until a segment is full. [`ready`](Self::ready) then shows its result, and once
/// all of that has been [consumed](Self::consume) there is room for more. After [`end`](Self::end), `ready` shows the
/// last segment's result, and the file is whole only if that call succeeds.
///
/// ```
/// use blockciphers_file::{Encryptor, Secret, Settings};
///
/// let mut pieces = Encryptor::new(&Secret::key(&[7; 32]), &Settings::default())?.pieces();
/// let (mut input, mut file) = (&b"the only copy"[..], Vec::new());
/// while !pieces.is_complete() {
///     input = &input[pieces.put(input)..];
///     if input.is_empty() {
///         pieces.end();
///     }
///     file.extend_from_slice(pieces.ready()?);
///     pieces.consume(usize::MAX);
/// }
/// assert_eq!(file.len(), 128 + 13 + 16);
/// # Ok::<(), blockciphers_file::Error>(())
/// ```
#[derive(Debug)]
pub struct Pieces {
    segments: Segments,
    buffer: Buffer,
    encrypts: bool,
    /// The segment that is being filled, and how much of it has been.
    index: u64,
    filled: usize,
    /// The part of the buffer that is waiting to be consumed. Nothing is filled while there is any.
    result: Range<usize>,
    /// How much of the next result a seek has passed over.
    skipped: usize,
    plaintext_len: u64,
    stage: Stage,
}

/// The result of a seek.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The offset in the plaintext of the next output. An end is proven only by reading on from there.
    pub plaintext: u64,
    /// The offset in the file of the next input.
    pub stored: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Open,
    /// No more input will come, and the last segment is still to be done.
    Ended,
    Done,
}

impl Pieces {
    pub(crate) fn encrypting(segments: Segments, buffer: Buffer, header: &[u8]) -> Self {
        let mut pieces =
            Self { encrypts: true, result: 0..header.len(), ..Self::decrypting(segments, buffer) };
        pieces.buffer.start(header.len()).copy_from_slice(header);
        pieces
    }

    pub(crate) fn decrypting(segments: Segments, buffer: Buffer) -> Self {
        Self {
            segments,
            buffer,
            encrypts: false,
            index: 0,
            filled: 0,
            result: 0..0,
            skipped: 0,
            plaintext_len: 0,
            stage: Stage::Open,
        }
    }

    /// The input that fills a segment.
    fn capacity(&self) -> usize {
        self.segments.len + if self.encrypts { 0 } else { self.segments.tag_len() }
    }

    /// Copies the start of `input`, and returns how much. That is nothing while a result is waiting, or after the end.
    #[must_use = "the rest must be put again"]
    pub fn put(&mut self, input: &[u8]) -> usize {
        if !self.result.is_empty() || self.has_ended() {
            return 0;
        }
        let len = input.len().min(self.capacity() - self.filled);
        self.buffer.start(self.filled + len)[self.filled..].copy_from_slice(&input[..len]);
        self.filled += len;
        len
    }

    /// Where decryption would go on after a [`seek`](Self::seek), in a file of `file_len` bytes.
    pub fn locate(&self, offset: u64, file_len: u64) -> Place {
        let plaintext = offset.min(self.segments.plaintext_len(file_len));
        Place { plaintext, stored: self.segments.start_of(self.segments.index_of(plaintext)) }
    }

    /// Drops what it holds, and goes on decrypting from an offset in the plaintext, or from the end if that comes
    /// first. The next input is the file from [`Place::stored`]. Encryption cannot seek, and returns `None`.
    #[must_use = "the input must move too"]
    pub fn seek(&mut self, offset: u64, file_len: u64) -> Option<Place> {
        let place = (!self.encrypts).then(|| self.locate(offset, file_len))?;
        self.index = self.segments.index_of(place.plaintext);
        self.skipped = (place.plaintext % self.segments.len as u64) as usize;
        (self.filled, self.result, self.stage) = (0, 0..0, Stage::Open);
        Some(place)
    }

    /// Says that all of the input has been put.
    pub fn end(&mut self) {
        if !self.has_ended() {
            self.stage = Stage::Ended;
        }
    }

    /// Whether [`end`](Self::end) has been called.
    pub fn has_ended(&self) -> bool {
        self.stage != Stage::Open
    }

    /// Whether the next call of [`ready`](Self::ready) will run the cipher over a segment.
    pub fn has_work(&self) -> bool {
        self.result.is_empty() && (self.filled == self.capacity() || self.stage == Stage::Ended)
    }

    /// The output that has not been consumed: ciphertext, or verified plaintext. It is empty if more input is
    /// needed, or if the file is complete.
    ///
    /// # Errors
    /// [`Error::Truncated`] or [`Error::DamagedSegment`] for a damaged file, from then on.
    pub fn ready(&mut self) -> Result<&[u8], Error> {
        if self.has_work() {
            let last = self.filled < self.capacity();
            let (position, filled) = (Position { index: self.index, last }, self.filled);
            let len = match self.encrypts {
                true => self.segments.seal(
                    position,
                    self.buffer.start(filled + self.segments.tag_len()),
                    filled,
                ),
                false => self.segments.open(position, self.buffer.start(filled))?,
            };
            self.plaintext_len += len.min(filled) as u64;
            (self.index, self.filled, self.result) =
                (self.index + 1, 0, take(&mut self.skipped).min(len)..len);
            if last {
                self.stage = Stage::Done;
            }
        }
        Ok(&self.buffer.start(self.result.end)[self.result.start..])
    }

    /// Drops up to `len` bytes from the start of what [`ready`](Self::ready) showed.
    pub fn consume(&mut self, len: usize) {
        self.result.start += len.min(self.result.len());
    }

    /// Whether the segment that is being worked on is the file's last. If that one fails, the file was either cut
    /// or damaged, and the format cannot tell which.
    pub fn is_at_last_segment(&self) -> bool {
        self.has_ended() && self.filled < self.capacity()
    }

    /// Whether the last segment has been done, and all of its result consumed.
    pub fn is_complete(&self) -> bool {
        self.stage == Stage::Done && self.result.is_empty()
    }

    /// What has been done so far.
    pub fn summary(&self) -> Summary {
        self.segments.summary(self.plaintext_len)
    }
}
