//! What a key needs to know about its description.

use super::{Internal, Sealed};
use crate::arch::RoundKeys;
use crate::block::ByteArray;
use crate::ciphers::aes::AesShape;
use crate::ciphers::{Layer, Matrix, Rijndael, Shape, Step, same_shape, take_step};
use crate::engine::{Engines, engines};
use crate::kernels::reference;

/// A block cipher without a key, by the dimensions of its state. With one, it is a
/// [`BlockCipher`](crate::BlockCipher).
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
    const ENGINES: Engines;
    #[doc(hidden)]
    const FAMILY: Option<Family>;
    #[doc(hidden)]
    fn trace(_: Internal, keys: &[u8], block: Self::Block, watch: impl FnMut(usize, &Self::Block));
}

/// What run-time code knows of a member of the Rijndael family.
#[derive(Clone, Copy)]
pub struct Family {
    pub(crate) has_aes_shape: bool,
    pub(crate) steps: [fn(Step, &mut [u8]); 2],
}

impl Family {
    /// The key's length, if this is AES as FIPS 197 has it.
    #[inline(always)]
    pub(crate) const fn aes_key_len(self, key_len: usize, rounds: usize) -> Option<usize> {
        let is_aes = matches!((key_len, rounds), (16, 10) | (24, 12) | (32, 14));
        if self.has_aes_shape && is_aes { Some(key_len) } else { None }
    }
}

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
    const ENGINES: Engines = {
        let _checked = Self::ROUND_KEYS_LEN;
        engines::<S>()
    };
    const FAMILY: Option<Family> = Some(Family {
        has_aes_shape: same_shape::<S, AesShape>(),
        steps: [take_step::<S, false>, take_step::<S, true>],
    });

    fn trace(_: Internal, keys: &[u8], block: S::Block, watch: impl FnMut(usize, &S::Block)) {
        reference::encrypt::<S>(keys, block, watch);
    }
}

#[cfg(feature = "seed")]
impl Sealed for crate::ciphers::seed::SeedAlgorithm {}

#[cfg(feature = "seed")]
impl Algorithm for crate::ciphers::seed::SeedAlgorithm {
    type Block = [u8; 16];
    type Key = [u8; 16];
    const ROWS: usize = 4;
    const COLUMNS: usize = 4;
    const ROUNDS: usize = 16;
    const LINEAR_LAYER: Option<(&'static [usize], Matrix)> = None;

    type RoundKeys = [u8; 128];
    const ZERO_KEYS: [u8; 128] = [0; 128];
    const ROUND_KEYS_LEN: usize = 128;
    const ENGINES: Engines = crate::engine::seed::ENGINES;
    const FAMILY: Option<Family> = None;

    fn trace(_: Internal, keys: &[u8], block: [u8; 16], watch: impl FnMut(usize, &[u8; 16])) {
        crate::kernels::seed::reference::encrypt(keys, block, watch);
    }
}
