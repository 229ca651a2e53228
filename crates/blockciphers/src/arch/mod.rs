//! Instruction sets and CPU detection. The crate's `unsafe` code is written here, but for `unroll::from_fn`
//! and `bytes::After`. `armv7` expands a macro of ours that has some.
//!
//! Soundness rests on one rule. A token such as `Avx2` comes only from detection, and a vector only
//! from a token or another vector. Holding either proves that the CPU has its instructions.
//!
//! Each target's module defines `Hardware` and `Shuffles`, its instruction sets with and without
//! AES instructions. It also defines two that only some kernels ask for: `ByteMultiplier` and
//! `Vaes512`. `target.rs` stands in where there are none.
#![allow(unsafe_code)]

#[cfg(all(target_arch = "aarch64", not(miri)))]
#[allow(dead_code, reason = "a target without NEON asks only about DIT")]
mod arm64_features;
mod buffers;
mod hints;
mod memory;
mod placing;
mod timing;
mod traces;
mod vector;

#[cfg_attr(vectors = "x86", path = "x86/mod.rs")]
#[cfg_attr(any(vectors = "aarch64", vectors = "armv7"), path = "arm/mod.rs")]
#[cfg_attr(vectors = "wasm", path = "wasm.rs")]
#[macro_use]
mod target;

pub use buffers::{Buffers, xor};
pub use hints::{prefetch, reloaded, whole_block, xor_16};
pub use memory::{Erased, RoundKeys, Scratch, declassify};
pub use placing::{Padded, in_place};
pub use target::*;
pub use timing::DataIndependentTiming;
pub use traces::{clear_registers, erase_traces};
pub use vector::*;

use crate::backend::Backend;

/// Whether the kernels are arranged for cores that run instructions in order, as those of cheap phones do.
pub const TUNED_FOR_IN_ORDER: bool = cfg!(vectors = "aarch64");

/// Work that needs the instruction set `I`. The value holds whatever the arguments do not.
///
/// `run` and everything under it must be `#[inline(always)]`, closures included: only code that is
/// inlined into the entry point is compiled for `I`. An `unoptimised` build calls each instruction as a
/// function anyway, and never reuses a stack slot, so there the largest steps stay out of line.
#[allow(dead_code, reason = "on some targets no instruction set calls it")]
pub trait Kernel<I> {
    /// Whether it has a use for [`Isa::affine_sbox`]. If not, it is not compiled again for a CPU that adds only that.
    const USES_AFFINE_SBOX: bool = false;

    /// It is not compiled for vectors of more bytes than this. One that works a block at a time gains nothing from
    /// them, though x86's 32-byte sets bring shorter code with them.
    const WIDEST: usize = 64;

    /// Whether this call has enough work to gain by 512-bit vectors. Otherwise it runs on 256.
    #[inline(always)]
    fn fills_widest(_input_len: usize, data_len: usize) -> bool {
        data_len >= 256
    }

    fn run(self, isa: I, input: &[u8], data: Buffers);
}

/// An entry point into `K`, compiled for the instruction set that `self` stands for.
pub trait Runs<K> {
    fn run(self, kernel: K, input: &[u8], data: Buffers);
}

/// A vector instruction set that this CPU has.
#[derive(Clone, Copy)]
pub enum Unit {
    Hardware(Hardware),
    Shuffles(Shuffles),
}

impl Unit {
    #[inline]
    pub fn fastest() -> Option<Self> {
        (Hardware::fastest().map(Self::Hardware))
            .or_else(|| Shuffles::fastest().map(Self::Shuffles))
    }

    #[inline]
    pub fn detect(backend: Backend) -> Option<Self> {
        (Hardware::detect(backend).map(Self::Hardware))
            .or_else(|| Shuffles::detect(backend).map(Self::Shuffles))
    }

    #[inline]
    pub fn backend(self) -> Backend {
        match self {
            Self::Hardware(hardware) => hardware.backend(),
            Self::Shuffles(shuffles) => shuffles.backend(),
        }
    }

    /// The instruction set for work that has no use for AES instructions.
    #[inline]
    pub fn shuffles(self) -> Option<Shuffles> {
        match self {
            Self::Hardware(_) => Shuffles::fastest(),
            Self::Shuffles(shuffles) => Some(shuffles),
        }
    }
}

impl Backend {
    /// The backends that this CPU runs. A shape outside the catalogue has no use for those with AES
    /// instructions.
    pub fn available() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().filter(|backend| backend.is_available())
    }

    /// Whether this CPU runs the backend.
    pub fn is_available(self) -> bool {
        matches!(self, Self::Auto | Self::Reference | Self::Table | Self::Bitsliced)
            || Unit::detect(self).is_some()
    }
}

impl<K> Runs<K> for Unit
where
    Hardware: Runs<K>,
    Shuffles: Runs<K>,
{
    #[inline(always)]
    fn run(self, kernel: K, input: &[u8], data: Buffers) {
        match self {
            Self::Hardware(hardware) => hardware.run(kernel, input, data),
            Self::Shuffles(shuffles) => shuffles.run(kernel, input, data),
        }
    }
}
