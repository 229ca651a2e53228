//! The vetted ciphers as types. In a wide Rijndael's name, the first number is the block size.

use crate::ciphers::{Rijndael, aes::AesShape};
use crate::key::Cipher;

/// AES with a 128-bit key.
pub type Aes128 = Cipher<Rijndael<AesShape, 16, 10>>;
/// AES with a 192-bit key.
pub type Aes192 = Cipher<Rijndael<AesShape, 24, 12>>;
/// AES with a 256-bit key.
pub type Aes256 = Cipher<Rijndael<AesShape, 32, 14>>;
/// [`Aes128`] without decryption: half the size, and all that CTR, CFB, OFB and GCM need.
///
/// It has the methods of [`Cipher`] that do not decrypt, such as [`new`](Cipher::new).
pub type Aes128Enc = Cipher<Rijndael<AesShape, 16, 10>, 1>;
/// [`Aes192`] without decryption. Its methods are those of [`Cipher`].
pub type Aes192Enc = Cipher<Rijndael<AesShape, 24, 12>, 1>;
/// [`Aes256`] without decryption. Its methods are those of [`Cipher`].
pub type Aes256Enc = Cipher<Rijndael<AesShape, 32, 14>, 1>;

/// SEED, the Korean standard.
///
/// Needs the feature `seed`.
///
/// In serial modes such as CBC encryption, the constant-time default is slower than
/// [`Backend::Table`](crate::Backend::Table).
#[cfg(feature = "seed")]
pub type Seed = Cipher<crate::ciphers::seed::SeedAlgorithm>;

#[cfg(feature = "rijndael")]
pub use wide::*;

/// Old mcrypt and .NET data often uses these.
#[cfg(feature = "rijndael")]
mod wide {
    use super::{Cipher, Rijndael};
    use crate::ciphers::rijndael::{Rijndael192Shape, Rijndael256Shape};

    /// Rijndael with a 192-bit block and a 128-bit key. Needs the feature `rijndael`.
    pub type Rijndael192K128 = Cipher<Rijndael<Rijndael192Shape, 16, 12>>;
    /// Rijndael with a 192-bit block and a 192-bit key. Needs the feature `rijndael`.
    pub type Rijndael192K192 = Cipher<Rijndael<Rijndael192Shape, 24, 12>>;
    /// Rijndael with a 192-bit block and a 256-bit key. Needs the feature `rijndael`.
    pub type Rijndael192K256 = Cipher<Rijndael<Rijndael192Shape, 32, 14>>;
    /// Rijndael with a 256-bit block and a 128-bit key. Needs the feature `rijndael`.
    pub type Rijndael256K128 = Cipher<Rijndael<Rijndael256Shape, 16, 14>>;
    /// Rijndael with a 256-bit block and a 192-bit key. Needs the feature `rijndael`.
    pub type Rijndael256K192 = Cipher<Rijndael<Rijndael256Shape, 24, 14>>;
    /// Rijndael with a 256-bit block and a 256-bit key. Needs the feature `rijndael`.
    pub type Rijndael256K256 = Cipher<Rijndael<Rijndael256Shape, 32, 14>>;
}
