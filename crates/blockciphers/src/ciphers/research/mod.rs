//! Ciphers from research papers, some broken and none vetted. **Do not protect data with them.**
//!
//! They follow the papers' text. The papers give no test vectors, so nobody has confirmed that they
//! match the authors' programs. `docs/ciphers.md` lists our readings and the known weaknesses.

mod aes512;
mod bmc;
mod scytale;

pub use aes512::*;
pub use bmc::*;
pub use scytale::{ScytaleKey, scytale};

use super::{Rijndael, aes::AesShape};
use crate::Cipher;

/// Unanalysed: AES's key schedule stretched to a 512-bit key, through which it diffuses slowly.
pub type AesK512 = Cipher<Rijndael<AesShape, 64, 22>>;
/// Unanalysed: AES's key schedule stretched to a 1024-bit key, through which it diffuses slowly.
pub type AesK1024 = Cipher<Rijndael<AesShape, 128, 38>>;
