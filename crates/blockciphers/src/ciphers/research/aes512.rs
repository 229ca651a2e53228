//! AES-512: an 8 × 8 state with very few rounds.

use crate::Cipher;
use crate::ciphers::{Matrix, Rijndael, Shape};

/// Branch number 5, where 9 is possible. The 8 × 8 state of AES-512.
pub enum Aes512Shape {}

impl Shape for Aes512Shape {
    type Block = [u8; 64];
    const ROWS: usize = 8;
    const COLUMNS: usize = 8;
    const SHIFTS: &'static [usize] = &[0, 1, 2, 3, 4, 5, 6, 7];
    const MATRIX: Matrix = Matrix::rotating_left(&[2, 1, 3, 1, 1, 1, 1, 1]);
    compiled_here!(Aes512Shape);
}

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
