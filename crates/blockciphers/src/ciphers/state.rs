//! The state of a Rijndael cipher, and the steps of its round, as FIPS 197 defines them.

use super::{Layer, MAX_DIMENSION, Shape};
use crate::block::ByteArray;
use crate::field::{AES, sbox};
use core::fmt;

/// A step of a round that needs no key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Puts each byte through the S-box.
    SubBytes,
    /// Rotates each row to the left by its offset.
    ShiftRows,
    /// Multiplies each column by the matrix. The last round leaves it out.
    MixColumns,
}

/// A block as `ROWS × COLUMNS` bytes, for watching a cipher work. It prints as that grid.
///
/// It is for study: **its S-box is a table, which leaks through cache timing.**
///
/// ```
/// use blockciphers::describe::{AesShape, State, Step};
///
/// let mut state = State::<AesShape>::new(core::array::from_fn(|i| i as u8));
/// state.apply(Step::ShiftRows);
/// assert_eq!(state.to_string(), "00 04 08 0c\n05 09 0d 01\n0a 0e 02 06\n0f 03 07 0b");
/// state.undo(Step::ShiftRows);
/// assert_eq!(state.block()[..4], [0, 1, 2, 3]);
/// ```
pub struct State<S: Shape>(S::Block);

impl<S: Shape> State<S> {
    /// Fills the state a column at a time.
    pub fn new(block: S::Block) -> Self {
        Self(block)
    }

    /// The bytes, a column at a time.
    pub fn block(&self) -> &S::Block {
        &self.0
    }

    /// AddRoundKey, which is its own inverse.
    #[inline]
    pub fn add_round_key(&mut self, key: &S::Block) {
        self.0.as_mut().iter_mut().zip(key.as_ref()).for_each(|(byte, key)| *byte ^= key);
    }

    /// Takes a step.
    #[inline]
    pub fn apply(&mut self, step: Step) {
        take_step::<S, false>(step, self.0.as_mut());
    }

    /// Takes the inverse of a step.
    #[inline]
    pub fn undo(&mut self, step: Step) {
        take_step::<S, true>(step, self.0.as_mut());
    }
}

#[inline(always)]
pub fn take_step<S: Shape, const INVERSE: bool>(step: Step, state: &mut [u8]) {
    match step {
        Step::SubBytes => sub_bytes(state, sbox(INVERSE)),
        Step::ShiftRows => shift_rows::<S, INVERSE>(state),
        Step::MixColumns => mix_columns::<S, INVERSE>(state),
    }
}

#[inline(never)]
fn sub_bytes(state: &mut [u8], sbox: &[u8; 256]) {
    for byte in state {
        *byte = sbox[usize::from(*byte)];
    }
}

fn shift_rows<S: Shape, const INVERSE: bool>(state: &mut [u8]) {
    let mut shifted = S::Block::ZERO;
    for (i, byte) in shifted.as_mut().iter_mut().enumerate() {
        *byte = state[Layer::<S, INVERSE>::source(i)];
    }
    state.copy_from_slice(shifted.as_ref());
}

fn mix_columns<S: Shape, const INVERSE: bool>(state: &mut [u8]) {
    for column in state.chunks_exact_mut(S::ROWS) {
        let mixed = &mut [0; MAX_DIMENSION][..S::ROWS];
        unroll!(ROW in 0..S::ROWS => { mixed[ROW] = product::<S, INVERSE, ROW>(column); });
        column.copy_from_slice(mixed);
    }
}

/// Unrolled, so that every shape multiplies by constants, as hand-written code for it would.
#[inline(always)]
fn product<S: Shape, const INVERSE: bool, const ROW: usize>(column: &[u8]) -> u8 {
    let mut sum = 0;
    unroll!(I in 0..S::ROWS => {
        sum ^= AES.mul(const { Layer::<S, INVERSE>::MATRIX.entry(ROW, I) }, column[I]);
    });
    sum
}

/// A line of hexadecimal bytes for each row.
pub fn write_grid(f: &mut fmt::Formatter<'_>, bytes: &[u8], rows: usize) -> fmt::Result {
    for row in 0..rows {
        for (column, byte) in bytes[row..].iter().step_by(rows).enumerate() {
            let gap = if column > 0 {
                " "
            } else if row > 0 {
                "\n"
            } else {
                ""
            };
            write!(f, "{gap}{byte:02x}")?;
        }
    }
    Ok(())
}

impl<S: Shape> fmt::Display for State<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_grid(f, self.0.as_ref(), S::ROWS)
    }
}

impl<S: Shape> fmt::Debug for State<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("State").field(&self.0.as_ref()).finish()
    }
}

impl<S: Shape> Clone for State<S> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<S: Shape> PartialEq for State<S> {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref() == other.0.as_ref()
    }
}

impl<S: Shape> Eq for State<S> {}
