//! The round function of a member of the Rijndael family, as data.

use super::matrix::{MAX_DIMENSION, Matrix};
use crate::block::ByteArray;
use core::marker::PhantomData;

/// The state's dimensions and the linear layer of a cipher in the Rijndael family.
///
/// Input byte `i` is at row `i % ROWS` and column `i / ROWS`. The [module](crate::describe) has an
/// example. A shape that cannot work fails to build, with a message that says why.
pub trait Shape: Sized + 'static {
    /// `[u8; ROWS * COLUMNS]`.
    type Block: ByteArray;
    /// From 2 to 8.
    const ROWS: usize;
    /// From 2 to 8.
    const COLUMNS: usize;
    /// How far ShiftRows rotates each row to the left.
    const SHIFTS: &'static [usize];
    /// What MixColumns multiplies each column by.
    const MATRIX: Matrix;
}

/// The member of the Rijndael family with shape `S`, a key of `KEY_LEN` bytes and `ROUNDS` rounds.
///
/// It uses AES's S-box, and AES's key schedule with a column as the word.
pub struct Rijndael<S, const KEY_LEN: usize, const ROUNDS: usize>(PhantomData<fn() -> S>);

/// Whether two shapes have the same round, whoever wrote them.
pub const fn same_shape<A: Shape, B: Shape>() -> bool {
    let (a, b) = (Layer::<A, false>::MATRIX, Layer::<B, false>::MATRIX);
    let (mut same, mut i) = (A::ROWS == B::ROWS && A::COLUMNS == B::COLUMNS, 0);
    while i < MAX_DIMENSION * MAX_DIMENSION {
        let (row, column) = (i / MAX_DIMENSION, i % MAX_DIMENSION);
        same &= Layer::<A, false>::SHIFTS[row] == Layer::<B, false>::SHIFTS[row];
        same &= a.entry(row, column) == b.entry(row, column);
        i += 1;
    }
    same
}

/// The checked linear layer of one direction. Decryption is the equivalent inverse cipher, so it
/// has the same steps in the same order as encryption.
pub struct Layer<S, const DECRYPT: bool>(PhantomData<S>);

impl<S: Shape, const DECRYPT: bool> Layer<S, DECRYPT> {
    pub const MATRIX: Matrix = {
        assert!(S::ROWS >= 2 && S::ROWS <= MAX_DIMENSION, "a state has 2 to 8 rows");
        assert!(S::COLUMNS >= 2 && S::COLUMNS <= MAX_DIMENSION, "a state has 2 to 8 columns");
        assert!(S::Block::LEN == S::ROWS * S::COLUMNS, "Block must have ROWS * COLUMNS bytes");
        assert!(S::MATRIX.size() == S::ROWS, "MATRIX must have as many rows as the state");
        let Some(inverse) = S::MATRIX.inverse() else {
            panic!("MATRIX is singular, so nothing could be decrypted");
        };
        if DECRYPT { inverse } else { S::MATRIX }
    };

    /// Left rotations, with zeros for the rows that do not exist.
    pub const SHIFTS: [usize; MAX_DIMENSION] = {
        assert!(S::SHIFTS.len() == S::ROWS, "SHIFTS must have one offset for each row");
        const_array![0; MAX_DIMENSION, |row| {
            let shift = if row < S::ROWS { S::SHIFTS[row] } else { 0 };
            assert!(shift < S::COLUMNS, "every offset in SHIFTS must be less than COLUMNS");
            if DECRYPT { (S::COLUMNS - shift) % S::COLUMNS } else { shift }
        }]
    };

    /// Where ShiftRows takes byte `index` from.
    #[inline(always)]
    pub const fn source(index: usize) -> usize {
        let (row, column) = (index % S::ROWS, index / S::ROWS);
        (column + Self::SHIFTS[row]) % S::COLUMNS * S::ROWS + row
    }
}
