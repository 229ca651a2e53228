//! One proof for each x86 instruction set.

use super::intrinsics::*;
use super::{xmm::Xmm, ymm::Ymm, zmm::Zmm};
use crate::arch::{AesInstructions, Buffers, Isa, Kernel, WithoutAes};
use core::marker::PhantomData;

#[derive(Clone, Copy)]
pub struct WithAes<V>(PhantomData<V>);

pub type Ssse3 = WithoutAes<Xmm>;
pub type Avx2 = WithoutAes<Ymm>;
pub type Avx512 = WithoutAes<Zmm>;
pub type AesNi = WithAes<Xmm>;
pub type Vaes = WithAes<Ymm>;

/// Gives a token one list of features, so that what is enabled is what was detected.
macro_rules! token {
    ($name:ident: $($feature:tt),+) => {
        impl $name {
            #[inline]
            pub fn detect() -> Option<Self> {
                cpufeatures::new!(features, $($feature),+);
                features::get().then_some(Self(PhantomData))
            }

            #[inline(always)]
            pub fn enter<K: Kernel<Self>>(self, kernel: K, input: &[u8], data: Buffers) {
                $(#[target_feature(enable = $feature)])+
                #[inline(never)]
                fn entry<K: Kernel<$name>>(isa: $name, kernel: K, input: &[u8], data: Buffers) {
                    kernel.run(isa, input, data);
                }
                // SAFETY: `self` shows that these same features were detected.
                unsafe { entry(self, kernel, input, data) }
            }
        }
    };
}

token!(Ssse3: "ssse3");
token!(Avx2: "ssse3", "avx2");
token!(Avx512: "ssse3", "avx2", "fma", "f16c", "avx512f");
token!(AesNi: "ssse3", "sse4.1", "aes", "pclmulqdq");
token!(Vaes: "ssse3", "sse4.1", "aes", "pclmulqdq", "avx2", "vaes", "vpclmulqdq");

macro_rules! narrow_and_wide {
    ($token:ident) => {
        // SAFETY: the token's features include SSSE3.
        unsafe impl Isa for $token<Xmm> {
            type Vector = Xmm;
            one_block_wide!();
        }

        // SAFETY: the token's features include AVX2.
        unsafe impl Isa for $token<Ymm> {
            type Vector = Ymm;
            type Narrow = $token<Xmm>;

            /// The wide token's features include all of the narrow one's.
            #[inline(always)]
            fn narrow(self) -> Self::Narrow {
                $token(PhantomData)
            }

            #[inline(always)]
            fn join(self, first: Xmm, second: Xmm) -> Ymm {
                // SAFETY: `self` proves AVX2.
                Ymm(unsafe { _mm256_set_m128i(second.0, first.0) })
            }

            #[inline(always)]
            fn first_block(self, vector: Ymm) -> Xmm {
                // SAFETY: `self` proves AVX2.
                Xmm(unsafe { _mm256_castsi256_si128(vector.0) })
            }

            #[inline(always)]
            fn fold_blocks(self, vector: Ymm) -> Xmm {
                // SAFETY: `self` proves AVX2.
                self.first_block(vector) ^ Xmm(unsafe { _mm256_extracti128_si256::<1>(vector.0) })
            }
        }
    };
}

narrow_and_wide!(WithoutAes);
narrow_and_wide!(WithAes);

impl AesInstructions for AesNi {
    #[inline(always)]
    fn aes_round<const DECRYPT: bool>(self, x: Xmm, key: Xmm) -> Xmm {
        // SAFETY: `self` proves AES-NI.
        Xmm(unsafe {
            if DECRYPT { _mm_aesdec_si128(x.0, key.0) } else { _mm_aesenc_si128(x.0, key.0) }
        })
    }

    #[inline(always)]
    fn aes_last_round<const DECRYPT: bool>(self, x: Xmm, key: Xmm) -> Xmm {
        // SAFETY: `self` proves AES-NI.
        Xmm(unsafe {
            if DECRYPT {
                _mm_aesdeclast_si128(x.0, key.0)
            } else {
                _mm_aesenclast_si128(x.0, key.0)
            }
        })
    }

    #[inline(always)]
    fn inverse_mix_columns(self, x: Xmm) -> Xmm {
        // SAFETY: `self` proves AES-NI.
        Xmm(unsafe { _mm_aesimc_si128(x.0) })
    }

    #[inline(always)]
    fn multiply_low(self, a: Xmm, b: Xmm) -> Xmm {
        // SAFETY: `self` proves PCLMULQDQ.
        Xmm(unsafe { _mm_clmulepi64_si128::<0x00>(a.0, b.0) })
    }

    #[inline(always)]
    fn multiply_high(self, a: Xmm, b: Xmm) -> Xmm {
        // SAFETY: `self` proves PCLMULQDQ.
        Xmm(unsafe { _mm_clmulepi64_si128::<0x11>(a.0, b.0) })
    }
}

impl AesInstructions for Vaes {
    #[inline(always)]
    fn aes_round<const DECRYPT: bool>(self, x: Ymm, key: Ymm) -> Ymm {
        // SAFETY: `self` proves VAES.
        Ymm(unsafe {
            if DECRYPT {
                _mm256_aesdec_epi128(x.0, key.0)
            } else {
                _mm256_aesenc_epi128(x.0, key.0)
            }
        })
    }

    #[inline(always)]
    fn aes_last_round<const DECRYPT: bool>(self, x: Ymm, key: Ymm) -> Ymm {
        // SAFETY: `self` proves VAES.
        Ymm(unsafe {
            if DECRYPT {
                _mm256_aesdeclast_epi128(x.0, key.0)
            } else {
                _mm256_aesenclast_epi128(x.0, key.0)
            }
        })
    }

    /// The instruction has no wide form. A last round undoes all of an inverse round but the mixing.
    #[inline(always)]
    fn inverse_mix_columns(self, x: Ymm) -> Ymm {
        self.aes_round::<true>(self.aes_last_round::<false>(x, self.zero()), self.zero())
    }

    #[inline(always)]
    fn multiply_low(self, a: Ymm, b: Ymm) -> Ymm {
        // SAFETY: `self` proves VPCLMULQDQ.
        Ymm(unsafe { _mm256_clmulepi64_epi128::<0x00>(a.0, b.0) })
    }

    #[inline(always)]
    fn multiply_high(self, a: Ymm, b: Ymm) -> Ymm {
        // SAFETY: `self` proves VPCLMULQDQ.
        Ymm(unsafe { _mm256_clmulepi64_epi128::<0x11>(a.0, b.0) })
    }
}
