//! The Rijndael family from word tables, as in section 5.2 of the Rijndael proposal.

use super::DECRYPT;
use super::schedule::{self, read_column, write_column};
use crate::block::ByteArray;
use crate::ciphers::{Layer, MAX_DIMENSION, Shape};
use crate::field::{AES, SBOX, sbox};
use core::marker::PhantomData;

/// For each row and byte, the column that the byte becomes after SubBytes and MixColumns.
struct Tables<S, const DECRYPT: bool>(PhantomData<S>);

impl<S: Shape, const DECRYPT: bool> Tables<S, DECRYPT> {
    const WIDE: &[[u64; 256]; 8] =
        &const_array![[0; 256]; 8, |row| if row < S::ROWS { Self::table(row) } else { [0; 256] }];
    const NARROW: &[[u32; 256]; 4] =
        &const_array![[0; 256]; 4, |row| const_array![0; 256, |x| Self::WIDE[row][x] as u32]];

    /// Built up from multiples by two, because a product for every entry slows the compiler.
    const fn table(from: usize) -> [u64; 256] {
        let matrix = &Layer::<S, DECRYPT>::MATRIX;
        let mut multiple =
            const_array![0; 8, |to| if to < S::ROWS { matrix.row(to)[from] } else { 0 }];
        let (mut products, mut bit) = ([0; 256], 1);
        while bit < 256 {
            let (column, mut lower) = (u64::from_le_bytes(multiple), 0);
            while lower < bit {
                products[bit + lower] = column ^ products[lower];
                lower += 1;
            }
            (multiple, bit) = (const_array![0; 8, |to| AES.double(multiple[to])], 2 * bit);
        }
        let sbox = sbox(DECRYPT);
        const_array![0; 256, |x| products[sbox[x] as usize]]
    }

    #[inline(always)]
    fn look_up(row: usize, byte: u8) -> u64 {
        if const { S::ROWS <= 4 } {
            Self::NARROW[row % 4][usize::from(byte)].into()
        } else {
            Self::WIDE[row][usize::from(byte)]
        }
    }
}

pub fn expand_key<S: Shape>(key: &[u8], encrypt: &mut [u8], decrypt: &mut [u8]) {
    schedule::expand::<S>(key, encrypt, |column| {
        u64::from_le_bytes(column.to_le_bytes().map(|byte| SBOX[usize::from(byte)]))
    });
    schedule::invert::<S>(encrypt, decrypt, |key| {
        for column in key.chunks_exact_mut(S::ROWS) {
            // The S-box cancels the inverse S-box in the tables, which leaves only their mixing.
            let unmixed = column.iter().enumerate().fold(0, |sum, (row, &byte)| {
                sum ^ Tables::<S, DECRYPT>::look_up(row, SBOX[usize::from(byte)])
            });
            write_column::<S>(unmixed, column);
        }
    });
}

pub fn blocks<S: Shape, const DECRYPT: bool>(keys: &[u8], data: &mut [u8]) {
    let (first, keys) = keys.split_at(S::Block::LEN);
    let (inner, last) = keys.split_at(keys.len() - S::Block::LEN);
    for block in data.chunks_exact_mut(S::Block::LEN) {
        let mut state = columns::<S>(first);
        for (column, input) in state.iter_mut().zip(columns::<S>(block)) {
            *column ^= input;
        }
        for key in inner.chunks_exact(S::Block::LEN) {
            state = round::<S, DECRYPT>(&state, key, Tables::<S, DECRYPT>::look_up);
        }
        state = round::<S, DECRYPT>(&state, last, |row, byte| {
            u64::from(sbox(DECRYPT)[usize::from(byte)]) << (8 * row)
        });
        for (bytes, column) in block.chunks_exact_mut(S::ROWS).zip(state) {
            write_column::<S>(column, bytes);
        }
    }
}

type Columns = [u64; MAX_DIMENSION];

#[inline(always)]
fn columns<S: Shape>(bytes: &[u8]) -> Columns {
    array![MAX_DIMENSION, |column| {
        if column < S::COLUMNS { read_column::<S>(&bytes[column * S::ROWS..]) } else { 0 }
    }]
}

#[inline(always)]
fn round<S: Shape, const DECRYPT: bool>(
    state: &Columns,
    key: &[u8],
    look_up: impl Fn(usize, u8) -> u64,
) -> Columns {
    let mut next = columns::<S>(key);
    unroll!(ROW in 0..S::ROWS => {
        let shift = Layer::<S, DECRYPT>::SHIFTS[ROW];
        for (column, sum) in next[..S::COLUMNS].iter_mut().enumerate() {
            *sum ^= look_up(ROW, (state[(column + shift) % S::COLUMNS] >> (8 * ROW)) as u8);
        }
    });
    next
}
