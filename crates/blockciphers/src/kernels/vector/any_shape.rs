//! Any member of the Rijndael family on vectors. The shape is data, so 32-bit ARM's assembly serves
//! shapes that were described after it was made.
//!
//! Each row of the state has its own vectors, which hold that row of as many blocks as fit. ShiftRows
//! is then a shuffle of each row, and MixColumns only adds and doubles whole rows.
//!
//! ```text
//! five columns     block 0          block 1          block 2
//! row r            c0 c1 c2 c3 c4   c0 c1 c2 c3 c4   c0 c1 c2 c3 c4   --
//! ```
//!
//! Bulk data is bitsliced, eight such vectors at a time. A few blocks keep their bytes whole, and use
//! the S-box that is made of shuffles.

use super::MAX_SHUFFLED_LEN;
use super::shuffled;
use crate::arch::{Buffers, Isa, Kernel, Vector};
use crate::block::ByteArray;
use crate::bytes::{wipe, zero_padded};
use crate::ciphers::{Layer, MAX_DIMENSION, Shape};
use crate::kernels::bitsliced::{self, planes};
use crate::word::Lanes;

/// One direction of a shape.
#[repr(C)]
pub struct Plan {
    rows: usize,
    columns: usize,
    /// How many rows of different blocks share 16 bytes.
    packed: usize,
    /// The width of the matrix's largest entry.
    bits: usize,
    /// For each row of the matrix and each bit, a mask of the entries that have it.
    terms: [[u8; 8]; MAX_DIMENSION],
    shift_rows: [[u8; 16]; MAX_DIMENSION],
    /// Repeats a key's row for each block.
    repeat: [u8; 16],
}

impl Plan {
    pub const fn new<S: Shape, const DECRYPT: bool>() -> Self {
        let (matrix, shifts, columns) =
            (Layer::<S, DECRYPT>::MATRIX, Layer::<S, DECRYPT>::SHIFTS, S::COLUMNS);
        Self {
            rows: S::ROWS,
            columns,
            packed: 16 / columns,
            bits: matrix.coefficient_bits(),
            terms: const_array![[0; 8]; MAX_DIMENSION, |row| {
                const_array![0; 8, |bit| matrix.columns_with_bit(row, bit)]
            }],
            shift_rows: const_array![[0; 16]; MAX_DIMENSION, |row| const_array![0; 16, |i| {
                ((i - i % columns + (i + shifts[row]) % columns) % 16) as u8
            }]],
            repeat: const_array![0; 16, |i| (i % columns) as u8],
        }
    }

    /// Calls `visit` with the index of each of `len` bytes, its row, and its place in that row.
    #[inline(always)]
    fn for_each_byte(&self, len: usize, mut visit: impl FnMut(usize, usize, usize)) {
        let (mut index, mut start) = (0, 0);
        while index < len {
            for place in start..start + self.columns {
                for row in 0..self.rows {
                    visit(index + row, row, place);
                }
                index += self.rows;
            }
            start += self.columns;
            if start % 16 + self.columns > 16 {
                start = start.next_multiple_of(16);
            }
        }
    }
}

/// Sorts each round key, which has absorbed the S-box's constant, into rows.
pub fn arrange_keys<S: Shape>(keys: &mut [u8]) {
    let mut by_columns = S::Block::ZERO;
    for key in keys.chunks_exact_mut(S::Block::LEN) {
        by_columns.as_mut().copy_from_slice(key);
        for (index, byte) in key.iter_mut().enumerate() {
            *byte = by_columns.as_ref()[index % S::COLUMNS * S::ROWS + index / S::COLUMNS];
        }
    }
    wipe(by_columns.as_mut());
}

/// Any number of blocks. The input is the round keys.
#[repr(C)]
pub struct AnyShape<'a, const DECRYPT: bool>(pub &'a Plan);

impl<I: Isa, const DECRYPT: bool> Kernel<I> for AnyShape<'_, DECRYPT> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], mut data: Buffers) {
        let len = self.0.rows * self.0.columns * self.0.packed * I::Vector::LEN / 16;
        // A batch costs about as much as three vectors of whole bytes.
        while data.len() > 3 * len {
            batch::<I, Sliced, DECRYPT, 8>(isa, self.0, keys, data.take_up_to(8 * len));
        }
        while !data.is_empty() {
            batch::<I, Whole, DECRYPT, 1>(isa, self.0, keys, data.take_up_to(len));
        }
    }
}

/// How `N` vectors hold a row.
trait Bytes<V, const N: usize> {
    /// From whole bytes, and back.
    fn convert(row: [V; N]) -> [V; N];
    fn key(row: V) -> [V; N];
    fn substitute<const DECRYPT: bool>(row: [V; N]) -> [V; N];
    fn double(row: [V; N]) -> [V; N];
}

