//! x86 and x86-64: detection and entry points.

#[path = "../absent.rs"]
mod absent;
mod tokens;
mod xmm;
mod ymm;
mod zmm;

#[cfg(target_arch = "x86")]
use core::arch::x86 as intrinsics;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64 as intrinsics;

pub use absent::Absent as ByteMultiplier;
pub use tokens::Avx512 as Widest;

use super::{Buffers, Kernel, Runs};
use crate::backend::Backend;
use tokens::{AesNi, Avx2, Ssse3, Vaes};

/// The instruction sets with AES instructions.
///
/// The tag is a word because the optimiser reads it as one, which stalls if a byte was just stored.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Hardware {
    AesNi(AesNi),
    Vaes(Vaes),
}

/// The instruction sets without them.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Shuffles {
    Ssse3(Ssse3),
    Avx2(Avx2),
}

impl Hardware {
    pub const ADDS_KEY_FIRST: bool = false;

    #[inline]
    pub fn fastest() -> Option<Self> {
        Self::detect(Backend::Vaes).or_else(|| Self::detect(Backend::AesNi))
    }

    #[inline]
    pub fn detect(backend: Backend) -> Option<Self> {
        match backend {
            Backend::AesNi => AesNi::detect().map(Self::AesNi),
            Backend::Vaes => Vaes::detect().map(Self::Vaes),
            _ => None,
        }
    }

    #[inline]
    pub fn backend(self) -> Backend {
        match self {
            Self::AesNi(_) => Backend::AesNi,
            Self::Vaes(_) => Backend::Vaes,
        }
    }

    /// CPUs from before VAES slow their clocks for 512-bit work.
    #[inline]
    pub fn widest(self) -> Option<Widest> {
        Widest::detect().filter(|_| matches!(self, Self::Vaes(_)))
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

impl<K: Kernel<AesNi> + Kernel<Vaes>> Runs<K> for Hardware {
    #[inline(always)]
    fn run(self, kernel: K, input: &[u8], data: Buffers) {
        match self {
            Self::AesNi(isa) => isa.enter(kernel, input, data),
            Self::Vaes(isa) => isa.enter(kernel, input, data),
        }
    }
}

impl<K: Kernel<Ssse3> + Kernel<Avx2>> Runs<K> for Shuffles {
    #[inline(always)]
    fn run(self, kernel: K, input: &[u8], data: Buffers) {
        match self {
            Self::Ssse3(isa) => isa.enter(kernel, input, data),
            Self::Avx2(isa) => isa.enter(kernel, input, data),
        }
    }
}

impl<K: Kernel<Self>> Runs<K> for Widest {
    #[inline(always)]
    fn run(self, kernel: K, input: &[u8], data: Buffers) {
        self.enter(kernel, input, data);
    }
}
