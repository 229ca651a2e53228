//! 128-bit x86 vectors.

use super::intrinsics::*;
use crate::arch::vector::{ROTATIONS, Vector};
use crate::word::Word;
use core::arch::asm;
use core::ops::{BitAnd, BitXor};

/// Exists only on a CPU with SSSE3.
#[derive(Clone, Copy)]
pub struct Xmm(pub(super) __m128i);

impl Xmm {
    /// Hides a constant from the optimiser, which would use several instructions instead of one.
    #[inline(always)]
    fn opaque(self) -> Self {
        #[inline]
        #[target_feature(enable = "sse2")]
        fn opaque(mut value: __m128i) -> __m128i {
            // SAFETY: there is no instruction.
            unsafe {
                asm!("/* {} */", inout(xmm_reg) value, options(pure, nomem, nostack, preserves_flags))
            };
            value
        }
        // SAFETY: `self` proves SSE2.
        Self(unsafe { opaque(self.0) })
    }
}

/// It claims to write memory, so that round keys are loaded where they are used, not all at once.
#[inline]
#[target_feature(enable = "sse2")]
fn pin(mut value: __m128i) -> __m128i {
    // SAFETY: there is no instruction.
    unsafe { asm!("/* {} */", inout(xmm_reg) value, options(nostack, preserves_flags)) };
    value
}

impl BitXor for Xmm {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_xor_si128(self.0, other.0) })
    }
}

impl BitAnd for Xmm {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_and_si128(self.0, other.0) })
    }
}

impl Word for Xmm {
    const LANES: usize = 4;

    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn pin(self) -> Self {
        // SAFETY: `self` proves SSE2.
        Self(unsafe { pin(self.0) })
    }

    /// There is no vector rotation, but one shuffle moves whole bytes.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn rotate_left(self, bits: u32) -> Self {
        if !bits.is_multiple_of(8) {
            return self.shift_left(bits) ^ self.shift_right(32 - bits);
        }
        self.permute(self.broadcast(&ROTATIONS[bits as usize / 8]).opaque())
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        self.shuffle(&const { const_array![0; 16, |i| i as u8 ^ 3] })
    }

    #[inline(always)]
    fn spread_bit(self, bit: u32) -> Self {
        let mask = self.splat(0x0101_0101 << bit).opaque();
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_cmpeq_epi8((self & mask).0, mask.0) })
    }
}

impl Vector for Xmm {
    const LEN: usize = 16;

    #[inline(always)]
    unsafe fn load(bytes: &[u8]) -> Self {
        // SAFETY: the caller proves SSSE3, and the slice is as long as the vector.
        Self(unsafe { _mm_loadu_si128(bytes[..Self::LEN].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves SSSE3, and the slice is as long as the vector.
        unsafe { _mm_storeu_si128(bytes[..Self::LEN].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn broadcast(self, bytes: &[u8]) -> Self {
        // SAFETY: `self` proves SSSE3.
        unsafe { Self::load(bytes) }
    }

    #[inline(always)]
    fn permute(self, indices: Self) -> Self {
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_shuffle_epi8(self.0, indices.0) })
    }

    #[inline(always)]
    fn interleave_32(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves SSSE3.
        unsafe {
            [Self(_mm_unpacklo_epi32(self.0, other.0)), Self(_mm_unpackhi_epi32(self.0, other.0))]
        }
    }

    #[inline(always)]
    fn interleave_64(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves SSSE3.
        unsafe {
            [Self(_mm_unpacklo_epi64(self.0, other.0)), Self(_mm_unpackhi_epi64(self.0, other.0))]
        }
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_shuffle_epi32::<0b01_00_11_10>(self.0) })
    }

    #[inline(always)]
    fn shift_left_64(self, bits: u32) -> Self {
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn shift_right_64(self, bits: u32) -> Self {
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn add_products(self, words: Self) -> Self {
        let [low, high] = words.interleave_32(words);
        // SAFETY: `self` proves SSSE3.
        Self(unsafe { _mm_add_epi64(self.0, _mm_mul_epu32(low.0, high.0)) })
    }
}
