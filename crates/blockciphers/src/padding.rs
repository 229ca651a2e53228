//! Filling the last block, and checking the filler in constant time.

use crate::arch::{DataIndependentTiming, declassify};
use crate::checks::check_whole_blocks;
use crate::error::Error;
use core::fmt;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, ConstantTimeGreater};

/// How a message is filled up to whole blocks, as ECB and CBC need. Removal checks every filler byte
/// that the padding defines.
///
/// ```
/// use blockciphers::Padding;
///
/// assert_eq!(Padding::Pkcs7.padded_len(16, 16), Some(32));
/// assert_eq!(Padding::Zero.padded_len(16, 16), Some(16));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Padding {
    /// `n` bytes of value `n`. Java calls it PKCS5Padding.
    Pkcs7,
    /// Zeros, and none after a whole block, as in mcrypt. Removal strips the last block's trailing
    /// zeros, so it loses any that the message itself ended with.
    Zero,
    /// 0x80 and then zeros, as in ISO 7816-4.
    Iso7816,
    /// Zeros and then their count plus one, as in ANSI X9.23.
    X923,
    /// Nothing. The message must be whole blocks.
    None,
    /// Any bytes and then their count plus one, as in ISO 10126 and XML Encryption. Zeros are
    /// written, and only the count is checked.
    Iso10126,
}

impl Padding {
    /// Every padding.
    pub const ALL: &[Self] =
        &[Self::Pkcs7, Self::Zero, Self::Iso7816, Self::X923, Self::None, Self::Iso10126];

    /// The lower-case name, such as `pkcs7`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pkcs7 => "pkcs7",
            Self::Zero => "zero",
            Self::Iso7816 => "iso7816",
            Self::X923 => "x923",
            Self::None => "none",
            Self::Iso10126 => "iso10126",
        }
    }

    /// The length of a `len`-byte message once padded, unless it overflows or `block_len` is zero.
    pub fn padded_len(self, len: usize, block_len: usize) -> Option<usize> {
        match self {
            Self::None => Some(len),
            Self::Zero => len.checked_next_multiple_of(block_len),
            Self::Pkcs7 | Self::Iso7816 | Self::X923 | Self::Iso10126 => {
                len.checked_add(1)?.checked_next_multiple_of(block_len)
            }
        }
    }

    /// Pads the message in the first `len` bytes of `buffer`, and returns it. The modes do this by
    /// themselves, except in a [batch](crate::Cbc::encrypt_batch). Blocks are 1 to 255 bytes long.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] without room for the padding. [`Error::PartialBlock`] for part of a block with
    /// no padding. [`Error::BlockLength`] for a block length that the padding cannot express.
    pub fn pad(self, buffer: &mut [u8], len: usize, block_len: usize) -> Result<&mut [u8], Error> {
        check_block_len(block_len)?;
        let (needed, actual) =
            (self.padded_len(len, block_len).unwrap_or(usize::MAX), buffer.len());
        let padded = buffer.get_mut(..needed).ok_or(Error::BufferTooSmall { needed, actual })?;
        check_whole_blocks(needed, block_len)?;
        let (filler, count) = (&mut padded[len..], needed - len);
        filler.fill(if self == Self::Pkcs7 { count as u8 } else { 0 });
        match self {
            Self::Iso7816 => filler[0] = 0x80,
            Self::X923 | Self::Iso10126 => filler[count - 1] = count as u8,
            Self::Pkcs7 | Self::Zero | Self::None => {}
        }
        Ok(padded)
    }

    /// Returns `padded` without its padding, which filled it to a multiple of `block_len`. The modes do this by
    /// themselves, unless a format pads to more than the cipher's block.
    ///
    /// # Errors
    /// [`Error::BadPadding`] if it does not end in this padding. [`Error::PartialBlock`] and [`Error::BlockLength`]
    /// as in [`pad`](Self::pad).
    pub fn unpad(self, padded: &[u8], block_len: usize) -> Result<&[u8], Error> {
        check_block_len(block_len)?;
        check_whole_blocks(padded.len(), block_len)?;
        let _timing = DataIndependentTiming::enable();
        let filler_len = self.filler_len(&padded[padded.len().saturating_sub(block_len)..])?;
        Ok(&padded[..padded.len() - filler_len])
    }

    /// How many bytes at the end of a message's last block are filler. The block is empty if the
    /// message is. Only the result depends on the block's contents, not the time taken.
    pub(crate) fn filler_len(self, block: &[u8]) -> Result<usize, Error> {
        let last = block.last().copied().unwrap_or(0);
        let (count, valid) = match self {
            Self::None => return Ok(0),
            Self::Zero => (trailing_zeros(block).0, Choice::from(1)),
            Self::Iso7816 => {
                let (zeros, marker) = trailing_zeros(block);
                (zeros.wrapping_add(1), marker.ct_eq(&0x80))
            }
            Self::Pkcs7 => (last, is_counted_filler(block, last, last)),
            Self::X923 => (last, is_counted_filler(block, last, 0)),
            Self::Iso10126 => (last, count_fits(block, last)),
        };
        match declassify([valid.unwrap_u8(), u8::conditional_select(&0, &count, valid)]) {
            [0, _] => Err(Error::BadPadding),
            [_, count] => Ok(count.into()),
        }
    }
}

/// A padding's count must fit in a byte.
fn check_block_len(actual: usize) -> Result<(), Error> {
    let expected = actual.clamp(1, 255);
    if actual == expected { Ok(()) } else { Err(Error::BlockLength { expected, actual }) }
}

impl fmt::Display for Padding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The number of trailing zeros, and the byte before them (zero if there is none).
fn trailing_zeros(block: &[u8]) -> (u8, u8) {
    let (mut zeros, mut marker) = (0_u8, 0);
    for byte in block {
        let is_zero = byte.ct_eq(&0);
        zeros = u8::conditional_select(&0, &zeros.wrapping_add(1), is_zero);
        marker.conditional_assign(byte, !is_zero);
    }
    (zeros, marker)
}

fn count_fits(block: &[u8], count: u8) -> Choice {
    !count.ct_eq(&0) & !count.ct_gt(&(block.len() as u8))
}

/// Whether `count` fits the block, and the `count - 1` bytes before the last are all `filler`.
fn is_counted_filler(block: &[u8], count: u8, filler: u8) -> Choice {
    let bytes = (0..).zip(block.iter().rev()).skip(1);
    bytes.fold(count_fits(block, count), |valid, (distance, byte)| {
        valid & (byte.ct_eq(&filler) | !count.ct_gt(&distance))
    })
}
