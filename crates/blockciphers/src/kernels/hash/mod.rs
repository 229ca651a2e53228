//! The universal hashes inside GCM and Adiantum.
//!
//! GHASH is computed as POLYVAL on byte-reversed blocks (RFC 8452, appendix A), which spares it any
//! bit reversal.

pub mod clmul;
pub mod ghash;
pub mod nh;
pub mod poly1305;

use crate::arch::{Hardware, Runs};
use crate::bytes::wipe;

/// POLYVAL's polynomial, without its highest term.
const MODULUS: u128 = 0xc2 << 120 | 1;

/// How many blocks share one reduction.
pub const POWERS: usize = 8;

/// The hash key's powers, highest first. The portable kernel uses only the last.
#[derive(Clone)]
#[repr(C, align(16))]
pub struct Powers(pub [[u8; 16]; POWERS]);

impl Powers {
    pub const ZERO: Self = Self([[0; 16]; POWERS]);

    /// Consumes the encrypted zero block. POLYVAL's key is that, reversed and doubled.
    #[inline(never)]
    pub fn fill(&mut self, hardware: Option<Hardware>, hash_key: &mut [u8; 16]) {
        if let Some(hardware) = hardware {
            hardware.run(clmul::RaisePowers(self), hash_key, &mut []);
        } else {
            let key = u128::from_be_bytes(*hash_key);
            self.0[POWERS - 1] =
                ((key << 1) ^ ((key >> 127).wrapping_neg() & MODULUS)).to_le_bytes();
        }
        wipe(hash_key);
    }
}

impl Drop for Powers {
    #[inline]
    fn drop(&mut self) {
        wipe(self.0.as_flattened_mut());
    }
}
