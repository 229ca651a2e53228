//! x86 and x86-64: detection and entry points.

#[path = "../absent.rs"]
mod absent;
#[macro_use]
mod operations;
#[cfg(blockciphers_emulate_avx512)]
mod emulated;
mod tokens;
mod xmm;
mod ymm;
#[cfg(avx512)]
mod zmm;

#[cfg(target_arch = "x86")]
use core::arch::x86 as intrinsics;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64 as intrinsics;

pub use absent::Absent as ByteMultiplier;
#[cfg(not(avx512))]
pub use absent::Absent as Vaes512;
#[cfg(avx512)]
pub use tokens::Vaes512;
pub use tokens::{Hardware, Shuffles};

use super::{Buffers, Kernel, Runs};
use crate::backend::Backend;
use tokens::{AesNi, Avx2, Gfni, Ssse3, Vaes};

impl Hardware {
    pub const ADDS_KEY_FIRST: bool = false;

    #[inline]
    pub fn fastest() -> Option<Self> {
        // Ice Lake and Tiger Lake slow their clocks for 512-bit work, and the rest of the program with it.
        // The CPUs that do not, from Sapphire Rapids and Zen 4 on, are those with this later extension.
        cpufeatures::new!(keeps_its_clock, "avx512bf16");
        let is_wanted = cfg!(blockciphers_emulate_avx512) || cfg!(avx512) && keeps_its_clock::get();
        (if is_wanted { Self::detect(Backend::Vaes512) } else { None })
            .or_else(|| Self::detect(Backend::Gfni))
            .or_else(|| Self::detect(Backend::Vaes))
            .or_else(|| Self::detect(Backend::AesNi))
    }

    #[inline]
    pub fn detect(backend: Backend) -> Option<Self> {
        match backend {
            Backend::AesNi => AesNi::detect().map(Self::AesNi),
            Backend::Vaes => Vaes::detect().map(Self::Vaes),
            Backend::Gfni => Gfni::detect().map(Self::Gfni),
            #[cfg(avx512)]
            Backend::Vaes512 => Vaes512::detect().map(Self::Vaes512),
            _ => None,
        }
    }

    #[inline]
    pub fn backend(self) -> Backend {
        match self {
            Self::AesNi(_) => Backend::AesNi,
            Self::Vaes(_) => Backend::Vaes,
            Self::Gfni(_) => Backend::Gfni,
            #[cfg(avx512)]
            Self::Vaes512(_) => Backend::Vaes512,
        }
    }

    #[inline]
    pub fn vaes512(self) -> Option<Vaes512> {
        match self {
            #[cfg(avx512)]
            Self::Vaes512(isa) => Some(isa),
            _ => None,
        }
    }
}

impl Shuffles {
    #[inline]
    pub fn fastest() -> Option<Self> {
        Self::detect(Backend::Avx2).or_else(|| Self::detect(Backend::Ssse3))
    }

    #[inline]
    pub fn detect(backend: Backend) -> Option<Self> {
        match backend {
            Backend::Ssse3 => Ssse3::detect().map(Self::Ssse3),
            Backend::Avx2 => Avx2::detect().map(Self::Avx2),
            _ => None,
        }
    }

    #[inline]
    pub fn backend(self) -> Backend {
        match self {
            Self::Ssse3(_) => Backend::Ssse3,
            Self::Avx2(_) => Backend::Avx2,
        }
    }

    /// The bytes in a vector.
    #[inline]
    pub fn vector_len(self) -> usize {
        match self {
            Self::Ssse3(_) => 16,
            Self::Avx2(_) => 32,
        }
    }

    #[inline]
    pub fn byte_multiplier(self) -> Option<ByteMultiplier> {
        None
    }
}

impl<K: Kernel<AesNi> + Kernel<Vaes> + Kernel<Gfni> + OnWidest> Runs<K> for Hardware {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn run(self, kernel: K, input: &[u8], data: Buffers) {
        if const { <K as Kernel<AesNi>>::WIDEST == 16 } {
            return self.narrowest().enter(kernel, input, data);
        }
        // With one arm for both 256-bit sets, this is two comparisons and not a jump through a table.
        let vaes = match self {
            #[cfg(avx512)]
            Self::Vaes512(isa)
                if const { <K as Kernel<AesNi>>::WIDEST == 64 }
                    && <K as Kernel<Vaes512>>::fills_widest(input.len(), data.len()) =>
            {
                return isa.enter(kernel, input, data);
            }
            #[cfg(avx512)]
            Self::Vaes512(isa) => return isa.narrower().enter(kernel, input, data),
            Self::AesNi(isa) => return isa.enter(kernel, input, data),
            Self::Vaes(isa) => isa,
            Self::Gfni(isa) if const { <K as Kernel<Gfni>>::USES_AFFINE_SBOX } => {
                return isa.enter(kernel, input, data);
            }
            Self::Gfni(isa) => isa.without_gfni(),
        };
        vaes.enter(kernel, input, data);
    }
}

#[cfg(not(avx512))]
use Sized as OnWidest;

#[cfg(avx512)]
pub trait OnWidest: Kernel<Vaes512> {}
#[cfg(avx512)]
impl<K: Kernel<Vaes512>> OnWidest for K {}

impl<K: Kernel<Ssse3> + Kernel<Avx2>> Runs<K> for Shuffles {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn run(self, kernel: K, input: &[u8], data: Buffers) {
        match self {
            Self::Avx2(isa) if const { <K as Kernel<Avx2>>::WIDEST > 16 } => {
                isa.enter(kernel, input, data)
            }
            _ => self.narrowest().enter(kernel, input, data),
        }
    }
}

#[cfg(avx512)]
impl<K: OnWidest> Runs<K> for Vaes512 {
    #[inline(always)]
    fn run(self, kernel: K, input: &[u8], data: Buffers) {
        self.enter(kernel, input, data);
    }
}
