//! How to compute: the rounds and hashes, once for each technique.
//!
//! Kernels take round keys and data as bytes. Callers pass whole blocks, and round keys made for the
//! same kernel. A kernel that cannot serve every key length and round count states its [`Needs`].

pub mod bitsliced;
pub mod chacha;
pub mod fused;
pub mod hash;
pub mod reference;
pub mod schedule;
#[cfg(feature = "seed")]
pub mod seed;
pub mod table;
pub mod vector;

/// Values for the kernels' `DECRYPT` parameter.
pub const ENCRYPT: bool = false;
pub const DECRYPT: bool = true;

/// What a kernel asks of a cipher, besides its shape.
#[derive(Clone, Copy)]
pub struct Needs {
    pub fewest_rounds: usize,
    pub most_rounds: usize,
    pub even_rounds: bool,
    /// A key of 24 bytes, or of a multiple of 16.
    pub key_in_vectors: bool,
}

impl Needs {
    pub const NOTHING: Self = Self {
        fewest_rounds: 1,
        most_rounds: usize::MAX,
        even_rounds: false,
        key_in_vectors: false,
    };
}

/// Splits off as many whole `len`-byte batches as `data` starts with.
#[inline(always)]
pub fn whole_batches(data: &mut [u8], len: usize) -> (&mut [u8], &mut [u8]) {
    data.split_at_mut(data.len() - data.len() % len)
}
