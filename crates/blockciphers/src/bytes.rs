//! Blocks, and the few things that everything does to bytes.

use crate::error::Error;

/// The longest block: eight rows of eight columns.
pub const MAX_BLOCK_LEN: usize = 64;

/// Closes [`ByteArray`] alone, because `unsafe` code trusts its layout.
pub trait IsArray {}

/// An array of bytes, `[u8; N]`.
pub trait ByteArray:
    IsArray + zeroize::Zeroize + Copy + AsRef<[u8]> + AsMut<[u8]> + Send + Sync + 'static
{
    /// The number of bytes.
    const LEN: usize;
    /// The array of zeros.
    const ZERO: Self;

    #[doc(hidden)]
    fn flatten(arrays: &mut [Self]) -> &mut [u8];
    #[doc(hidden)]
    fn split(bytes: &[u8]) -> &[Self];
}

impl<const N: usize> IsArray for [u8; N] {}

impl<const N: usize> ByteArray for [u8; N] {
    const LEN: usize = N;
    const ZERO: Self = [0; N];

    #[inline]
    fn flatten(arrays: &mut [Self]) -> &mut [u8] {
        arrays.as_flattened_mut()
    }

    #[inline]
    fn split(bytes: &[u8]) -> &[Self] {
        bytes.as_chunks().0
    }
}

/// The first `N` bytes.
#[inline(always)]
pub fn array<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut array = [0; N];
    array.copy_from_slice(&bytes[..N]);
    array
}

/// At most 16 bytes as a little-endian number. Two loads that overlap cover any length, where a
/// copy would cost a call, and then a stall when its bytes are read back.
#[inline(always)]
pub fn zero_padded(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    let (low, high) = match len {
        8.. => {
            let end = u64::from_le_bytes(array(&bytes[len - 8..]));
            (u64::from_le_bytes(array(bytes)), end >> (4 * (16 - len)) >> (4 * (16 - len)))
        }
        4.. => {
            let word = |start: usize| u64::from(u32::from_le_bytes(array(&bytes[start..])));
            (word(0) | word(len - 4) << (8 * (len - 4)), 0)
        }
        _ => (bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)), 0),
    };
    u128::from(high) << 64 | u128::from(low)
}

/// The inverse of [`zero_padded`], by two stores that overlap.
#[inline(always)]
pub fn write_start(value: u128, bytes: &mut [u8]) {
    let (len, low) = (bytes.len(), value as u64);
    match len {
        8.. => {
            bytes[..8].copy_from_slice(&low.to_le_bytes());
            bytes[len - 8..].copy_from_slice(&((value >> (8 * (len - 8))) as u64).to_le_bytes());
        }
        4.. => {
            bytes[..4].copy_from_slice(&(low as u32).to_le_bytes());
            bytes[len - 4..].copy_from_slice(&((low >> (8 * (len - 4))) as u32).to_le_bytes());
        }
        _ => (0..).zip(bytes).for_each(|(index, byte)| *byte = (low >> (8 * index)) as u8),
    }
}

/// Four words become one vector where there are vectors, and stay small where there are not.
#[inline(always)]
pub fn xor_16(a: &[u8], b: &[u8]) -> [u8; 16] {
    let word = |bytes: &[u8], i: usize| u32::from_ne_bytes(array(&bytes[4 * i..]));
    array(array![4, |i| (word(a, i) ^ word(b, i)).to_ne_bytes()].as_flattened())
}

/// XORs as many bytes as the shorter slice has.
#[cfg_attr(not(target_os = "none"), inline)]
pub fn xor(data: &mut [u8], mask: &[u8]) {
    let len = data.len().min(mask.len());
    let (words, tail) = data[..len].as_chunks_mut::<16>();
    let (mask_words, mask_tail) = mask[..len].as_chunks::<16>();
    for (word, mask) in words.iter_mut().zip(mask_words) {
        *word = xor_16(word, mask);
    }
    for (byte, mask) in tail.iter_mut().zip(mask_tail) {
        *byte ^= mask;
    }
}

/// Zeroes with wide stores that the optimiser may not remove.
#[inline]
pub fn wipe(secret: &mut [u8]) {
    secret.fill(0);
    zeroize::optimization_barrier(secret);
}

/// The bytes after the last whole block.
#[inline]
pub fn excess(len: usize, block_len: usize) -> usize {
    // Dividing by a length known only at run time costs as much as encrypting a block.
    if block_len & (block_len - 1) == 0 { len & (block_len - 1) } else { len % block_len }
}

#[inline]
pub fn check_whole_blocks(actual: usize, block_len: usize) -> Result<(), Error> {
    if excess(actual, block_len) == 0 {
        Ok(())
    } else {
        Err(Error::PartialBlock { block_len, actual })
    }
}

#[cfg(feature = "getrandom")]
pub fn fill_at_random(bytes: &mut [u8]) -> Result<(), Error> {
    getrandom::fill(bytes).map_err(|_| Error::NoRandomness)
}
