//! Rijndael with the block sizes that AES left out, as in Daemen and Rijmen's proposal.
//!
//! The first number in a name is the block size. Old mcrypt and .NET data often uses these.

use super::{Matrix, Rijndael, Shape, aes};
use crate::Cipher;

/// The 4 × 6 state.
pub enum Rijndael192Shape {}

impl Shape for Rijndael192Shape {
    type Block = [u8; 24];
    const ROWS: usize = 4;
    const COLUMNS: usize = 6;
    const SHIFTS: &'static [usize] = &[0, 1, 2, 3];
    const MATRIX: Matrix = aes::MATRIX;
    compiled_here!(Rijndael192Shape);
}

/// The 4 × 8 state.
pub enum Rijndael256Shape {}

impl Shape for Rijndael256Shape {
    type Block = [u8; 32];
    const ROWS: usize = 4;
    const COLUMNS: usize = 8;
    const SHIFTS: &'static [usize] = &[0, 1, 3, 4];
    const MATRIX: Matrix = aes::MATRIX;
    compiled_here!(Rijndael256Shape);
}

/// Rijndael with a 192-bit block and a 128-bit key.
pub type Rijndael192K128 = Cipher<Rijndael<Rijndael192Shape, 16, 12>>;
/// Rijndael with a 192-bit block and a 192-bit key.
pub type Rijndael192K192 = Cipher<Rijndael<Rijndael192Shape, 24, 12>>;
/// Rijndael with a 192-bit block and a 256-bit key.
pub type Rijndael192K256 = Cipher<Rijndael<Rijndael192Shape, 32, 14>>;
/// Rijndael with a 256-bit block and a 128-bit key.
pub type Rijndael256K128 = Cipher<Rijndael<Rijndael256Shape, 16, 14>>;
/// Rijndael with a 256-bit block and a 192-bit key.
pub type Rijndael256K192 = Cipher<Rijndael<Rijndael256Shape, 24, 14>>;
/// Rijndael with a 256-bit block and a 256-bit key.
pub type Rijndael256K256 = Cipher<Rijndael<Rijndael256Shape, 32, 14>>;
