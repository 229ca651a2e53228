//! What is particular to 32-bit ARM.

#[macro_use]
mod assembled;
mod detection;
#[cfg(blockciphers_emit_armv7)]
mod emitting;

pub use detection::{has_aes, has_neon};
#[cfg(blockciphers_emit_armv7)]
pub use emitting::*;
