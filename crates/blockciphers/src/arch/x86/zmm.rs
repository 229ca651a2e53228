//! 512-bit x86 vectors, which need AVX-512 F, BW and VBMI, and BMI2.

#[cfg(blockciphers_emulate_avx512)]
use super::emulated::*;
#[cfg(not(blockciphers_emulate_avx512))]
use super::intrinsics::{
    __m512i as Register, _bzhi_u64 as low_bits, _mm512_add_epi32 as add_32,
    _mm512_add_epi64 as add_64, _mm512_aesdec_epi128 as decrypt,
    _mm512_aesdeclast_epi128 as decrypt_last, _mm512_aesenc_epi128 as encrypt,
    _mm512_aesenclast_epi128 as encrypt_last, _mm512_and_si512 as and,
    _mm512_broadcast_i32x4 as broadcast, _mm512_clmulepi64_epi128 as carryless,
    _mm512_extracti32x4_epi32 as extract, _mm512_gf2p8affine_epi64_epi8 as affine,
    _mm512_gf2p8affineinv_epi64_epi8 as affine_inverse, _mm512_inserti32x4 as insert,
    _mm512_loadu_si512 as load, _mm512_mask_storeu_epi8 as store_masked,
    _mm512_maskz_loadu_epi8 as load_masked, _mm512_mul_epu32 as multiply_32,
    _mm512_permutexvar_epi8 as permute_all, _mm512_set1_epi32 as splat_32,
    _mm512_set1_epi64 as splat_64, _mm512_shuffle_epi8 as permute,
    _mm512_shuffle_epi32 as permute_32, _mm512_sll_epi32 as shift_left_32,
    _mm512_sll_epi64 as shift_left_64, _mm512_srl_epi32 as shift_right_32,
    _mm512_srl_epi64 as shift_right_64, _mm512_storeu_si512 as store,
    _mm512_unpackhi_epi32 as high_32, _mm512_unpackhi_epi64 as high_64,
    _mm512_unpacklo_epi32 as low_32, _mm512_unpacklo_epi64 as low_64, _mm512_xor_si512 as xor,
};
use super::intrinsics::{_mm_aesimc_si128, _mm_cvtsi32_si128};
use super::xmm::Xmm;

#[cfg(not(blockciphers_emulate_avx512))]
barriers!(zmm_reg, "avx512f");

vector!(Zmm: 16 lanes {} {
    const HAS_MASKS: bool = true;

    #[inline(always)]
    fn permute_across(self, indices: &[u8; 64]) -> Self {
        // SAFETY: `self` proves the instructions.
        Self(unsafe { permute_all(Self::load(indices).hidden().0, self.0) })
    }

    #[inline(always)]
    unsafe fn from_blocks(mut block: impl FnMut(usize) -> Xmm) -> Self {
        // SAFETY: the caller proves the instructions.
        Self(unsafe {
            let low = insert::<1>(broadcast(block(0).0), block(1).0);
            insert::<3>(insert::<2>(low, block(2).0), block(3).0)
        })
    }

    #[inline(always)]
    fn block(self, index: usize) -> Xmm {
        // SAFETY: `self` proves the instructions.
        Xmm(unsafe {
            match index {
                0 => extract::<0>(self.0),
                1 => extract::<1>(self.0),
                2 => extract::<2>(self.0),
                _ => extract::<3>(self.0),
            }
        })
    }

    #[inline(always)]
    unsafe fn load_partial(bytes: &[u8]) -> Self {
        // SAFETY: the caller proves the instructions, and the mask covers only bytes of the slice.
        Self(unsafe { load_masked(low_bits(!0, bytes.len().min(64) as u32), bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn store_partial(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves the instructions, and the mask covers only bytes of the slice.
        unsafe {
            store_masked(bytes.as_mut_ptr().cast(), low_bits(!0, bytes.len().min(64) as u32), self.0)
        }
    }
});
