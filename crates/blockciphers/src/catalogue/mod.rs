//! The ciphers that have names.

mod aliases;
mod info;
mod list;

pub use aliases::*;
pub use info::{CipherInfo, MAX_ROUND_KEYS_LEN, Status};
