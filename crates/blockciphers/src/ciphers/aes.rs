//! AES, as in FIPS 197.

use super::{Matrix, Rijndael, Shape};
use crate::{Cipher, EncryptOnly};

pub(crate) const MATRIX: Matrix = Matrix::rotating_right(&[2, 3, 1, 1]);

/// AES's 4 × 4 state.
pub enum AesShape {}

impl Shape for AesShape {
    type Block = [u8; 16];
    const ROWS: usize = 4;
    const COLUMNS: usize = 4;
    const SHIFTS: &'static [usize] = &[0, 1, 2, 3];
    const MATRIX: Matrix = MATRIX;
    compiled_here!(AesShape, rijndael::aes());
}

/// AES with a 128-bit key.
pub type Aes128 = Cipher<Rijndael<AesShape, 16, 10>>;
/// AES with a 192-bit key.
pub type Aes192 = Cipher<Rijndael<AesShape, 24, 12>>;
/// AES with a 256-bit key.
pub type Aes256 = Cipher<Rijndael<AesShape, 32, 14>>;
/// [`Aes128`] without decryption: half the size, and all that CTR, CFB, OFB and GCM need.
pub type Aes128Enc = EncryptOnly<Rijndael<AesShape, 16, 10>>;
/// [`Aes192`] without decryption.
pub type Aes192Enc = EncryptOnly<Rijndael<AesShape, 24, 12>>;
/// [`Aes256`] without decryption.
pub type Aes256Enc = EncryptOnly<Rijndael<AesShape, 32, 14>>;
