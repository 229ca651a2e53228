//! AES-512: an 8 × 8 state with very few rounds.

use super::{Matrix, Shape};

/// Branch number 5, where 9 is possible. The 8 × 8 state of AES-512.
pub enum Aes512Shape {}

impl Shape for Aes512Shape {
    type Block = [u8; 64];
    const ROWS: usize = 8;
    const COLUMNS: usize = 8;
    const SHIFTS: &'static [usize] = &[0, 1, 2, 3, 4, 5, 6, 7];
    const MATRIX: Matrix = Matrix::rotating_left(&[2, 1, 3, 1, 1, 1, 1, 1]);
}
