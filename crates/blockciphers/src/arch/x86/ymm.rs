//! 256-bit x86 vectors.

use super::intrinsics::*;
use crate::arch::vector::{ROTATIONS, Vector};
use crate::word::Word;
use core::arch::asm;
use core::ops::{BitAnd, BitXor};

/// Exists only on a CPU with AVX2.
#[derive(Clone, Copy)]
pub struct Ymm(pub(super) __m256i);

impl Ymm {
    /// Hides a constant from the optimiser, which would use several instructions instead of one.
    #[inline(always)]
    fn opaque(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx")]
        fn opaque(mut value: __m256i) -> __m256i {
            // SAFETY: there is no instruction.
            unsafe {
                asm!("/* {} */", inout(ymm_reg) value, options(pure, nomem, nostack, preserves_flags))
            };
            value
        }
        // SAFETY: `self` proves AVX.
        Self(unsafe { opaque(self.0) })
    }
}

/// It claims to write memory, so that round keys are loaded where they are used, not all at once.
#[inline]
#[target_feature(enable = "avx")]
fn pin(mut value: __m256i) -> __m256i {
    // SAFETY: there is no instruction.
    unsafe { asm!("/* {} */", inout(ymm_reg) value, options(nostack, preserves_flags)) };
    value
}

impl BitXor for Ymm {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }
}

impl BitAnd for Ymm {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }
}

impl Word for Ymm {
    const LANES: usize = 8;

    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn pin(self) -> Self {
        // SAFETY: `self` proves AVX.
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
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_cmpeq_epi8((self & mask).0, mask.0) })
    }
}

impl Vector for Ymm {
    const LEN: usize = 32;

    #[inline(always)]
    unsafe fn load(bytes: &[u8]) -> Self {
        // SAFETY: the caller proves AVX2, and the slice is as long as the vector.
        Self(unsafe { _mm256_loadu_si256(bytes[..Self::LEN].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX2, and the slice is as long as the vector.
        unsafe { _mm256_storeu_si256(bytes[..Self::LEN].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    unsafe fn load_strided(bytes: &[u8], stride: usize) -> Self {
        let (low, high) = (bytes[..16].as_ptr(), bytes[stride..][..16].as_ptr());
        // SAFETY: the caller proves AVX2, and each pointer has 16 bytes behind it.
        unsafe {
            if stride == 16 {
                Self::load(bytes)
            } else {
                Self(_mm256_loadu2_m128i(high.cast(), low.cast()))
            }
        }
    }

    #[inline(always)]
    fn store_strided(self, bytes: &mut [u8], stride: usize) {
        if stride == 16 {
            return self.store(bytes);
        }
        // Pinned, or neighbouring stores would be merged at the price of moves between lanes.
        let (low, high) = bytes.split_at_mut(stride);
        let (low, high) = (low[..16].as_mut_ptr(), high[..16].as_mut_ptr());
        // SAFETY: `self` proves AVX2, and each pointer has 16 bytes behind it.
        unsafe { _mm256_storeu2_m128i(high.cast(), low.cast(), self.pin().0) }
    }

    #[inline(always)]
    fn broadcast(self, bytes: &[u8]) -> Self {
        // SAFETY: `self` proves AVX2, and the slice has 16 bytes.
        Self(unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes[..16].as_ptr().cast())) })
    }

    #[inline(always)]
    fn blend(self, other: Self, mask: &[u8; 16]) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_blendv_epi8(self.0, other.0, self.broadcast(mask).0) })
    }

    #[inline(always)]
    fn permute(self, indices: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_shuffle_epi8(self.0, indices.0) })
    }

    #[inline(always)]
    fn interleave_32(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            [
                Self(_mm256_unpacklo_epi32(self.0, other.0)),
                Self(_mm256_unpackhi_epi32(self.0, other.0)),
            ]
        }
    }

    #[inline(always)]
    fn interleave_64(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            [
                Self(_mm256_unpacklo_epi64(self.0, other.0)),
                Self(_mm256_unpackhi_epi64(self.0, other.0)),
            ]
        }
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_shuffle_epi32::<0b01_00_11_10>(self.0) })
    }

    #[inline(always)]
    fn shift_left_64(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn shift_right_64(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn add_products(self, words: Self) -> Self {
        let [low, high] = words.interleave_32(words);
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_add_epi64(self.0, _mm256_mul_epu32(low.0, high.0)) })
    }
}
