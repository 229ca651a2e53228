//! What calls leave behind in registers and on the stack.

/// More than any of this crate's calls uses in an optimised build, apart from the keys that it returns.
const STACK_LEN: usize = if cfg!(target_os = "none") { 4 << 10 } else { 12 << 10 };

/// Erases what this crate's earlier calls on this thread left in registers and on the stack.
///
/// A key wipes itself when it is dropped, and no call leaves a copy of a key on the stack. But the last
/// blocks and round keys stay in registers, and the compiler spills some. Call this once a key's work is
/// done, from the function that used it or from one of its callers. It takes 12 KiB of stack, or 4 KiB on
/// bare metal. The registers are the vector ones, and on aarch64 also the integer ones. A Cortex-M has none cleared.
#[inline(never)]
pub fn erase_traces() {
    clear_registers();
    zeroize::zeroize_stack::<STACK_LEN>();
}

#[cfg(all(vectors = "x86", target_arch = "x86_64"))]
pub fn clear_registers() {
    use core::arch::asm;
    cpufeatures::new!(avx, "avx");
    #[cfg(avx512)]
    cpufeatures::new!(avx512, "avx512f");
    // SAFETY: each instruction was detected, and writes only registers that this convention gives up.
    unsafe {
        #[cfg(avx512)]
        if avx512::get() {
            asm!(
                ".irp n,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                "vpxord zmm\\n, zmm\\n, zmm\\n",
                ".endr",
                clobber_abi("sysv64")
            );
        }
        if avx::get() {
            asm!("vzeroall", clobber_abi("sysv64"));
        } else {
            asm!(
                ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
                "pxor xmm\\n, xmm\\n",
                ".endr",
                clobber_abi("sysv64")
            );
        }
    }
}

#[cfg(all(vectors = "x86", target_arch = "x86"))]
pub fn clear_registers() {
    // SAFETY: the target assumes SSE2, and the convention gives these registers up. The kernels clear
    // the upper halves as they return.
    unsafe {
        core::arch::asm!(".irp n,0,1,2,3,4,5,6,7", "pxor xmm\\n, xmm\\n", ".endr", clobber_abi("C"))
    }
}

#[cfg(vectors = "aarch64")]
pub fn clear_registers() {
    // SAFETY: the target assumes NEON, and `clobber_abi` covers all of these.
    unsafe {
        core::arch::asm!(
            ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            "movi v\\n\\().16b, #0",
            ".endr",
            ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17",
            "mov x\\n, xzr",
            ".endr",
            clobber_abi("C"),
        );
    }
}

/// Of the other targets, only 32-bit ARM has vector kernels.
#[cfg(not(any(vectors = "x86", vectors = "aarch64")))]
pub fn clear_registers() {
    #[cfg(vectors = "armv7")]
    if let Some(unit) = super::Shuffles::fastest() {
        unit.clear_registers();
    }
}