enum Whole {}
enum Sliced {}

impl<V: Vector> Bytes<V, 1> for Whole {
    #[inline(always)]
    fn convert(row: [V; 1]) -> [V; 1] {
        row
    }

    #[inline(always)]
    fn key(row: V) -> [V; 1] {
        [row]
    }

    #[inline(always)]
    fn substitute<const DECRYPT: bool>([row]: [V; 1]) -> [V; 1] {
        [shuffled::substitute::<V, DECRYPT>(row)]
    }

    #[inline(always)]
    fn double([row]: [V; 1]) -> [V; 1] {
        [row.mask(0x7f7f_7f7f).shift_left(1) ^ row.spread_bit(7).mask(0x1b1b_1b1b)]
    }
}

impl<V: Vector> Bytes<V, 8> for Sliced {
    #[inline(always)]
    fn convert(row: [V; 8]) -> [V; 8] {
        planes::transpose_bits(row)
    }

    #[inline(always)]
    fn key(row: V) -> [V; 8] {
        array![8, |bit| row.spread_bit(bit as u32)]
    }

    #[inline(always)]
    fn substitute<const DECRYPT: bool>(row: [V; 8]) -> [V; 8] {
        bitsliced::substitute::<V, DECRYPT>(row)
    }

    #[inline(always)]
    fn double(row: [V; 8]) -> [V; 8] {
        planes::double(row)
    }
}

#[inline(always)]
fn batch<I: Isa, B: Bytes<I::Vector, N>, const DECRYPT: bool, const N: usize>(
    isa: I,
    plan: &Plan,
    keys: &[u8],
    mut data: Buffers,
) {
    let (len, rows) = (I::Vector::LEN, plan.rows.min(MAX_DIMENSION));
    const { assert!(I::Vector::LEN <= MAX_SHUFFLED_LEN) };
    let mut bytes = [[[0; MAX_SHUFFLED_LEN]; N]; MAX_DIMENSION];
    plan.for_each_byte(data.len(), |index, row, place| {
        bytes[row].as_flattened_mut()[place] = data.source()[index];
    });
    let [mut state, mut shifted] = [[[isa.zero(); N]; MAX_DIMENSION]; 2];
    for (row, bytes) in state[..rows].iter_mut().zip(&bytes) {
        *row = B::convert(array![N, |i| isa.load(&bytes.as_flattened()[i * len..])]);
    }
    let mut keys = keys;
    loop {
        for row in &mut state[..rows] {
            let (key, later) = keys.split_at(plan.columns);
            let key = zero_padded(key) as u64;
            let key = isa.splat(key as u32).interleave_32(isa.splat((key >> 32) as u32))[0];
            (*row, keys) = (add(*row, B::key(key.shuffle(&plan.repeat))), later);
        }
        if keys.is_empty() {
            break;
        }
        for ((shifted, row), shuffle) in
            shifted.iter_mut().zip(&state[..rows]).zip(&plan.shift_rows)
        {
            *shifted = B::substitute::<DECRYPT>(array![N, |i| row[i].shuffle(shuffle)]);
        }
        let is_last_round = keys.len() == rows * plan.columns;
        for (index, (row, terms)) in state[..rows].iter_mut().zip(&plan.terms).enumerate() {
            let terms = if is_last_round { &[1 << index] } else { &terms[..plan.bits] };
            *row = mix::<_, B, N>(&shifted, terms);
        }
    }
    for (row, bytes) in state[..rows].iter().zip(&mut bytes) {
        for (i, vector) in B::convert(*row).into_iter().enumerate() {
            vector.store(&mut bytes.as_flattened_mut()[i * len..]);
        }
    }
    plan.for_each_byte(data.len(), |index, row, place| {
        data.destination()[index] = bytes[row].as_flattened()[place];
    });
    wipe(bytes.as_flattened_mut().as_flattened_mut());
}

#[inline(always)]
fn add<V: Vector, const N: usize>(a: [V; N], b: [V; N]) -> [V; N] {
    array![N, |i| a[i] ^ b[i]]
}

/// One row of MixColumns, by Horner's rule over the bits of the matrix's entries.
#[inline(always)]
fn mix<V: Vector, B: Bytes<V, N>, const N: usize>(
    rows: &[[V; N]; MAX_DIMENSION],
    terms: &[u8],
) -> [V; N] {
    let mut sum = [rows[0][0].splat(0); N];
    for mut sources in terms.iter().rev().copied() {
        sum = B::double(sum);
        while sources != 0 {
            sum = add(sum, rows[sources.trailing_zeros() as usize]);
            sources &= sources - 1;
        }
    }
    sum
}
