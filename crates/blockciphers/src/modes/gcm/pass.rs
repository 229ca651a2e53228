//! The one step that all of GCM is made of.

use crate::arch::whole_block;
use crate::bytes::array;

/// A pass hashes `leading`, runs CTR over its data, and hashes the ciphertext. Both are filled up with zeros to whole
/// blocks. A whole message is one pass, and so is each long piece of one.
#[repr(C, align(16))]
pub struct Pass<'a> {
    /// The counter before that of the data's first block.
    pub counter: [u8; 16],
    /// GHASH so far, which the pass updates.
    pub hash: [u8; 16],
    /// A pass that `ends` its message hashes these last. Its `counter` is `J₀`, which it encrypts in place.
    pub lengths: [u8; 16],
    pub leading: &'a [u8],
    pub ends: bool,
    /// Whether it decrypts. One copy of the code does both, since they differ only in which side is hashed.
    pub opens: bool,
}

/// The standard's `inc₃₂`, so many times over. The counter may be secret.
#[inline(always)]
pub fn increment(counter: [u8; 16], blocks: usize) -> [u8; 16] {
    let (bits, number) = (u128::from_le_bytes(counter), u32::from_be_bytes(array(&counter[12..])));
    whole_block(
        bits << 32 >> 32 | u128::from(number.wrapping_add(blocks as u32).swap_bytes()) << 96,
    )
}

/// The last block that is hashed, from two lengths in bytes.
#[inline(always)]
pub fn bit_lengths([first, second]: [u64; 2]) -> [u8; 16] {
    whole_block((u128::from(first << 3) << 64 | u128::from(second << 3)).swap_bytes())
}
