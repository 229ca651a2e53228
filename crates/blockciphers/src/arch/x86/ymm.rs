//! 256-bit x86 vectors, which need AVX2.

use super::intrinsics::{
    __m256i as Register, _mm256_add_epi32 as add_32, _mm256_add_epi64 as add_64,
    _mm256_aesdec_epi128 as decrypt, _mm256_aesdeclast_epi128 as decrypt_last,
    _mm256_aesenc_epi128 as encrypt, _mm256_aesenclast_epi128 as encrypt_last,
    _mm256_and_si256 as and, _mm256_broadcastsi128_si256 as broadcast,
    _mm256_clmulepi64_epi128 as carryless, _mm256_gf2p8affine_epi64_epi8 as affine,
    _mm256_gf2p8affineinv_epi64_epi8 as affine_inverse, _mm256_loadu_si256 as load,
    _mm256_mul_epu32 as multiply_32, _mm256_set1_epi32 as splat_32, _mm256_set1_epi64x as splat_64,
    _mm256_shuffle_epi8 as permute, _mm256_shuffle_epi32 as permute_32,
    _mm256_sll_epi32 as shift_left_32, _mm256_sll_epi64 as shift_left_64,
    _mm256_srl_epi32 as shift_right_32, _mm256_srl_epi64 as shift_right_64,
    _mm256_storeu_si256 as store, _mm256_unpackhi_epi32 as high_32,
    _mm256_unpackhi_epi64 as high_64, _mm256_unpacklo_epi32 as low_32,
    _mm256_unpacklo_epi64 as low_64, _mm256_xor_si256 as xor, *,
};
use super::xmm::Xmm;

barriers!(ymm_reg, "avx");

vector!(Ymm: 8 lanes {
    #[inline(always)]
    fn spread_bit(self, bit: u32) -> Self {
        let mask = self.splat(0x0101_0101 << bit).hidden();
        // SAFETY: `self` proves the instructions.
        Self(unsafe { _mm256_cmpeq_epi8((self & mask).0, mask.0) })
    }
} {
    #[inline(always)]
    unsafe fn from_blocks(mut block: impl FnMut(usize) -> Xmm) -> Self {
        // SAFETY: the caller proves AVX2.
        Self(unsafe { _mm256_setr_m128i(block(0).0, block(1).0) })
    }

    #[inline(always)]
    fn block(self, index: usize) -> Xmm {
        // SAFETY: `self` proves AVX2.
        Xmm(unsafe {
            if index == 0 { _mm256_castsi256_si128(self.0) } else { _mm256_extracti128_si256::<1>(self.0) }
        })
    }

    #[inline(always)]
    fn blend(self, other: Self, mask: &[u8; 16]) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_blendv_epi8(self.0, other.0, self.broadcast(mask).0) })
    }
});
