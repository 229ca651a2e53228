//! The universal hash inside GCM, GCM-SIV and HCTR2.
//!
//! Three kernels compute POLYVAL (RFC 8452), and GHASH through it. They differ only in how they multiply
//! 64-bit words, and share the steps below. Bit `i` of a number is the coefficient of `xⁱ`, and `+` is XOR.
//!
//! # The product
//!
//! POLYVAL's product is `a · b · x⁻¹²⁸` modulo `P = x¹²⁸ + x¹²⁷ + x¹²⁶ + x¹²¹ + 1`. With each operand as two
//! 64-bit words, `a · b = low + middle · x⁶⁴ + high · x¹²⁸`, where
//!
//! ```text
//! low = a₀·b₀      high = a₁·b₁      middle = a₀·b₁ + a₁·b₀
//!                                           = (a₀ + a₁)·(b₀ + b₁) + low + high      (Karatsuba)
//! ```
//!
//! # The reduction
//!
//! Write `P = x¹²⁸ + M · x⁶⁴ + 1`, so that `M = x⁶³ + x⁶² + x⁵⁷` fits a word. To divide a 128-bit
//! `t = t₀ + t₁ · x⁶⁴` by `x⁶⁴`, first add `t₀ · P`. That is zero in the field, and it cancels the low word:
//!
//! ```text
//! t + t₀·P = t₁·x⁶⁴ + t₀·M·x⁶⁴ + t₀·x¹²⁸
//! t · x⁻⁶⁴ = (t₁ + t₀·x⁶⁴) + t₀·M           t with its words swapped, plus one product of words
//! ```
//!
//! Call that `fold(t)`. It is a step of Montgomery reduction, and its result again fits 128 bits. So
//!
//! ```text
//! a · b · x⁻¹²⁸ = low·x⁻¹²⁸ + middle·x⁻⁶⁴ + high = fold(fold(low) + middle) + high
//! ```
//!
//! # Many blocks, one reduction
//!
//! The hash takes a block by `h ← (h + block) · H`. Over `n` blocks that expands to
//! `(h + block₁) · Hⁿ + block₂ · Hⁿ⁻¹ + … + blockₙ · H`, with POLYVAL's product throughout. `fold` is linear, so
//! a kernel adds up `low`, `middle` and `high` over all `n` products, and reduces once.
//!
//! # GHASH
//!
//! GHASH multiplies modulo `G = x¹²⁸ + x⁷ + x² + x + 1`, and numbers its bits from the other end. Reading a block
//! `a` as a big-endian number therefore gives its mirror image, `a' = x¹²⁷ · a(1/x)`, and `P` is the mirror image of
//! `G`. If `c = a · b` modulo `G`, then putting `1/x` for `x` gives, modulo `P`,
//!
//! ```text
//! c' = a' · b' · x⁻¹²⁷ = a' · (b' · x) · x⁻¹²⁸
//! ```
//!
//! So GHASH is POLYVAL on blocks whose bytes are reversed, under a key that was multiplied by `x` once. No
//! bits are ever reversed. This is appendix A of RFC 8452.

pub mod bytewise;
pub mod clmul;
pub mod integers;
pub mod multiply;

use crate::arch::MAX_VECTOR_LEN;
use crate::bytes::wipe;

/// POLYVAL's polynomial, without its highest term.
const MODULUS: u128 = 0xc2 << 120 | 1;

/// The orders in which GHASH and POLYVAL read the bytes of a block.
pub static REVERSE: [u8; 16] = const_array![0; 16, |i| 15 - i as u8];
pub static IN_ORDER: [u8; 16] = const_array![0; 16, |i| i as u8];

/// How many powers a key has room for. As many blocks share one reduction as fill eight vectors.
pub const POWERS: usize = if cfg!(vectors = "x86") {
    8 * MAX_VECTOR_LEN / 16
} else if cfg!(any(vectors = "aarch64", vectors = "armv7")) {
    8
} else {
    1
};

/// The hash key's powers, highest first. Narrower vectors use only the later ones, and the portable kernel the last.
#[derive(Clone)]
#[repr(C, align(16))]
pub struct Powers(pub [[u8; 16]; POWERS]);

impl Powers {
    pub const ZERO: Self = Self([[0; 16]; POWERS]);
}

/// The POLYVAL key that computes GHASH under `key`: its bytes reversed, times `x`.
#[inline]
pub fn key_for_ghash(key: [u8; 16]) -> u128 {
    let key = u128::from_be_bytes(key);
    (key << 1) ^ ((key >> 127).wrapping_neg() & MODULUS)
}

/// Absorbs `first`, the input, and then the data's source, all of which are whole blocks. So the ends
/// of a message share a reduction with its body. The hash is in the same byte order as they are.
///
/// Kernels take it by reference. A copy would load two fields at once just after they were stored one by one, which
/// defeats the CPU's store forwarding.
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

/// Given the first power, fills in those that a call of so many blocks can use.
#[repr(C)]
pub struct RaisePowers<'a>(pub &'a mut Powers, pub usize);

impl Drop for Powers {
    #[inline]
    fn drop(&mut self) {
        wipe(self.0.as_flattened_mut());
    }
}
