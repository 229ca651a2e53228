//! Calling a kernel that is kept as assembly.
//!
//! Its function takes four registers: the kernel, the input's start and length, and the `Buffers`.

/// Implements `Runs` with the function in `$folder/$name.s`, beside the file that uses the macro.
///
/// A kernel crosses the call by pointer, so it must be `repr(C)` with no slices in it. The number in
/// brackets is its size in words.
macro_rules! assembled {
    ($token:ident in $folder:tt:
        $($(#[$condition:meta])? $name:literal[$words:literal] = $kernel:ty;)*
    ) => {$(
        $(#[$condition])?
        #[allow(unsafe_code)]
        impl<'a> $crate::arch::Runs<$kernel> for $token {
            #[inline(always)]
            #[allow(clippy::extra_unused_lifetimes, reason = "only some kernels borrow")]
            fn run(self, mut kernel: $kernel, input: &[u8], mut data: $crate::arch::Buffers) {
                const { assert!(size_of::<$kernel>() == size_of::<[u32; $words]>()) };
                entry!($token, $folder, $name, $kernel);
                // SAFETY: `self` proves the instructions that the function uses. It was compiled from
                // `Kernel::run`, which is safe, and it takes over arguments that are all live.
                unsafe { entry(&raw mut kernel, input.as_ptr(), input.len(), &raw mut data) }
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
            _: *mut $crate::arch::Buffers,
        ) {
            core::arch::naked_asm!(
                // The kernels are ARM code, and this reaches it from Thumb targets too.
                "adr r12, 1f\nbx r12\n.p2align 2\n.arm\n1:",
                prologue!($folder),
                include_str!(concat!($folder, "/", $name, ".s")),
                epilogue!($folder),
                options(raw)
            )
        }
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
            data: *mut $crate::arch::Buffers,
        ) {
            // SAFETY: `assembled!` passes a slice, and values that it does not use again. It holds
            // the token.
            unsafe {
                let input = core::slice::from_raw_parts(input, input_len);
                $crate::arch::Kernel::run(kernel.read(), $token::assumed(), input, data.read());
            }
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
/// Its stack is aligned to only four bytes, so the kernel is called from a frame that aligns it.
#[cfg(target_os = "ios")]
macro_rules! prologue {
    ("neon") => {
        "push {r7, lr}\nmov r7, sp\nbic sp, sp, #15\n\
         adr lr, 9999f\nb 0f\n9999: mov sp, r7\npop {r7, pc}\n0:"
    };
    ("armv8") => {
        "udf #0\n.if 0"
    };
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

impl super::super::Shuffles {
    /// Zeroes the vector registers that a kernel does not restore.
    pub fn clear_registers(self) {
        #[unsafe(naked)]
        unsafe extern "C" fn clear() {
            core::arch::naked_asm!(
                "adr r12, 1f\nbx r12\n.p2align 2\n.arm\n1:",
                prologue!("neon"),
                ".irp n,0,1,2,3,8,9,10,11,12,13,14,15\nvmov.i32 q\\n, #0\n.endr\nbx lr",
                epilogue!("neon"),
                options(raw)
            )
        }
        // SAFETY: `self` proves NEON, and the calling convention gives these registers up.
        unsafe { clear() }
    }
}
