//! What is particular to 64-bit ARM.

use super::{Hardware, Shuffles, neon::Quad};
use crate::arch::{Buffers, Kernel, Runs, WithoutAes};
pub use core::arch::aarch64 as intrinsics;
use intrinsics::*;

pub const IN_FLIGHT: usize = 8;

/// This module is compiled only for targets that assume NEON.
#[inline]
pub fn has_neon() -> bool {
    true
}

/// Covers PMULL too. False where `cpufeatures` cannot ask the system.
#[inline]
pub fn has_aes() -> bool {
    cpufeatures::new!(features, "aes");
    features::get()
}

impl<K: Kernel<Self>> Runs<K> for Hardware {
    #[inline(always)]
    fn run(self, kernel: K, input: &[u8], data: Buffers) {
        #[target_feature(enable = "aes")]
        #[inline(never)]
        fn entry<K: Kernel<Hardware>>(isa: Hardware, kernel: K, input: &[u8], data: Buffers) {
            kernel.run(isa, input, data);
        }
        // SAFETY: `self` shows that the feature was detected.
        unsafe { entry(self, kernel, input, data) }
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

// With 32 registers and whole-vector look-ups, the compiler needs no steering.
pub use core::convert::identity as opaque;

#[inline]
#[target_feature(enable = "aes")]
pub fn round<const DECRYPT: bool>(x: uint8x16_t, key: uint8x16_t) -> uint8x16_t {
    if DECRYPT { vaesimcq_u8(vaesdq_u8(x, key)) } else { vaesmcq_u8(vaeseq_u8(x, key)) }
}

#[inline(always)]
pub fn select(kept: uint8x16_t, taken: uint8x16_t, mask: uint8x16_t) -> uint8x16_t {
    // SAFETY: the target assumes NEON.
    unsafe { vbslq_u8(mask, taken, kept) }
}

#[inline]
#[target_feature(enable = "aes")]
pub fn multiply(a: uint8x8_t, b: uint8x8_t) -> uint8x16_t {
    let (a, b) = (vreinterpret_p64_u8(a), vreinterpret_p64_u8(b));
    vreinterpretq_u8_p128(vmull_p64(vget_lane_p64::<0>(a), vget_lane_p64::<0>(b)))
}
