//! How to compute: the rounds and hashes, once for each technique.
//!
//! Kernels take round keys and data as bytes. Callers pass whole blocks, and round keys made for the
//! same kernel. A kernel for a whole mode is beside that mode.

pub mod bitsliced;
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

/// Whether any mode of this build gives the cipher itself many blocks at once, in each direction. Otherwise the
/// kernels for that are left out.
pub const fn runs_in_bulk(decrypt: bool) -> bool {
    cfg!(any(feature = "ecb", feature = "cbc", feature = "cipher"))
        || (decrypt && cfg!(feature = "xts"))
        || (!decrypt && cfg!(feature = "cfb8"))
}

/// Splits off as many whole `len`-byte batches as `data` starts with.
#[inline(always)]
pub fn whole_batches(data: &mut [u8], len: usize) -> (&mut [u8], &mut [u8]) {
    data.split_at_mut(data.len() - data.len() % len)
}
