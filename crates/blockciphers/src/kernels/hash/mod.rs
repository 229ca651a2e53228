//! The universal hashes inside GCM and Adiantum.
//!
//! GHASH is computed as POLYVAL on byte-reversed blocks (RFC 8452, appendix A), which spares it any
//! bit reversal.

pub mod clmul;
pub mod ghash;
pub mod nh;
pub mod poly1305;

/// How many blocks share one reduction.
pub const POWERS: usize = 16;

/// The hash key's powers, highest first. The portable kernel uses only the last.
#[derive(Clone)]
#[repr(C, align(32))]
pub struct Powers(pub [[u8; 16]; POWERS]);

impl Powers {
    /// Fills in the first power, from the encrypted zero block.
    #[inline]
    pub fn new(hash_key: [u8; 16]) -> Self {
        let key = u128::from_be_bytes(hash_key);
        let doubled = (key << 1) ^ ((key >> 127).wrapping_neg() & (0xc2 << 120 | 1));
        let mut powers = [[0; 16]; POWERS];
        powers[POWERS - 1] = doubled.to_le_bytes();
        Self(powers)
    }
}

impl Drop for Powers {
    #[inline]
    fn drop(&mut self) {
        crate::bytes::wipe(self.0.as_flattened_mut());
    }
}
