//! GHASH from integer multiplication, by the method that Pornin describes for BearSSL.
//!
//! An integer product differs from a carry-less one only by its carries. So each operand is split into four
//! parts, each with every fourth bit. In the product of two parts, every fourth bit starts a 4-bit count of the
//! terms that fall there, and the count's lowest bit is their XOR. Up to 15 terms, a count's carries stay in the
//! three bits above it, the "hole", and are masked away.

use super::{Absorb, POWERS};

impl Absorb<'_> {
    pub fn run_portable(&mut self, input: &[u8], last: &[u8]) {
        let key = u128::from_le_bytes(self.powers.0[POWERS - 1]);
        let reorder = |x: u128| if self.order[0] == 0 { x } else { x.swap_bytes() };
        let read = |block: &[u8; 16]| reorder(u128::from_le_bytes(*block));
        let mut sum = read(self.hash);
        for segment in &self.segments(input, last) {
            for block in *segment {
                sum = multiply(sum ^ read(block), key);
            }
        }
        *self.hash = reorder(sum).to_le_bytes();
    }
}

#[inline(always)]
fn multiply(a: u128, b: u128) -> u128 {
    let ([a0, a1], [b0, b1]) = ([a as u64, (a >> 64) as u64], [b as u64, (b >> 64) as u64]);
    let (low, high) = (multiply_64(a0, b0), multiply_64(a1, b1));
    let middle = multiply_64(a0 ^ a1, b0 ^ b1) ^ low ^ high;
    high ^ fold(middle ^ fold(low))
}

/// Divides by x⁶⁴, as the [parent module](super) derives. The three shifts multiply the low word by `M`.
#[inline(always)]
fn fold(x: u128) -> u128 {
    let low = u128::from(x as u64);
    x.rotate_left(64) ^ (low << 63) ^ (low << 62) ^ (low << 57)
}

/// The sum of the sixteen partial products, each masked to the bits that it got right.
macro_rules! multiply_with_holes {
    ($a:expr, $b:expr, $half:ty, $full:ty, $product:path) => {{
        let (a, b) = (
            array![4, |i| $a & (<$half>::MAX / 15) << i],
            array![4, |i| $b & (<$half>::MAX / 15) << i],
        );
        let [p, q, r, s] = array![4, |i| {
            let [w, x, y, z] = array![4, |j| $product(a[j], b[(i + 4 - j) % 4])];
            (w ^ x ^ y ^ z) & (<$full>::MAX / 15) << i
        }];
        p | q | r | s
    }};
}

#[cfg(target_pointer_width = "64")]
#[inline(always)]
fn multiply_64(a: u64, b: u64) -> u128 {
    use super::multiply::product_64;
    // Parts of 16 bits could put 16 terms in one count, which would overflow it. So `a`'s lowest four bits are left
    // out, and multiplied here. Four adjacent bits times bits that are four apart never overlap, so nothing carries.
    let [w, x, y, z] = array![4, |i| product_64(a & 15, b & (u64::MAX / 15) << i)];
    w ^ x ^ y ^ z ^ multiply_with_holes!(a & !15, b, u64, u128, product_64)
}

/// WebAssembly has only the low half of a 64-bit product, which is enough: a sixteenth term would fall
/// off its top. The high half is the low half for the operands' bits in reverse.
#[cfg(target_arch = "wasm32")]
#[inline(always)]
fn multiply_64(a: u64, b: u64) -> u128 {
    let low = |a: u64, b: u64| -> u64 { multiply_with_holes!(a, b, u64, u64, u64::wrapping_mul) };
    let high = low(a.reverse_bits(), b.reverse_bits()).reverse_bits() >> 1;
    u128::from(high) << 64 | u128::from(low(a, b))
}

#[cfg(not(any(target_pointer_width = "64", target_arch = "wasm32")))]
fn multiply_64(a: u64, b: u64) -> u128 {
    use super::multiply::product_32;
    let multiply_32 = |a: u32, b: u32| -> u64 { multiply_with_holes!(a, b, u32, u64, product_32) };
    let ([a0, a1], [b0, b1]) = ([a as u32, (a >> 32) as u32], [b as u32, (b >> 32) as u32]);
    let (low, high) = (multiply_32(a0, b0), multiply_32(a1, b1));
    let middle = multiply_32(a0 ^ a1, b0 ^ b1) ^ low ^ high;
    u128::from(high) << 64 ^ u128::from(middle) << 32 ^ u128::from(low)
}
