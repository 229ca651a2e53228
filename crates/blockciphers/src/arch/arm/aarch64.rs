//! What is particular to 64-bit ARM.

use super::{Hardware, Shuffles, neon::Quad};
pub use crate::arch::arm64_features::has_aes;
use crate::arch::{Buffers, Kernel, Runs, WithoutAes};
pub use core::arch::aarch64 as intrinsics;
use core::arch::asm;
use intrinsics::*;

pub const REGISTERS: usize = 32;
pub const IN_FLIGHT: usize = 8;

/// This module is compiled only for targets that assume NEON.
#[inline]
pub fn has_neon() -> bool {
    true
}

impl<K: Kernel<Self>> Runs<K> for Hardware {
    #[inline(always)]
    fn run(self, kernel: K, input: &[u8], data: Buffers) {
        #[target_feature(enable = "aes")]
        #[inline(never)]
        unsafe fn entry(
            kernel: impl Kernel<Hardware>,
            input: &[u8],
            from: *const u8,
            to: *mut [u8],
        ) {
            // SAFETY: the only call is below.
            kernel.run(Hardware(()), input, unsafe { Buffers::from_parts(from, to) });
        }
        let (from, to) = data.into_parts();
        // SAFETY: `self` shows that the feature was detected.
        unsafe { entry(kernel, input, from, to) }
    }
}

impl<K: Kernel<WithoutAes<Quad>>> Runs<K> for Shuffles {
    #[inline(never)]
    fn run(self, kernel: K, input: &[u8], data: Buffers) {
        kernel.run(self.isa(), input, data);
    }
}

#[inline(always)]
pub fn permute(table: uint8x16_t, indices: uint8x16_t) -> uint8x16_t {
    // SAFETY: the target assumes NEON.
    unsafe { vqtbl1q_u8(table, indices) }
}

pub use permute as permute_half;

// With 32 registers and whole-vector look-ups, the compiler does well for knowing a constant.
pub use core::convert::identity as opaque;

/// In the smallest builds the compiler replaces a run of rounds by a call. It does not do that to assembly.
#[inline]
#[target_feature(enable = "aes")]
pub fn round<const DECRYPT: bool>(mut x: uint8x16_t, key: uint8x16_t) -> uint8x16_t {
    if !cfg!(for_size) {
        return if DECRYPT {
            vaesimcq_u8(vaesdq_u8(x, key))
        } else {
            vaesmcq_u8(vaeseq_u8(x, key))
        };
    }
    // SAFETY: the feature is enabled, and the instructions touch only their operands.
    unsafe {
        match DECRYPT {
            true => asm!(
                "aesd {0:v}.16b, {1:v}.16b", "aesimc {0:v}.16b, {0:v}.16b", inout(vreg) x, in(vreg) key,
                options(pure, nomem, nostack, preserves_flags),
            ),
            false => asm!(
                "aese {0:v}.16b, {1:v}.16b", "aesmc {0:v}.16b, {0:v}.16b", inout(vreg) x, in(vreg) key,
                options(pure, nomem, nostack, preserves_flags),
            ),
        }
    }
    x
}

#[inline(always)]
pub fn select(kept: uint8x16_t, taken: uint8x16_t, mask: uint8x16_t) -> uint8x16_t {
    // SAFETY: the target assumes NEON.
    unsafe { vbslq_u8(mask, taken, kept) }
}

/// Given the intrinsic, the compiler moves an operand through an integer register, or extracts its high half.
#[inline]
#[target_feature(enable = "aes")]
pub fn multiply<const HALF: usize>(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
    let product;
    // SAFETY: the feature is enabled, and the instructions touch only their operands.
    unsafe {
        match HALF {
            0 => asm!(
                "pmull {:v}.1q, {:v}.1d, {:v}.1d", lateout(vreg) product, in(vreg) a, in(vreg) b,
                options(pure, nomem, nostack, preserves_flags),
            ),
            _ => asm!(
                "pmull2 {:v}.1q, {:v}.2d, {:v}.2d", lateout(vreg) product, in(vreg) a, in(vreg) b,
                options(pure, nomem, nostack, preserves_flags),
            ),
        }
    }
    product
}

#[inline(always)]
pub fn ordered(mut value: uint8x16_t) -> uint8x16_t {
    // SAFETY: there is no instruction.
    unsafe { asm!("/* {:v} */", inout(vreg) value, options(nostack, preserves_flags)) };
    value
}

/// Given the intrinsics, the compiler copies a register and then moves a lane.
#[inline(always)]
pub fn transpose_64(a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] {
    let (low, high);
    // SAFETY: the target assumes NEON, and the instructions touch only their operands.
    unsafe {
        asm!(
            "zip1 {0:v}.2d, {2:v}.2d, {3:v}.2d", "zip2 {1:v}.2d, {2:v}.2d, {3:v}.2d",
            out(vreg) low, lateout(vreg) high, in(vreg) a, in(vreg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    [low, high]
}
