//! BMC-AES: Rijndael with a binary matrix and two more rounds.

use super::aes::AesShape;
use super::rijndael::{Rijndael192Shape, Rijndael256Shape};
use super::{Matrix, Shape};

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
}

/// Diffuses more slowly than Rijndael. The 4 × 6 state of BMC-AES.
pub enum Bmc192Shape {}

impl Shape for Bmc192Shape {
    type Block = [u8; 24];
    const ROWS: usize = 4;
    const COLUMNS: usize = 6;
    const SHIFTS: &'static [usize] = Rijndael192Shape::SHIFTS;
    const MATRIX: Matrix = MATRIX;
}

/// Diffuses more slowly than Rijndael. The 4 × 8 state of BMC-AES.
pub enum Bmc256Shape {}

impl Shape for Bmc256Shape {
    type Block = [u8; 32];
    const ROWS: usize = 4;
    const COLUMNS: usize = 8;
    const SHIFTS: &'static [usize] = Rijndael256Shape::SHIFTS;
    const MATRIX: Matrix = MATRIX;
}
