//! Bernstein's Poly1305 without its final addend, as Adiantum uses it.
//!
//! Each block is added to `h = h₀ + h₁·2⁶⁴ + h₂·2¹²⁸`, which is then multiplied by `r = r₀ + r₁·2⁶⁴` modulo
//! 2¹³⁰ − 5. Clamping makes `r₁` a multiple of four, so `r₁·2¹²⁸ = (r₁/4)·2¹³⁰ ≡ 5·r₁/4`. Call that `s`:
//!
//! ```text
//! h·r ≡ (h₀·r₀ + h₁·s) + (h₀·r₁ + h₁·r₀ + h₂·s)·2⁶⁴ + h₂·r₀·2¹²⁸
//! ```
//!
//! Clamping also keeps `r₀` and `r₁` below 2⁶⁰, and `h₂` is at most 6, so every sum fits its type.

use crate::bytes::array;
use crate::kernels::hash::multiply::product_64 as times;

/// The sum so far is `top · 2¹²⁸ + low`, not fully reduced modulo 2¹³⁰ − 5.
pub struct Poly1305 {
    key: [u64; 2],
    low: u128,
    top: u64,
}

impl Poly1305 {
    /// Clamps the key.
    #[inline]
    pub fn new(key: &[u8]) -> Self {
        let key = u128::from_le_bytes(array(key)) & 0x0fff_fffc_0fff_fffc_0fff_fffc_0fff_ffff;
        Self { key: [key as u64, (key >> 64) as u64], low: 0, top: 0 }
    }

    /// Only the last call may have a length that is not a multiple of 16.
    pub fn update(&mut self, message: &[u8]) {
        let (blocks, tail) = message.as_chunks();
        for block in blocks {
            self.absorb(u128::from_le_bytes(*block), 1);
        }
        if !tail.is_empty() {
            let padded = tail.iter().rfold(1, |value, &byte| value << 8 | u128::from(byte));
            self.absorb(padded, 0);
        }
    }

    /// Adds `marker · 2¹²⁸ + block`, and multiplies by the key.
    #[inline(always)]
    pub fn absorb(&mut self, block: u128, marker: u64) {
        // Every operation wraps, because an overflow check would branch on a secret. None overflows.
        let (sum, carry) = self.low.overflowing_add(block);
        let (h0, h1) = (sum as u64, (sum >> 64) as u64);
        let h2 = self.top.wrapping_add(marker).wrapping_add(carry.into());
        let [r0, r1] = self.key;
        let s = r1.wrapping_add(r1 >> 2);
        let d0 = times(h0, r0).wrapping_add(times(h1, s));
        let d1 = (times(h0, r1).wrapping_add(times(h1, r0)))
            .wrapping_add((times(h2, s) as u64).into())
            .wrapping_add(d0 >> 64);
        let d2 = (times(h2, r0) as u64).wrapping_add((d1 >> 64) as u64);
        // What lies from 2¹³⁰ up is `d2 >> 2`, and comes back at the bottom times five.
        let excess = (d2 & !3).wrapping_add(d2 >> 2);
        let (low, carry) = (d1 << 64 | u128::from(d0 as u64)).overflowing_add(excess.into());
        (self.low, self.top) = (low, (d2 & 3).wrapping_add(carry.into()));
    }

    /// The fully reduced sum, modulo 2¹²⁸.
    #[inline]
    pub fn finish(self) -> u128 {
        let reaches_modulus = self.top.wrapping_add(self.low.overflowing_add(5).1.into()) >> 2;
        self.low.wrapping_add((times(reaches_modulus, 5) as u64).into())
    }
}
