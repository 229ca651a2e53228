//! ShiftRows and MixColumns on rows of words, derived from the shape at compile time.

use super::layout::Rows;
use super::planes::Planes;
use crate::ciphers::{Layer, Matrix, Shape};
use crate::field::AES;
use crate::word::Word;
use core::hint::black_box;
use core::marker::PhantomData;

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
    let (mut product, mut total) = ([zero; R], zero);
    unroll!(FROM in 0..M::MATRIX.size() => { total = total ^ column[FROM]; });
    unroll!(ROW in 0..M::MATRIX.size() => {
        // If most entries count, the others are taken from the total instead.
        let (dense, terms) = const {
            let terms = M::MATRIX.columns_with_bit(ROW, BIT);
            let dense = 2 * terms.count_ones() as usize > M::MATRIX.size() + 1;
            (dense, if dense { !terms } else { terms })
        };
        product[ROW] = if dense { total } else { zero };
        for from in 0..const { M::MATRIX.size() } {
            if terms >> from & 1 == 1 {
                product[ROW] = product[ROW] ^ column[from];
            }
        }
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
        let (column, mut sum) = (const_array![0; R, |row| state[row][word]], [0; R]);
        unroll!(STEP in 0..8 => {
            if const { 7 - STEP < Layer::<S, DECRYPT>::BITS } {
                let terms = binary_product::<_, Layer<S, DECRYPT>, { 7 - STEP }, R>(column);
                sum = const_array![0; R, |row| double(sum[row]) ^ terms[row]];
            }
        });
        for row in 0..R {
            state[row][word] = sum[row];
        }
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
            for row in 0..const { M::MATRIX.size() } {
                to[row][word][PLANE] = plane[row];
            }
        });
    }
}

#[inline(always)]
fn product_plane<T: Word, M: Mixing, const PLANE: usize, const W: usize, const R: usize>(
    from: &Rows<Planes<T>, W, R>,
    word: usize,
) -> [T; R] {
    let mut sum = [from[0][0][0].splat(0); R];
    unroll!(BIT in 0..M::BITS => {
        // The planes that reach this one when multiplied by 2 to the power `BIT`.
        let (count, sources) = const {
            let (mut count, mut sources, mut plane) = (0, [0; 8], 0);
            while plane < 8 {
                sources[count] = plane;
                count += (AES.mul(1 << BIT, 1 << plane) >> PLANE & 1) as usize;
                plane += 1;
            }
            (count, sources)
        };
        for source in 0..count {
            let column = const_array![sum[0]; R, |row| from[row][word][sources[source]]];
            let terms = binary_product::<T, M, BIT, R>(column);
            sum = const_array![sum[0]; R, |row| sum[row] ^ terms[row]];
        }
    });
    sum
}
