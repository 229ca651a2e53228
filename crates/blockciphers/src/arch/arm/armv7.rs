//! What is particular to 32-bit ARM: detection, and the list of kernels that are kept as assembly.

use super::{Hardware, Shuffles};
use crate::arch::Runs;
use crate::ciphers::aes::AesShape;
#[cfg(feature = "research")]
use crate::ciphers::research::{Aes512Shape, Bmc128Shape, Bmc192Shape, Bmc256Shape};
#[cfg(any(feature = "rijndael", feature = "research"))]
use crate::ciphers::rijndael::{Rijndael192Shape, Rijndael256Shape};
use crate::kernels::fused::{self, CBC, CFB, OFB};
use crate::kernels::hash::{clmul, nh};
#[cfg(feature = "seed")]
use crate::kernels::seed::vector as seed;
use crate::kernels::vector::{Blocks, CbcEncrypt, ExpandKey, Sliced};
use crate::kernels::{DECRYPT, ENCRYPT, chacha};

/// Whether all of `bits` are set in one entry of the kernel's auxiliary vector.
#[cfg(not(target_os = "ios"))]
fn has(entry: core::ffi::c_ulong, bits: core::ffi::c_ulong) -> bool {
    // SAFETY: this is its signature in every C library, and any argument is allowed.
    unsafe extern "C" {
        safe fn getauxval(entry: core::ffi::c_ulong) -> core::ffi::c_ulong;
    }
    getauxval(entry) & bits == bits
}

/// Bit 12 of `AT_HWCAP`.
#[cfg(not(target_os = "ios"))]
pub fn has_neon() -> bool {
    has(16, 1 << 12)
}

/// AES and PMULL are bits 0 and 1 of `AT_HWCAP2`.
#[cfg(not(target_os = "ios"))]
pub fn has_aes() -> bool {
    has_neon() && has(26, 0b11)
}

/// Every ARMv7 iOS device has NEON.
#[cfg(target_os = "ios")]
pub fn has_neon() -> bool {
    true
}

/// iOS has no way to tell 32-bit code about the AES instructions.
#[cfg(target_os = "ios")]
pub fn has_aes() -> bool {
    false
}

/// Implements [`Runs`] with the function in `armv7/$token/$name.s`.
///
/// A kernel crosses the call by pointer, so it must be `repr(C)` with no slices in it.
macro_rules! assembled {
    ($token:ident in $folder:tt: $($(#[$condition:meta])? $name:literal = $kernel:ty;)*) => {$(
        $(#[$condition])?
        impl<'a> Runs<$kernel> for $token {
            #[inline(always)]
            #[allow(clippy::extra_unused_lifetimes, reason = "only some kernels borrow")]
            fn run(self, mut kernel: $kernel, input: &[u8], data: &mut [u8]) {
                entry!($token, $folder, $name, $kernel);
                // SAFETY: `self` proves the instructions that the function uses. It was compiled from
                // `Kernel::run`, which is safe with a kernel and two slices that are all live.
                unsafe {
                    entry(&raw mut kernel, input.as_ptr(), input.len(), data.as_mut_ptr(), data.len())
                }
            }
        }
    )*};
}

#[cfg(not(blockciphers_emit_armv7))]
macro_rules! entry {
    ($token:ident, $folder:tt, $name:literal, $kernel:ty) => {
        #[unsafe(naked)]
        unsafe extern "C" fn entry<'a>(
            _: *mut $kernel,
            _: *const u8,
            _: usize,
            _: *mut u8,
            _: usize,
        ) {
            core::arch::naked_asm!(
                // The kernels are ARM code, and this reaches it from Thumb targets too.
                "adr r12, 1f\nbx r12\n.p2align 2\n.arm\n1:",
                prologue!($folder),
                include_str!(concat!("armv7/", $folder, "/", $name, ".s")),
                epilogue!($folder),
                options(raw)
            )
        }
    };
}

#[cfg(not(target_os = "ios"))]
macro_rules! prologue {
    ("neon") => {
        ".arch armv7-a\n.fpu neon"
    };
    ("armv8") => {
        ".arch armv8-a\n.fpu crypto-neon-fp-armv8"
    };
}

/// The directives outlast the function, so this puts back the baseline of the ARMv7 targets.
#[cfg(not(target_os = "ios"))]
macro_rules! epilogue {
    ($folder:tt) => {
        ".arch armv7-a\n.fpu vfpv3-d16"
    };
}

/// Mach-O rejects those directives. It has NEON already and cannot have AES, which is never detected.
/// Its stack is aligned to only four bytes, so the kernel is called from a frame that aligns it,
/// with the fifth argument copied down.
#[cfg(target_os = "ios")]
macro_rules! prologue {
    ("neon") => {
        "push {r7, lr}\nmov r7, sp\nldr r12, [sp, #8]\nsub sp, sp, #4\nbic sp, sp, #15\nstr r12, [sp]\n\
         adr lr, 9999f\nb 0f\n9999: mov sp, r7\npop {r7, pc}\n0:"
    };
    ("armv8") => { "udf #0\n.if 0" };
}

#[cfg(target_os = "ios")]
macro_rules! epilogue {
    ("neon") => {
        ""
    };
    ("armv8") => {
        ".endif"
    };
}

#[cfg(blockciphers_emit_armv7)]
macro_rules! entry {
    ($token:ident, $folder:tt, $name:literal, $kernel:ty) => {
        #[unsafe(export_name = concat!("kernel.", $folder, ".", $name))]
        unsafe extern "C" fn entry<'a>(
            kernel: *mut $kernel,
            input: *const u8,
            input_len: usize,
            data: *mut u8,
            data_len: usize,
        ) {
            use core::slice::{from_raw_parts, from_raw_parts_mut};
            // SAFETY: `assembled!` passes a kernel that it does not use again, and two slices.
            let (kernel, input, data) = unsafe {
                (
                    kernel.read(),
                    from_raw_parts(input, input_len),
                    from_raw_parts_mut(data, data_len),
                )
            };
            crate::arch::Kernel::run(kernel, $token(()).isa(), input, data);
        }
    };
}

