//! The C interface of `blockciphers`, and the native half of its Java class.
//!
//! `include/blockciphers.h` is generated from this crate by `cargo xtask header`.
#![cfg_attr(not(feature = "std"), no_std)]
#![allow(unsafe_code)]

mod buffers;
mod context;
#[cfg(feature = "jni")]
mod jni;
mod status;

pub use context::*;
pub use status::*;

/// Bad input never panics. If a bug does, nothing may unwind into the caller.
#[cfg(not(any(feature = "std", test)))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: this is its signature in every C library.
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
