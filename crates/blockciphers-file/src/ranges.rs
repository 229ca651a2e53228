//! Any part of a file, from stored bytes that the caller fetches.

use crate::Error;
use crate::error::check_range;
use crate::segment::{Position, Segments};
use core::ops::Range;

/// A file's keys, for any number of threads. It does no reading, so it suits async code and object stores.
///
/// ```
/// use blockciphers_file::{Decryptor, Encryptor, Secret, Settings};
///
/// # let (secret, mut file) = (Secret::key(&[7; 32]), Vec::new());
/// # Encryptor::new(&secret, &Settings::default())?.encrypt(&b"the only copy"[..], &mut file)?;
/// let ranges = Decryptor::from_header(&file)?.unlock(&secret)?.ranges(file.len() as u64);
/// let stored = ranges.stored(4..8);
/// let mut fetched = file[stored.start as usize..stored.end as usize].to_vec();
/// assert_eq!(ranges.open(4..8, &mut fetched)?, b"only");
/// # Ok::<(), blockciphers_file::Error>(())
/// ```
#[derive(Debug)]
pub struct Ranges {
    pub(crate) segments: Segments,
    pub(crate) file_len: u64,
}

impl Ranges {
    /// The plaintext's length, going by the file's. It is proven once a range that reaches it has opened.
    pub fn plaintext_len(&self) -> u64 {
        self.segments.plaintext_len(self.file_len)
    }

    /// The bytes of the file that a range of plaintext needs. They are whole segments.
    pub fn stored(&self, plaintext: Range<u64>) -> Range<u64> {
        let Range { start, end } = self.indices(&plaintext);
        self.segments.start_of(start).min(self.file_len)
            ..self.segments.start_of(end).min(self.file_len)
    }

    /// Verifies and decrypts the [`stored`](Self::stored) bytes in place, and returns the range of plaintext. That
    /// is shorter than was asked only where the file is proven to end.
    ///
    /// # Errors
    /// [`Error::Truncated`] or [`Error::DamagedSegment`] for a damaged file, and [`Error::OutOfRange`] for the wrong
    /// number of bytes.
    pub fn open<'a>(&self, plaintext: Range<u64>, stored: &'a mut [u8]) -> Result<&'a [u8], Error> {
        let Range { start, end } = self.stored(plaintext.clone());
        check_range("the number of stored bytes", stored.len() as u64, end - start, end - start)?;
        let (indices, stride, mut filled) = (self.indices(&plaintext), self.segments.stride(), 0);
        for (index, start) in indices.clone().zip((0..).step_by(stride)) {
            let end = stored.len().min(start + stride);
            let position = Position { index, last: end - start < stride };
            let len = self.segments.open(position, &mut stored[start..end])?;
            stored.copy_within(start..start + len, filled);
            filled += len;
        }
        let first = indices.start * self.segments.len as u64;
        let within = |offset: u64| (offset - first).min(filled as u64) as usize;
        Ok(&stored[within(plaintext.start)..within(plaintext.end.max(plaintext.start))])
    }

    /// A range that reaches the end includes the last segment, even an empty one, as only that proves the end.
    fn indices(&self, plaintext: &Range<u64>) -> Range<u64> {
        let (len, end) = (self.plaintext_len(), plaintext.end.max(plaintext.start));
        let last = if end >= len { len } else { end.saturating_sub(1).max(plaintext.start) };
        self.segments.index_of(plaintext.start.min(len))..self.segments.index_of(last) + 1
    }
}
