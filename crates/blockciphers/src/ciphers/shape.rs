//! The round function of a member of the Rijndael family, as data.

use super::matrix::{MAX_DIMENSION, Matrix};
use crate::bytes::ByteArray;
use crate::engine::{Engine, Technique, rijndael};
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

    /// The catalogue's shapes override this with kernels compiled in this crate.
    #[doc(hidden)]
    #[inline(always)]
    fn engine(technique: Technique) -> &'static Engine {
        match technique {
            Technique::ConstantTime | Technique::ConstantTimeForward => {
                &const { rijndael::bitsliced::<Self>() }
            }
            Technique::Table => &const { rijndael::table::<Self>() },
            Technique::Reference => &const { rijndael::reference::<Self>() },
        }
    }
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

/// Overrides [`Shape::engine`], so that users' crates link to kernels instead of compiling them.
macro_rules! compiled_here {
    ($shape:ty, $constant_time:expr) => {
        #[inline(always)]
        fn engine(technique: $crate::engine::Technique) -> &'static $crate::engine::Engine {
            use $crate::engine::{Engine, Technique, rijndael};
            static CONSTANT_TIME: Engine = $constant_time;
            static FORWARD: Engine = $constant_time.forward_only();
            static TABLE: Engine = rijndael::table::<$shape>();
            static REFERENCE: Engine = rijndael::reference::<$shape>();
            match technique {
                Technique::ConstantTime => &CONSTANT_TIME,
                Technique::ConstantTimeForward => &FORWARD,
                Technique::Table => &TABLE,
                Technique::Reference => &REFERENCE,
            }
        }
    };
    ($shape:ty) => {
        compiled_here!($shape, rijndael::vector::<$shape>());
    };
}
