//! BMC-AES: Rijndael with a binary matrix and two more rounds.

use crate::Cipher;
use crate::ciphers::aes::AesShape;
use crate::ciphers::rijndael::{Rijndael192Shape, Rijndael256Shape};
use crate::ciphers::{Matrix, Rijndael, Shape};

/// Its own inverse, with branch number 4.
const MATRIX: Matrix = Matrix::rotating_right(&[0, 1, 1, 1]);

/// Diffuses more slowly than Rijndael. The 4 × 4 state of BMC-AES.
pub enum Bmc128Shape {}

impl Shape for Bmc128Shape {
    type Block = [u8; 16];
    const ROWS: usize = 4;
    const COLUMNS: usize = 4;
    const SHIFTS: &'static [usize] = AesShape::SHIFTS;
    const MATRIX: Matrix = MATRIX;
    compiled_here!(Bmc128Shape, rijndael::sliced::<Bmc128Shape>());
}

/// Diffuses more slowly than Rijndael. The 4 × 6 state of BMC-AES.
pub enum Bmc192Shape {}

impl Shape for Bmc192Shape {
    type Block = [u8; 24];
    const ROWS: usize = 4;
    const COLUMNS: usize = 6;
    const SHIFTS: &'static [usize] = Rijndael192Shape::SHIFTS;
    const MATRIX: Matrix = MATRIX;
    compiled_here!(Bmc192Shape);
}

/// Diffuses more slowly than Rijndael. The 4 × 8 state of BMC-AES.
pub enum Bmc256Shape {}

impl Shape for Bmc256Shape {
    type Block = [u8; 32];
    const ROWS: usize = 4;
    const COLUMNS: usize = 8;
    const SHIFTS: &'static [usize] = Rijndael256Shape::SHIFTS;
    const MATRIX: Matrix = MATRIX;
    compiled_here!(Bmc256Shape);
}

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
