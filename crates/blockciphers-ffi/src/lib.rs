//! The C interface of `blockciphers`, and the native half of its Java classes.
//!
//! `include/blockciphers.h` is generated from this crate by `cargo xtask header`.
#![cfg_attr(not(feature = "std"), no_std)]
#![allow(unsafe_code, reason = "the whole crate is an edge")]

extern crate alloc;

mod batch;
mod buffers;
mod cmac;
mod context;
mod file;
mod file_job;
mod file_paths;
#[cfg(feature = "jni")]
mod jni;
mod keyed;
mod names;
mod opaque;
mod recipe;
#[cfg(not(any(feature = "std", test)))]
mod runtime;
mod status;
mod stream;
mod whole_file;

pub use batch::*;
pub use cmac::*;
pub use context::*;
pub use file::*;
pub use file_job::FileCost;
pub use status::*;
pub use stream::*;
pub use whole_file::*;
