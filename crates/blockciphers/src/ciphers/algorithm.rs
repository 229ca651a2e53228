//! The one trait that every cipher implements.

use super::{Layer, Matrix, Shape};
use crate::arch::RoundKeys;
use crate::bytes::{ByteArray, Sealed};
use crate::engine::{Engine, Technique};
use core::marker::PhantomData;

/// A block cipher, by the dimensions of its state.
///
/// The trait is sealed. Another crate gets an implementation by giving [`Rijndael`] a [`Shape`].
pub trait Algorithm: Sealed + 'static {
    /// `[u8; ROWS * COLUMNS]`.
    type Block: ByteArray;
    /// The key, as an array of bytes.
    type Key: ByteArray;
    /// Rows of bytes in the state.
    const ROWS: usize;
    /// Columns of bytes in the state.
    const COLUMNS: usize;
    /// The number of rounds.
    const ROUNDS: usize;
    /// The offsets of ShiftRows and the matrix of MixColumns. SEED has neither.
    const LINEAR_LAYER: Option<(&'static [usize], Matrix)>;

    #[doc(hidden)]
    type RoundKeys: Copy + AsRef<[u8]> + AsMut<[u8]> + Send + Sync;
    #[doc(hidden)]
    const ZERO_KEYS: Self::RoundKeys;
    #[doc(hidden)]
    const ROUND_KEYS_LEN: usize;
    #[doc(hidden)]
    fn engine(technique: Technique) -> &'static Engine;
}

/// The member of the Rijndael family with shape `S`, a key of `KEY_LEN` bytes and `ROUNDS` rounds.
///
/// It uses AES's S-box, and AES's key schedule with a column as the word.
pub struct Rijndael<S, const KEY_LEN: usize, const ROUNDS: usize>(PhantomData<fn() -> S>);

impl<S: Shape, const KEY_LEN: usize, const ROUNDS: usize> Sealed for Rijndael<S, KEY_LEN, ROUNDS> {}

impl<S: Shape, const KEY_LEN: usize, const ROUNDS: usize> Algorithm
    for Rijndael<S, KEY_LEN, ROUNDS>
{
    type Block = S::Block;
    type Key = [u8; KEY_LEN];
    const ROWS: usize = S::ROWS;
    const COLUMNS: usize = S::COLUMNS;
    const ROUNDS: usize = ROUNDS;
    const LINEAR_LAYER: Option<(&'static [usize], Matrix)> = Some((S::SHIFTS, S::MATRIX));

    type RoundKeys = RoundKeys<S::Block, ROUNDS>;
    const ZERO_KEYS: Self::RoundKeys = RoundKeys::ZERO;
    const ROUND_KEYS_LEN: usize = {
        let _checked = (Layer::<S, false>::MATRIX, Layer::<S, false>::SHIFTS);
        let len = S::Block::LEN * (ROUNDS + 1);
        assert!(ROUNDS > 0, "a cipher has at least one round");
        assert!(
            KEY_LEN > 0 && KEY_LEN.is_multiple_of(S::ROWS),
            "the key must be one or more whole columns"
        );
        assert!(KEY_LEN <= len, "there are too few rounds to use the whole key");
        len
    };

    #[inline(always)]
    fn engine(technique: Technique) -> &'static Engine {
        let _checked = const { Self::ROUND_KEYS_LEN };
        S::engine(technique)
    }
}
