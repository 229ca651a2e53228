//! 512-bit x86 vectors, as plain words.

use super::intrinsics::*;
use super::tokens::{Avx2, Avx512};
use super::ymm::Ymm;
use crate::arch::{DoubleWidth, WithoutAes};
use crate::word::Word;
use core::marker::PhantomData;
use core::ops::{BitAnd, BitXor};

/// Exists only on a CPU with AVX-512F.
#[derive(Clone, Copy)]
pub struct Zmm(__m512i);

impl BitXor for Zmm {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }
}

impl BitAnd for Zmm {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_and_si512(self.0, other.0) })
    }
}

/// The optimiser turns the two shifts of a rotation into one instruction.
impl Word for Zmm {
    const LANES: usize = 16;

    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }
}

impl DoubleWidth for Avx512 {
    type Half = Avx2;
    type Word = Zmm;

    /// This token's features include all of that one's.
    #[inline(always)]
    fn half(self) -> Avx2 {
        WithoutAes(PhantomData)
    }

    #[inline(always)]
    fn join(self, [low, high]: [Ymm; 2]) -> Zmm {
        // SAFETY: `self` proves AVX-512F.
        Zmm(unsafe { _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low.0), high.0) })
    }

    #[inline(always)]
    fn split(self, word: Zmm) -> [Ymm; 2] {
        // SAFETY: `self` proves AVX-512F.
        unsafe {
            [Ymm(_mm512_castsi512_si256(word.0)), Ymm(_mm512_extracti64x4_epi64::<1>(word.0))]
        }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Zmm {
        // SAFETY: `self` proves AVX-512F, and the slice is as long as the vector.
        Zmm(unsafe { _mm512_loadu_si512(bytes[..64].as_ptr().cast()) })
    }

    #[inline(always)]
    fn add_products(self, totals: Zmm, Zmm(words): Zmm) -> Zmm {
        // SAFETY: `self` proves AVX-512F.
        Zmm(unsafe {
            let (low, high) =
                (_mm512_unpacklo_epi32(words, words), _mm512_unpackhi_epi32(words, words));
            _mm512_add_epi64(totals.0, _mm512_mul_epu32(low, high))
        })
    }
}
