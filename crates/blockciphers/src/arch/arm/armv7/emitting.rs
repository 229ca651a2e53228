//! What NEON code needs from this width, while it is being compiled to assembly.

use super::super::{Hardware, Shuffles, neon::Quad};
use crate::arch::WithoutAes;
pub use core::arch::arm as intrinsics;
use core::arch::asm;
use intrinsics::*;

pub const REGISTERS: usize = 16;
/// No instruction takes an operand from memory, so keys need registers too.
pub const IN_FLIGHT: usize = 4;

#[inline(always)]
pub fn ordered(mut value: uint8x16_t) -> uint8x16_t {
    // SAFETY: there is no instruction.
    unsafe { asm!("@ {}", inout(qreg) value, options(nostack, preserves_flags)) };
    value
}

impl Hardware {
    /// # Safety
    /// The CPU must have the instructions.
    pub unsafe fn assumed() -> Self {
        Self(())
    }
}

impl Shuffles {
    /// # Safety
    /// The CPU must have NEON.
    pub unsafe fn assumed() -> WithoutAes<Quad> {
        Self(()).isa()
    }
}

#[inline(always)]
pub fn permute(table: uint8x16_t, indices: uint8x16_t) -> uint8x16_t {
    // SAFETY: this build assumes NEON.
    unsafe {
        let table = uint8x8x2_t(vget_low_u8(table), vget_high_u8(table));
        vcombine_u8(vtbl2_u8(table, vget_low_u8(indices)), vtbl2_u8(table, vget_high_u8(indices)))
    }
}

/// The upper half of the result is whatever its register held.
#[inline(always)]
pub fn permute_half(table: uint8x16_t, indices: uint8x16_t) -> uint8x16_t {
    let result;
    // SAFETY: this build assumes NEON, and the instruction touches only its operands.
    unsafe {
        asm!(
            "vtbl.8\t{0:e}, {{{1:e}, {1:f}}}, {2:e}",
            lateout(qreg) result, in(qreg) table, in(qreg) indices,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    result
}

/// Hides a constant. Given one, the compiler turns a look-up or a selection into moves of single
/// lanes, which are slow, and which may not feed `aese` on a Cortex-A57 or A72 (erratum 1742098).
#[inline(always)]
pub fn opaque(mut value: uint8x16_t) -> uint8x16_t {
    // SAFETY: there is no instruction.
    unsafe { asm!("@ {}", inout(qreg) value, options(pure, nomem, nostack, preserves_flags)) };
    value
}

/// Gives a function the one instruction that it is named for, which stays where it is written.
macro_rules! in_order {
    ($($name:ident: $instruction:literal,)*) => {$(
        #[inline(always)]
        pub fn $name(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
            let result;
            // SAFETY: this build assumes NEON, and the instruction touches only its operands.
            unsafe {
                asm!(
                    concat!($instruction, "\t{}, {}, {}"), lateout(qreg) result, in(qreg) a, in(qreg) b,
                    options(nomem, nostack, preserves_flags),
                );
            }
            result
        }
    )*};
}

in_order! {
    xor_in_order: "veor",
    and_in_order: "vand",
}

/// Cores fuse the pair only on one register, and the compiler would swap the state with the key.
#[inline]
#[target_feature(enable = "aes")]
pub fn round<const DECRYPT: bool>(mut x: uint8x16_t, key: uint8x16_t) -> uint8x16_t {
    // SAFETY: this build assumes the instructions, which touch only their operands.
    unsafe {
        match DECRYPT {
            true => asm!(
                "aesd.8\t{0}, {1}\n\taesimc.8\t{0}, {0}", inout(qreg) x, in(qreg) key,
                options(pure, nomem, nostack, preserves_flags),
            ),
            false => asm!(
                "aese.8\t{0}, {1}\n\taesmc.8\t{0}, {0}", inout(qreg) x, in(qreg) key,
                options(pure, nomem, nostack, preserves_flags),
            ),
        }
    }
    x
}

/// Given the intrinsic, the compiler copies the mask for each use, or makes three instructions of it.
#[inline(always)]
pub fn select(mut kept: uint8x16_t, taken: uint8x16_t, mask: uint8x16_t) -> uint8x16_t {
    // SAFETY: this build assumes NEON, and the instruction touches only its operands.
    unsafe {
        asm!(
            "vbit\t{}, {}, {}", inout(qreg) kept, in(qreg) taken, in(qreg) mask,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    kept
}

#[inline]
#[target_feature(enable = "aes")]
pub fn multiply<const HALF: usize>(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
    let product;
    // SAFETY: this build assumes PMULL, which has no intrinsic here. It touches only its operands.
    unsafe {
        let (a, b) = if HALF == 0 {
            (vget_low_u8(a), vget_low_u8(b))
        } else {
            (vget_high_u8(a), vget_high_u8(b))
        };
        asm!(
            "vmull.p64\t{}, {}, {}", lateout(qreg) product, in(dreg) a, in(dreg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
}

/// The compiler takes four instructions for it.
#[inline(always)]
pub fn transpose_64(mut a: uint8x16_t, mut b: uint8x16_t) -> [uint8x16_t; 2] {
    // SAFETY: this build assumes NEON, and the instruction touches only its operands.
    unsafe {
        asm!("vswp\t{0:f}, {1:e}", inout(qreg) a, inout(qreg) b, options(pure, nomem, nostack, preserves_flags));
    }
    [a, b]
}
