//! ShiftRows and MixColumns on rows of words, derived from the shape at compile time.

use super::layout::Rows;
use super::planes::Planes;
use crate::ciphers::{Layer, Shape};
use crate::field::AES;
use crate::word::Word;

/// Many elements of GF(2⁸).
pub trait Element: Copy {
    fn zero(self) -> Self;
    fn add(self, other: Self) -> Self;
    fn double(self) -> Self;
}

/// Four whole bytes.
impl Element for u32 {
    #[inline(always)]
    fn zero(self) -> Self {
        0
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn double(self) -> Self {
        let carries = self & 0x8080_8080;
        let filled = carries.wrapping_sub(carries >> 7);
        ((self ^ carries) << 1) ^ (filled & u32::from_le_bytes([AES.0; 4]))
    }
}

impl<T: Word> Element for Planes<T> {
    #[inline(always)]
    fn zero(self) -> Self {
        [self[0].splat(0); 8]
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        const_array![self[0]; 8, |bit| self[bit] ^ other[bit]]
    }

    #[inline(always)]
    fn double(self) -> Self {
        let [b0, b1, b2, b3, b4, b5, b6, carry] = self;
        [carry, b0 ^ carry, b1, b2 ^ carry, b3 ^ carry, b4, b5, b6]
    }
}

#[inline(always)]
pub fn shift_row<T: Word, S: Shape, const DECRYPT: bool, const ROW: usize, const W: usize>(
    row: [T; W],
) -> [T; W] {
    let shift = Layer::<S, DECRYPT>::SHIFTS[ROW];
    const_array![row[0]; W, |word| {
        let (source, down) = (row[(word + shift) % W], 8 * ((word + shift) / W) as u32);
        if shift == 0 || S::COLUMNS == 4 * W {
            if down % 32 == 0 { source } else { source.rotate_left(32 - down) }
        } else {
            // Padding breaks the ring, so the columns that wrap round are moved separately.
            let straight = (S::COLUMNS - shift - word).div_ceil(W);
            let wrapped = row[straight * W + word + shift - S::COLUMNS];
            let up = 8 * straight as u32;
            source.shift_right(down).mask((1 << up) - 1) ^ wrapped.shift_left(up)
        }
    }]
}

#[inline(always)]
pub fn mix_columns<E: Element, S: Shape, const DECRYPT: bool, const W: usize, const R: usize>(
    state: &mut Rows<E, W, R>,
) {
    for word in 0..W {
        let column = const_array![state[0][0]; R, |row| state[row][word]];
        let mut total = column[0].zero();
        unroll!(ROW in 0..S::ROWS => { total = total.add(column[ROW]); });
        unroll!(ROW in 0..S::ROWS => {
            state[ROW][word] = mix_row::<E, S, DECRYPT, ROW, R>(&column, total);
        });
    }
}

/// Horner's rule over the bits of one row's coefficients.
#[inline(always)]
fn mix_row<E: Element, S: Shape, const DECRYPT: bool, const ROW: usize, const R: usize>(
    column: &[E; R],
    total: E,
) -> E {
    let mut sum = total.zero();
    unroll!(STEP in 0..Layer::<S, DECRYPT>::COEFFICIENT_BITS => {
        // The rows whose coefficient has this bit. If most do, the others are taken from the total.
        let (dense, rows) = const {
            let bit = Layer::<S, DECRYPT>::COEFFICIENT_BITS.saturating_sub(STEP + 1);
            let rows = Layer::<S, DECRYPT>::MATRIX.columns_with_bit(ROW, bit);
            let dense = 2 * rows.count_ones() as usize > S::ROWS + 1;
            (dense, if dense { !rows } else { rows })
        };
        let mut terms = if dense { total } else { total.zero() };
        for from in 0..S::ROWS {
            if rows >> from & 1 == 1 {
                terms = terms.add(column[from]);
            }
        }
        sum = sum.double().add(terms);
    });
    sum
}