macro_rules! on_both {
    ($($kernels:tt)*) => {
        assembled!(Shuffles in "neon": $($kernels)*);
        assembled!(Hardware in "armv8": $($kernels)*);
    };
}

on_both! {
    "expand_key" = ExpandKey;
    #[cfg(feature = "seed")] "seed" = seed::Blocks;
    #[cfg(feature = "seed")] "seed_keys" = seed::FinishKeys;
    #[cfg(any(feature = "rijndael", feature = "research"))]
    "rijndael192_encrypt" = Blocks<Rijndael192Shape, ENCRYPT>;
    #[cfg(any(feature = "rijndael", feature = "research"))]
    "rijndael192_decrypt" = Blocks<Rijndael192Shape, DECRYPT>;
    #[cfg(any(feature = "rijndael", feature = "research"))]
    "rijndael256_encrypt" = Blocks<Rijndael256Shape, ENCRYPT>;
    #[cfg(any(feature = "rijndael", feature = "research"))]
    "rijndael256_decrypt" = Blocks<Rijndael256Shape, DECRYPT>;
    #[cfg(feature = "research")] "aes512_encrypt" = Blocks<Aes512Shape, ENCRYPT>;
    #[cfg(feature = "research")] "aes512_decrypt" = Blocks<Aes512Shape, DECRYPT>;
    #[cfg(feature = "research")] "bmc128_encrypt" = Blocks<Bmc128Shape, ENCRYPT>;
    #[cfg(feature = "research")] "bmc128_decrypt" = Blocks<Bmc128Shape, DECRYPT>;
    #[cfg(feature = "research")] "bmc192_encrypt" = Blocks<Bmc192Shape, ENCRYPT>;
    #[cfg(feature = "research")] "bmc192_decrypt" = Blocks<Bmc192Shape, DECRYPT>;
    #[cfg(feature = "research")] "bmc256_encrypt" = Blocks<Bmc256Shape, ENCRYPT>;
    #[cfg(feature = "research")] "bmc256_decrypt" = Blocks<Bmc256Shape, DECRYPT>;
}

assembled! {
    Shuffles in "neon":
    "aes_encrypt" = Blocks<AesShape, ENCRYPT>;
    "aes_decrypt" = Blocks<AesShape, DECRYPT>;
    "aes_sliced_encrypt" = Sliced<AesShape, ENCRYPT>;
    "aes_sliced_decrypt" = Sliced<AesShape, DECRYPT>;
    #[cfg(feature = "research")] "bmc128_sliced_encrypt" = Sliced<Bmc128Shape, ENCRYPT>;
    #[cfg(feature = "research")] "bmc128_sliced_decrypt" = Sliced<Bmc128Shape, DECRYPT>;
    "chacha12" = chacha::ChaCha12<'a>;
    "aes_cbc_encrypt" = CbcEncrypt<'a>;
    "nh" = nh::Nh<'a>;
}

assembled! {
    Hardware in "armv8":
    "invert_keys" = fused::InvertKeys;
    "ecb_encrypt" = fused::Ecb<ENCRYPT>;
    "ecb_decrypt" = fused::Ecb<DECRYPT>;
    "xts_encrypt" = fused::Xts<'a, ENCRYPT>;
    "xts_decrypt" = fused::Xts<'a, DECRYPT>;
    "cbc_encrypt" = fused::Serial<'a, CBC>;
    "cbc_decrypt" = fused::FeedbackDecrypt<'a, CBC>;
    "cfb_encrypt" = fused::Serial<'a, CFB>;
    "cfb_decrypt" = fused::FeedbackDecrypt<'a, CFB>;
    "ofb" = fused::Serial<'a, OFB>;
    "ctr" = fused::Ctr<'a>;
    "gcm_seal" = fused::Gcm<'a, false>;
    "gcm_open" = fused::Gcm<'a, true>;
    "ghash" = clmul::Ghash<'a>;
    "ghash_keys" = clmul::RaisePowers<'a>;
}

/// What NEON code needs from this width, while it is being compiled to assembly.
#[cfg(blockciphers_emit_armv7)]
mod emitting {
    use super::Hardware;
    pub use core::arch::arm as intrinsics;
    use intrinsics::*;

    impl Hardware {
        pub fn isa(self) -> Self {
            self
        }
    }

    #[inline(always)]
    pub fn permute(table: uint8x16_t, indices: uint8x16_t) -> uint8x16_t {
        // SAFETY: this build assumes NEON.
        unsafe {
            let table = uint8x8x2_t(vget_low_u8(table), vget_high_u8(table));
            vcombine_u8(
                vtbl2_u8(table, vget_low_u8(indices)),
                vtbl2_u8(table, vget_high_u8(indices)),
            )
        }
    }

    #[inline]
    #[target_feature(enable = "aes")]
    pub fn multiply(a: uint8x8_t, b: uint8x8_t) -> uint8x16_t {
        let product;
        // SAFETY: this build assumes PMULL, which has no intrinsic here. It touches only its operands.
        unsafe {
            core::arch::asm!(
                "vmull.p64 {}, {}, {}", lateout(qreg) product, in(dreg) a, in(dreg) b,
                options(pure, nomem, nostack),
            );
        }
        product
    }
}

#[cfg(blockciphers_emit_armv7)]
pub use emitting::*;
