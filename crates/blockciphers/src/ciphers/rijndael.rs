//! Rijndael with the block sizes that AES left out, as in Daemen and Rijmen's proposal.

use super::{Matrix, Shape, aes};

/// The 4 × 6 state.
pub enum Rijndael192Shape {}

impl Shape for Rijndael192Shape {
    type Block = [u8; 24];
    const ROWS: usize = 4;
    const COLUMNS: usize = 6;
    const SHIFTS: &'static [usize] = &[0, 1, 2, 3];
    const MATRIX: Matrix = aes::MATRIX;
}

/// The 4 × 8 state.
pub enum Rijndael256Shape {}

impl Shape for Rijndael256Shape {
    type Block = [u8; 32];
    const ROWS: usize = 4;
    const COLUMNS: usize = 8;
    const SHIFTS: &'static [usize] = &[0, 1, 3, 4];
    const MATRIX: Matrix = aes::MATRIX;
}
