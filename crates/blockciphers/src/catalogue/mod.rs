//! The ciphers that have names.

mod aliases;
#[cfg(feature = "all-modes")]
mod info;
#[cfg(feature = "all-modes")]
mod list;

pub use aliases::*;
#[cfg(feature = "all-modes")]
pub use info::{CipherInfo, MAX_ROUND_KEYS_LEN, Status};
