//! The universal hashes inside GCM, GCM-SIV, HCTR2 and Adiantum.
//!
//! GHASH is computed as POLYVAL on byte-reversed blocks (RFC 8452, appendix A), which spares it any
//! bit reversal.

pub mod bytewise;
pub mod clmul;
pub mod integers;
mod multiply;
pub mod nh;
pub mod poly1305;

use crate::bytes::wipe;

/// POLYVAL's polynomial, without its highest term.
const MODULUS: u128 = 0xc2 << 120 | 1;

/// The orders in which GHASH and POLYVAL read the bytes of a block.
pub static REVERSE: [u8; 16] = const_array![0; 16, |i| 15 - i as u8];
pub static IN_ORDER: [u8; 16] = const_array![0; 16, |i| i as u8];

/// How many powers a key holds, and so how many blocks can share one reduction. More would slow key set-up, so
/// wide vectors derive the higher ones when a message is long.
pub const POWERS: usize = 8;

/// The hash key's powers, highest first. The portable kernel uses only the last.
#[derive(Clone)]
#[repr(C, align(16))]
pub struct Powers(pub [[u8; 16]; POWERS]);

impl Powers {
    pub const ZERO: Self = Self([[0; 16]; POWERS]);
}

/// POLYVAL's key for GHASH with this key: reversed and doubled.
#[inline]
pub fn key_for_ghash(key: [u8; 16]) -> u128 {
    let key = u128::from_be_bytes(key);
    (key << 1) ^ ((key >> 127).wrapping_neg() & MODULUS)
}

/// Absorbs `first`, the input, and then the data's source, all of which are whole blocks. So the ends
/// of a message share a reduction with its body. The hash is in the same byte order as they are.
///
/// It runs by reference. A copy of fields that were just stored would wait for them to reach the cache.
#[repr(C)]
pub struct Absorb<'a> {
    pub powers: &'a Powers,
    pub order: &'a [u8; 16],
    pub hash: &'a mut [u8; 16],
    pub first: Option<&'a [u8; 16]>,
}

impl<'a> Absorb<'a> {
    #[inline(always)]
    fn segments<'b>(&self, input: &'b [u8], last: &'b [u8]) -> [&'b [[u8; 16]]; 3]
    where
        'a: 'b,
    {
        [self.first.map_or(&[], core::slice::from_ref), input.as_chunks().0, last.as_chunks().0]
    }
}

/// Fills in the powers, given the first.
#[repr(C)]
pub struct RaisePowers<'a>(pub &'a mut Powers);

impl Drop for Powers {
    #[inline]
    fn drop(&mut self) {
        wipe(self.0.as_flattened_mut());
    }
}
