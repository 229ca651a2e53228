//! Ciphers from research papers, some broken and none vetted. **Do not protect data with them.**
//!
//! Needs the feature `research`.
//!
//! They follow the papers' text. The papers give no test vectors, so nobody has confirmed that they
//! match the authors' programs. `docs/ciphers.md` lists our readings and the known weaknesses.

mod scytale;

pub use crate::ciphers::aes512::Aes512Shape;
pub use crate::ciphers::bmc::{Bmc128Shape, Bmc192Shape, Bmc256Shape};
pub use scytale::{ScytaleKey, scytale};

use crate::ciphers::{Rijndael, aes::AesShape};
use crate::key::Cipher;

/// Unanalysed: AES's key schedule stretched to a 512-bit key, through which it diffuses slowly.
pub type AesK512 = Cipher<Rijndael<AesShape, 64, 22>>;
/// Unanalysed: AES's key schedule stretched to a 1024-bit key, through which it diffuses slowly.
pub type AesK1024 = Cipher<Rijndael<AesShape, 128, 38>>;

/// **Broken**: the Square attack recovers the key of these four rounds at once.
pub type Aes512K128 = Cipher<Rijndael<Aes512Shape, 16, 4>>;
/// **Insecure**: five rounds are within reach of the Square attack.
pub type Aes512K192 = Cipher<Rijndael<Aes512Shape, 24, 5>>;
/// **Insecure**: six rounds are within reach of the Square attack.
pub type Aes512K256 = Cipher<Rijndael<Aes512Shape, 32, 6>>;
/// Weak diffusion for its width, and barely analysed: 512-bit block, 512-bit key.
pub type Aes512K512 = Cipher<Rijndael<Aes512Shape, 64, 10>>;
/// Weak diffusion for its width, and barely analysed: 512-bit block, 1024-bit key.
pub type Aes512K1024 = Cipher<Rijndael<Aes512Shape, 128, 18>>;

/// Weaker diffusion than Rijndael, and barely analysed: 128-bit block, 128-bit key.
pub type BmcAes128 = Cipher<Rijndael<Bmc128Shape, 16, 12>>;
/// Weaker diffusion than Rijndael, and barely analysed: 128-bit block, 192-bit key.
pub type BmcAes192 = Cipher<Rijndael<Bmc128Shape, 24, 14>>;
/// Weaker diffusion than Rijndael, and barely analysed: 128-bit block, 256-bit key.
pub type BmcAes256 = Cipher<Rijndael<Bmc128Shape, 32, 16>>;
/// Weaker diffusion than Rijndael, and barely analysed: 192-bit block, 128-bit key.
pub type Bmc192K128 = Cipher<Rijndael<Bmc192Shape, 16, 14>>;
/// Weaker diffusion than Rijndael, and barely analysed: 192-bit block, 192-bit key.
pub type Bmc192K192 = Cipher<Rijndael<Bmc192Shape, 24, 14>>;
/// Weaker diffusion than Rijndael, and barely analysed: 192-bit block, 256-bit key.
pub type Bmc192K256 = Cipher<Rijndael<Bmc192Shape, 32, 16>>;
/// Weaker diffusion than Rijndael, and barely analysed: 256-bit block, 128-bit key.
pub type Bmc256K128 = Cipher<Rijndael<Bmc256Shape, 16, 16>>;
/// Weaker diffusion than Rijndael, and barely analysed: 256-bit block, 192-bit key.
pub type Bmc256K192 = Cipher<Rijndael<Bmc256Shape, 24, 16>>;
/// Weaker diffusion than Rijndael, and barely analysed: 256-bit block, 256-bit key.
pub type Bmc256K256 = Cipher<Rijndael<Bmc256Shape, 32, 16>>;
