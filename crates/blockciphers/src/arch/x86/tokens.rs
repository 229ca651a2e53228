//! One proof for each x86 instruction set.

use super::{
    operations::{WithAes, WithGfni},
    xmm::Xmm,
    ymm::Ymm,
};
use crate::arch::{Buffers, Isa, Kernel, Vector, WithoutAes};
use core::marker::PhantomData;

pub type Ssse3 = WithoutAes<Xmm>;
pub type Avx2 = WithoutAes<Ymm>;
pub type AesNi = WithAes<Xmm, Xmm, false>;
pub type Vaes = WithAes<Ymm, Ymm, false>;
pub type Gfni = WithAes<Ymm, Ymm, true>;
#[cfg(avx512)]
pub type Vaes512 = WithAes<super::zmm::Zmm, super::zmm::Zmm, true>;

/// The instruction sets with AES instructions.
///
/// With a tag of one byte, the optimiser would read two at once, which stalls if they were just stored.
#[derive(Clone, Copy)]
#[repr(u16)]
pub enum Hardware {
    AesNi(AesNi),
    Vaes(Vaes),
    Gfni(Gfni),
    #[cfg(avx512)]
    Vaes512(Vaes512),
}

/// The instruction sets without them.
#[derive(Clone, Copy)]
#[repr(u16)]
pub enum Shuffles {
    Ssse3(Ssse3),
    Avx2(Avx2),
}

/// Gives a token one list of features, so that what is enabled is what was detected. Each gets a module of its own,
/// because the compiler splits its work by modules.
macro_rules! token {
    ($name:ident in $module:ident: $($feature:tt),+) => {
        mod $module {
            use super::*;

            $(#[target_feature(enable = $feature)])+
            #[inline(never)]
            pub unsafe fn entry<K: Kernel<$name>>(isa: $name, kernel: K, input: &[u8], from: *const u8, to: *mut [u8]) {
                // SAFETY: `enter` is the only caller.
                kernel.run(isa, input, unsafe { Buffers::from_parts(from, to) });
            }
        }

        impl $name {
            #[inline]
            pub fn detect() -> Option<Self> {
                cpufeatures::new!(features, $($feature),+);
                features::get().then_some(Self(PhantomData))
            }

            #[inline(always)]
            pub fn enter<K: Kernel<Self>>(self, kernel: K, input: &[u8], data: Buffers) {
                let (from, to) = data.into_parts();
                // SAFETY: `self` shows that these same features were detected.
                unsafe { $module::entry(self, kernel, input, from, to) }
            }
        }
    };
}

token!(Ssse3 in ssse3: "ssse3");
token!(Avx2 in avx2: "ssse3", "avx2");
token!(AesNi in aesni: "ssse3", "sse4.1", "aes", "pclmulqdq");
token!(Vaes in vaes: "ssse3", "sse4.1", "aes", "pclmulqdq", "avx2", "vaes", "vpclmulqdq");
token!(Gfni in gfni: "ssse3", "sse4.1", "aes", "pclmulqdq", "avx2", "vaes", "vpclmulqdq", "gfni");
#[cfg(all(avx512, not(blockciphers_emulate_avx512)))]
token!(Vaes512 in vaes512: "ssse3", "sse4.1", "aes", "pclmulqdq", "avx2", "vaes", "vpclmulqdq", "gfni",
    "bmi2", "fma", "f16c", "avx512f", "avx512bw", "avx512vl", "avx512vbmi");
#[cfg(blockciphers_emulate_avx512)]
token!(Vaes512 in vaes512: "ssse3", "sse4.1", "aes", "pclmulqdq");

// Each list of features above includes the narrowest one of its kind.

impl Hardware {
    #[inline(always)]
    pub(super) fn narrowest(self) -> AesNi {
        WithAes(PhantomData)
    }
}

impl Shuffles {
    #[inline(always)]
    pub(super) fn narrowest(self) -> Ssse3 {
        WithoutAes(PhantomData)
    }
}

impl Gfni {
    #[inline(always)]
    pub fn without_gfni(self) -> Vaes {
        WithAes(PhantomData)
    }
}

/// What runs the calls that are too short for 512-bit vectors.
#[cfg(all(avx512, not(blockciphers_emulate_avx512)))]
pub type BelowVaes512 = Vaes;
#[cfg(blockciphers_emulate_avx512)]
pub type BelowVaes512 = AesNi;

#[cfg(avx512)]
impl Vaes512 {
    #[inline(always)]
    pub fn narrower(self) -> BelowVaes512 {
        WithAes(PhantomData)
    }
}

/// 32-bit code has eight registers, 64-bit code sixteen, and AVX-512 thirty-two.
const fn in_flight<Widest: Vector>() -> usize {
    match (cfg!(target_arch = "x86"), Widest::LEN) {
        (true, _) => 4,
        (_, 64) => 16,
        _ => 8,
    }
}

// SAFETY: each token's features include those of its vector, and of every narrower one.
unsafe impl<V: Vector<Block = Xmm>> Isa for WithoutAes<V> {
    type Vector = V;
    type Narrow = Ssse3;
    const IN_FLIGHT: usize = in_flight::<V>();

    #[inline(always)]
    fn narrow(self) -> Ssse3 {
        WithoutAes(PhantomData)
    }
}

// SAFETY: as above.
unsafe impl<V: Vector<Block = Xmm> + WithGfni, Widest: Vector, const GFNI: bool> Isa
    for WithAes<V, Widest, GFNI>
{
    type Vector = V;
    type Narrow = WithAes<Xmm, Widest, GFNI>;
    const IN_FLIGHT: usize = in_flight::<Widest>();
    const REGISTERS_TO_FILL: usize = if Widest::LEN == 64 { 32 } else { 0 };
    const HAS_TERNARY_LOGIC: bool = Widest::LEN == 64;
    const HAS_AFFINE_SBOX: bool = GFNI;

    #[inline(always)]
    fn affine_sbox<const CONSTANT: i32>(self, x: V, before: u64, after: u64) -> V {
        assert!(GFNI);
        // SAFETY: a token with that parameter proves GFNI.
        unsafe { x.affine_sbox::<CONSTANT>(before, after) }
    }

    #[inline(always)]
    fn narrow(self) -> Self::Narrow {
        WithAes(PhantomData)
    }
}
