//! Checks of lengths, each with its error.

use crate::bytes::excess;
use crate::error::Error;
use crate::mode::{Ciphers, Mode};
use core::ops::RangeInclusive;

#[inline(always)]
fn require(holds: bool, error: Error) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(error) }
}

#[inline(always)]
pub fn check_key_len(key: &[u8], expected: usize) -> Result<(), Error> {
    require(key.len() == expected, Error::KeyLength { expected, actual: key.len() })
}

#[inline(always)]
pub fn check_iv_len(iv: &[u8], allowed: RangeInclusive<usize>) -> Result<(), Error> {
    let (actual, (minimum, maximum)) = (iv.len(), allowed.into_inner());
    require(minimum <= actual && actual <= maximum, Error::IvLength { minimum, maximum, actual })
}

/// Whether a mode is defined for a cipher. Only AES has an `aes_key_len`.
#[inline(always)]
pub fn check_cipher(mode: Mode, block_len: usize, aes_key_len: Option<usize>) -> Result<(), Error> {
    match mode.rules().1 {
        Ciphers::All => Ok(()),
        Ciphers::With128BitBlocks => {
            require(block_len == 16, Error::BlockLength { expected: 16, actual: block_len })
        }
        Ciphers::Aes(allowed, what) => {
            require(allowed.contains(&aes_key_len.unwrap_or(0)), Error::Unsupported { mode, what })
        }
    }
}

#[inline(always)]
pub fn check_whole_blocks(actual: usize, block_len: usize) -> Result<(), Error> {
    require(excess(actual, block_len) == 0, Error::PartialBlock { block_len, actual })
}

#[inline(always)]
pub fn check_at_most(actual: u64, maximum: u64) -> Result<(), Error> {
    require(actual <= maximum, Error::TooLong { maximum, actual })
}

#[inline(always)]
pub fn check_at_least(actual: usize, minimum: usize) -> Result<(), Error> {
    require(actual >= minimum, Error::TooShort { minimum, actual })
}

#[inline(always)]
pub fn check_room(output: &[u8], needed: usize) -> Result<(), Error> {
    require(output.len() >= needed, Error::BufferTooSmall { needed, actual: output.len() })
}

#[inline(always)]
pub fn check_tag_len(tag: &[u8], expected: usize) -> Result<(), Error> {
    static LENGTHS: [u8; 17] = const_array![0; 17, |len| len as u8];
    let allowed = || LENGTHS.get(expected..=expected).unwrap_or(&[]);
    let actual = tag.len();
    if actual == expected { Ok(()) } else { Err(Error::TagLength { allowed: allowed(), actual }) }
}

/// For a mode that has tags of several lengths.
pub fn check_tag_choice(actual: usize, allowed: &'static [u8]) -> Result<(), Error> {
    let is_allowed = allowed.iter().any(|&len| usize::from(len) == actual);
    require(is_allowed, Error::TagLength { allowed, actual })
}
