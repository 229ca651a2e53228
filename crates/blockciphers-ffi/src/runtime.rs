//! What std would otherwise provide.

// SAFETY: this is its signature in every C library.
unsafe extern "C" {
    safe fn abort() -> !;
}

/// Bad input never panics. If a bug does, nothing may unwind into the caller.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

// The compiler's prebuilt division routines name a personality routine. They never unwind, so it is
// never called. It is weak, so that another Rust library in the program can bring the real one.
#[cfg(not(target_vendor = "apple"))]
core::arch::global_asm!(
    ".weak rust_eh_personality",
    ".hidden rust_eh_personality",
    "rust_eh_personality: .long 0",
);
#[cfg(target_vendor = "apple")]
core::arch::global_asm!(
    ".private_extern _rust_eh_personality",
    ".weak_definition _rust_eh_personality",
    "_rust_eh_personality: .long 0",
);
