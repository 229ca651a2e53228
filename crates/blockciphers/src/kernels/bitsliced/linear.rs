//! ShiftRows and MixColumns on rows of words, derived from the shape at compile time.

use super::layout::Rows;
use super::planes::Planes;
use crate::ciphers::{Layer, Matrix, Shape};
use crate::field::AES;
use crate::word::Word;
use core::hint::black_box;
use core::marker::PhantomData;

/// Rotates one row. Each word of the result comes from one word, moved down by whole bytes, unless
/// the row has padding: then the columns that wrap round the end come from a second word.
///
/// ```text
/// seven columns, shifted by two     c0 c2 c4 c6   ->   c2 c4 c6 | c1
///                                   c1 c3 c5 --        c3 c5 | c0 --
/// ```
#[inline(always)]
pub fn shift_row<T: Word, S: Shape, const DECRYPT: bool, const ROW: usize, const W: usize>(
    row: [T; W],
) -> [T; W] {
    let shift = Layer::<S, DECRYPT>::SHIFTS[ROW];
    array![W, |word| {
        let first_column = word + shift;
        let (source, down) = (row[first_column % W], 8 * (first_column / W) as u32);
        if shift == 0 || S::COLUMNS == 4 * W {
            return if down % 32 == 0 { source } else { source.rotate_left(32 - down) };
        }
        let before_the_end = S::COLUMNS.saturating_sub(first_column).div_ceil(W);
        let first_wrapped_column = first_column + before_the_end * W - S::COLUMNS;
        let up = 8 * before_the_end as u32;
        source.shift_right(down).mask((1 << up) - 1) ^ row[first_wrapped_column].shift_left(up)
    }]
}

/// A matrix as a type. Write it as the sum of 2ᵏ times a binary matrix, for each bit `k`.
trait Mixing {
    const MATRIX: Matrix;
    const BITS: usize = Self::MATRIX.coefficient_bits();
}

impl<S: Shape, const DECRYPT: bool> Mixing for Layer<S, DECRYPT> {
    const MATRIX: Matrix = Self::MATRIX;
}

/// What turns MixColumns into its inverse. For AES it is much cheaper than that inverse.
struct Premix<S>(PhantomData<S>);

impl<S: Shape> Mixing for Premix<S> {
    const MATRIX: Matrix = Layer::<S, true>::MATRIX.squared();
}

/// The binary matrix for `BIT`, times a column.
#[inline(always)]
fn binary_product<T: Word, M: Mixing, const BIT: usize, const R: usize>(column: [T; R]) -> [T; R] {
    let zero = column[0].splat(0);
    let (mut product, mut total) = (array![R, |_| zero], zero);
    unroll!(FROM in 0..M::MATRIX.size() => { total = total ^ column[FROM]; });
    unroll!(ROW in 0..M::MATRIX.size() => {
        // If most entries count, the others are taken from the total instead.
        let (dense, terms) = const {
            let terms = M::MATRIX.columns_with_bit(ROW, BIT);
            let dense = 2 * terms.count_ones() as usize > M::MATRIX.size() + 1;
            (dense, if dense { !terms } else { terms })
        };
        product[ROW] = if dense { total } else { zero };
        each!(R, |from| if from < const { M::MATRIX.size() } && terms >> from & 1 == 1 {
            product[ROW] = product[ROW] ^ column[from];
        });
    });
    product
}

/// MixColumns on whole bytes, by Horner's rule.
#[inline(always)]
pub fn mix_bytes<S: Shape, const DECRYPT: bool, const W: usize, const R: usize>(
    state: &mut Rows<u32, W, R>,
) {
    let double = |bytes: u32| {
        let carries = bytes & 0x8080_8080;
        ((bytes ^ carries) << 1)
            ^ (carries.wrapping_sub(carries >> 7) & u32::from_le_bytes([AES.0; 4]))
    };
    for word in 0..W {
        let (column, mut sum) = (array![R, |row| state[row][word]], [0; R]);
        unroll!(STEP in 0..8 => {
            if const { 7 - STEP < Layer::<S, DECRYPT>::BITS } {
                let terms = binary_product::<_, Layer<S, DECRYPT>, { 7 - STEP }, R>(column);
                sum = array![R, |row| double(sum[row]) ^ terms[row]];
            }
        });
        each!(R, |row| state[row][word] = sum[row]);
    }
}

/// MixColumns on sliced bytes.
#[inline(always)]
pub fn mix_planes<T: Word, S: Shape, const DECRYPT: bool, const W: usize, const R: usize>(
    from: &Rows<Planes<T>, W, R>,
    spare: &mut Rows<Planes<T>, W, R>,
    to: &mut Rows<Planes<T>, W, R>,
) {
    if const { DECRYPT && Premix::<S>::BITS < Layer::<S, DECRYPT>::BITS } {
        multiply::<T, Premix<S>, W, R>(from, spare);
        // Through memory: there are not enough registers to pass a column from one to the other.
        multiply::<T, Layer<S, false>, W, R>(black_box(spare), to);
    } else {
        multiply::<T, Layer<S, DECRYPT>, W, R>(from, to);
    }
}

/// Works a plane at a time, which needs few enough words at once to stay in registers.
#[inline(always)]
fn multiply<T: Word, M: Mixing, const W: usize, const R: usize>(
    from: &Rows<Planes<T>, W, R>,
    to: &mut Rows<Planes<T>, W, R>,
) {
    for word in 0..W {
        unroll!(PLANE in 0..8 => {
            let plane = product_plane::<T, M, PLANE, W, R>(from, word);
            each!(R, |row| if row < const { M::MATRIX.size() } {
                to[row][word][PLANE] = plane[row];
            });
        });
    }
}

#[inline(always)]
fn product_plane<T: Word, M: Mixing, const PLANE: usize, const W: usize, const R: usize>(
    from: &Rows<Planes<T>, W, R>,
    word: usize,
) -> [T; R] {
    let mut sum = array![R, |_| from[0][0][0].splat(0)];
    unroll!(BIT in 0..M::BITS => {
        let column = doubled_plane::<T, PLANE, BIT, W, R>(from, word);
        let terms = binary_product::<T, M, BIT, R>(column);
        sum = array![R, |row| sum[row] ^ terms[row]];
    });
    sum
}

/// Plane `PLANE` of a column times 2 to the power `BIT`, which is a sum of the column's own planes.
#[inline(always)]
fn doubled_plane<T: Word, const PLANE: usize, const BIT: usize, const W: usize, const R: usize>(
    from: &Rows<Planes<T>, W, R>,
    word: usize,
) -> [T; R] {
    let counts =
        const { const_array![false; 8, |source| AES.mul(1 << BIT, 1 << source) >> PLANE & 1 == 1] };
    array![R, |row| {
        let (planes, mut sum) = (&from[row][word], from[0][0][0].splat(0));
        each!(8, |source| if counts[source] {
            sum = sum ^ planes[source]
        });
        sum
    }]
}
