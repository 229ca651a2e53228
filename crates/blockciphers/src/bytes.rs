//! Blocks, and the few things that everything does to bytes.

use crate::Error;

/// The longest block: eight rows of eight columns.
pub const MAX_BLOCK_LEN: usize = 64;

pub trait Sealed {}

/// An array of bytes, `[u8; N]`.
pub trait ByteArray: Sealed + Copy + AsRef<[u8]> + AsMut<[u8]> + Send + Sync + 'static {
    /// The number of bytes.
    const LEN: usize;
    /// The array of zeros.
    const ZERO: Self;

    #[doc(hidden)]
    fn flatten(arrays: &mut [Self]) -> &mut [u8];
}

impl<const N: usize> Sealed for [u8; N] {}

impl<const N: usize> ByteArray for [u8; N] {
    const LEN: usize = N;
    const ZERO: Self = [0; N];

    #[inline]
    fn flatten(arrays: &mut [Self]) -> &mut [u8] {
        arrays.as_flattened_mut()
    }
}

/// The first `N` bytes.
#[inline(always)]
pub fn array<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut array = [0; N];
    array.copy_from_slice(&bytes[..N]);
    array
}

/// Fewer than 16 bytes, followed by zeros.
#[inline(always)]
pub fn zero_padded(tail: &[u8]) -> [u8; 16] {
    let mut block = [0; 16];
    block[..tail.len()].copy_from_slice(tail);
    block
}

/// XORs as many bytes as the shorter slice has.
#[cfg_attr(not(target_os = "none"), inline)]
pub fn xor(data: &mut [u8], mask: &[u8]) {
    let len = data.len().min(mask.len());
    let (words, tail) = data[..len].as_chunks_mut::<16>();
    let (mask_words, mask_tail) = mask[..len].as_chunks::<16>();
    for (word, mask) in words.iter_mut().zip(mask_words) {
        // Four words become one vector where there are vectors, and stay small where there are not.
        let sums = const_array![0; 4, |i| {
            u32::from_ne_bytes(array(&word[4 * i..])) ^ u32::from_ne_bytes(array(&mask[4 * i..]))
        }];
        word.copy_from_slice(sums.map(u32::to_ne_bytes).as_flattened());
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
