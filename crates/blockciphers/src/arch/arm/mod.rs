//! aarch64 and 32-bit ARM: detection and entry points.
//!
//! NEON intrinsics are unstable on 32-bit ARM. There `cargo xtask armv7` compiles the same kernels
//! under `blockciphers_emit_armv7`, and ordinary builds include the assembly that came out.

#[cfg(target_arch = "aarch64")]
mod aarch64;
#[path = "../absent.rs"]
mod absent;
#[cfg(target_arch = "arm")]
#[macro_use]
mod armv7;
#[cfg(any(target_arch = "aarch64", blockciphers_emit_armv7))]
mod neon;

#[cfg(target_arch = "aarch64")]
use aarch64 as width;
#[cfg(target_arch = "arm")]
use armv7 as width;

use crate::backend::Backend;

/// Proof of NEON with the AES and 64-bit polynomial multiply instructions.
#[derive(Clone, Copy)]
pub struct Hardware(());

/// Proof of NEON.
#[derive(Clone, Copy)]
pub struct Shuffles(());

/// NEON multiplies bytes without carries.
pub type ByteMultiplier = Shuffles;
pub type Vaes512 = absent::Absent;

impl Hardware {
    pub const ADDS_KEY_FIRST: bool = true;

    #[inline]
    pub fn fastest() -> Option<Self> {
        width::has_aes().then_some(Self(()))
    }

    #[inline]
    pub fn detect(backend: Backend) -> Option<Self> {
        Self::fastest().filter(|_| backend == Backend::Armv8)
    }

    #[inline]
    pub fn backend(self) -> Backend {
        Backend::Armv8
    }

    #[inline]
    pub fn vaes512(self) -> Option<Vaes512> {
        None
    }
}

impl Shuffles {
    #[inline]
    pub fn fastest() -> Option<Self> {
        width::has_neon().then_some(Self(()))
    }

    #[inline]
    pub fn detect(backend: Backend) -> Option<Self> {
        Self::fastest().filter(|_| backend == Backend::Neon)
    }

    #[inline]
    pub fn backend(self) -> Backend {
        Backend::Neon
    }

    /// The bytes in a vector.
    #[inline]
    pub fn vector_len(self) -> usize {
        16
    }

    #[inline]
    pub fn byte_multiplier(self) -> Option<ByteMultiplier> {
        Some(self)
    }
}
