//! AES, as in FIPS 197.

use super::{Matrix, Shape};

pub(crate) const MATRIX: Matrix = Matrix::rotating_right(&[2, 3, 1, 1]);

/// AES's 4 × 4 state.
pub enum AesShape {}

impl Shape for AesShape {
    type Block = [u8; 16];
    const ROWS: usize = 4;
    const COLUMNS: usize = 4;
    const SHIFTS: &'static [usize] = &[0, 1, 2, 3];
    const MATRIX: Matrix = MATRIX;
}
