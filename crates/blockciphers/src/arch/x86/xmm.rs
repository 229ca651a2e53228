//! 128-bit x86 vectors, which need SSSE3.

#[cfg(blockciphers_emulate_avx512)]
use super::emulated::narrow::{affine, affine_inverse};
use super::intrinsics::{
    __m128i as Register, _mm_add_epi32 as add_32, _mm_add_epi64 as add_64,
    _mm_aesdec_si128 as decrypt, _mm_aesdeclast_si128 as decrypt_last, _mm_aesenc_si128 as encrypt,
    _mm_aesenclast_si128 as encrypt_last, _mm_and_si128 as and, _mm_clmulepi64_si128 as carryless,
    _mm_loadu_si128 as load, _mm_mul_epu32 as multiply_32, _mm_set1_epi32 as splat_32,
    _mm_set1_epi64x as splat_64, _mm_shuffle_epi8 as permute, _mm_shuffle_epi32 as permute_32,
    _mm_sll_epi32 as shift_left_32, _mm_sll_epi64 as shift_left_64,
    _mm_srl_epi32 as shift_right_32, _mm_srl_epi64 as shift_right_64, _mm_storeu_si128 as store,
    _mm_unpackhi_epi32 as high_32, _mm_unpackhi_epi64 as high_64, _mm_unpacklo_epi32 as low_32,
    _mm_unpacklo_epi64 as low_64, _mm_xor_si128 as xor, *,
};
#[cfg(not(blockciphers_emulate_avx512))]
use super::intrinsics::{
    _mm_gf2p8affine_epi64_epi8 as affine, _mm_gf2p8affineinv_epi64_epi8 as affine_inverse,
};
use core::convert::identity as broadcast;

barriers!(xmm_reg, "sse2");

vector!(Xmm: 4 lanes {
    #[inline(always)]
    fn spread_bit(self, bit: u32) -> Self {
        let mask = self.splat(0x0101_0101 << bit).hidden();
        // SAFETY: `self` proves the instructions.
        Self(unsafe { _mm_cmpeq_epi8((self & mask).0, mask.0) })
    }
} {
    #[inline(always)]
    unsafe fn from_blocks(mut block: impl FnMut(usize) -> Self) -> Self {
        block(0)
    }

    #[inline(always)]
    fn block(self, _: usize) -> Self {
        self
    }
});
