//! The C interface of `blockciphers`, and the native half of its Java class.
//!
//! `include/blockciphers.h` is generated from this crate by `cargo xtask header`.
#![cfg_attr(not(feature = "std"), no_std)]
#![allow(unsafe_code)]

mod buffers;
mod context;
#[cfg(feature = "jni")]
mod jni;
#[cfg(not(any(feature = "std", test)))]
mod runtime;
mod status;

pub use context::*;
pub use status::*;
