//! AES, wide Rijndael and BMC-AES.
//!
//! A wide state is two halves, each in the first columns of a vector. Before each round they trade
//! bytes and are shuffled, so that AES's own ShiftRows completes the wide one.
//!
//! ```text
//! row 1 of eight columns      low half      high half
//! before                      0 1 2 3       4 5 6 7
//! traded                      4 1 2 3       0 5 6 7
//! after AES's ShiftRows       1 2 3 4       5 6 7 0
//! ```
//!
//! A 512-bit vector can move any byte anywhere. There, two 32-byte states lie in a vector just as they do
//! in memory, and one permutation is the whole trade.

use super::{Form, Position, Rounds, State, aes_destination};
use crate::arch::{Isa, Vector};
use crate::block::ByteArray;
use crate::bytes::After;
use crate::ciphers::aes::AesShape;
use crate::ciphers::{Layer, Shape};
use crate::kernels::{ENCRYPT, bitsliced};
use crate::word::Word;

/// A shape with 4, 6 or 8 columns of four rows, and the matrix of AES or of BMC-AES.
pub trait FourRows: Shape {
    const IS_WIDE: bool = Self::COLUMNS > 4;
    const IS_BINARY: bool = Self::MATRIX.coefficient_bits() == 1;
    const HALF_LEN: usize = Self::Block::LEN / 2;
}

impl FourRows for AesShape {}
#[cfg(any(feature = "rijndael", feature = "research"))]
impl FourRows for crate::ciphers::rijndael::Rijndael192Shape {}
#[cfg(any(feature = "rijndael", feature = "research"))]
impl FourRows for crate::ciphers::rijndael::Rijndael256Shape {}
#[cfg(feature = "research")]
impl FourRows for crate::ciphers::bmc::Bmc128Shape {}
#[cfg(feature = "research")]
impl FourRows for crate::ciphers::bmc::Bmc192Shape {}
#[cfg(feature = "research")]
impl FourRows for crate::ciphers::bmc::Bmc256Shape {}

/// For 12-byte halves, which are read and written as overlapping 16-byte pieces.
const DROP_FIRST_COLUMN: [u8; 16] = const_array![0; 16, |i| ((i + 4) % 16) as u8];
const LAST_COLUMN_FIRST: [u8; 16] = const_array![0; 16, |i| ((i + 12) % 16) as u8];
const THIRD_COLUMN_FIRST: [u8; 16] = const_array![0; 16, |i| ((i + 8) % 16) as u8];
const FIRST_COLUMN: [u8; 16] = const_array![0; 16, |i| if i < 4 { 0xff } else { 0 }];

/// Whether each vector holds whole states, and not one half of each.
const fn is_packed<S: FourRows, I: Isa>() -> bool {
    S::HALF_LEN == 16 && I::Vector::LEN == 64
}

impl<S: FourRows> Form for S {
    const PARTS: usize = if S::IS_WIDE { 2 } else { 1 };

    #[cfg_attr(not(unoptimised), inline(always))]
    fn load<I: Isa, const DECRYPT: bool>(isa: I, blocks: &[u8]) -> State<I> {
        if const { is_packed::<S, I>() } {
            return array![4, |part| isa.load(blocks.after(part % 2 * 64))];
        }
        let len = S::Block::LEN;
        halves::<S, I>(isa.load_strided(blocks, len), isa.load_strided(blocks.after(len - 16), len))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn store<I: Isa, const DECRYPT: bool>(_: I, [low, mut high, ..]: State<I>, blocks: &mut [u8]) {
        if const { is_packed::<S, I>() } {
            low.store(blocks);
            return high.store(blocks.after_mut(64));
        }
        let len = S::Block::LEN;
        low.store_strided(blocks, len);
        if const { S::HALF_LEN == 12 } {
            let overlap = low.shuffle(&THIRD_COLUMN_FIRST);
            high = high.shuffle(&LAST_COLUMN_FIRST).blend(overlap, &FIRST_COLUMN);
        }
        if const { S::IS_WIDE } {
            high.store_strided(blocks.after_mut(len - 16), len);
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn load_key<I: Isa>(isa: I, key: &[u8]) -> State<I> {
        if const { is_packed::<S, I>() } {
            return array![4, |_| join!(isa, |i| isa.narrow().load(key.after(i % 2 * 16)))];
        }
        halves::<S, I>(isa.broadcast(key), isa.broadcast(key.after(S::Block::LEN - 16)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn round<I: Rounds, const DECRYPT: bool>(isa: I, state: State<I>, key: State<I>) -> State<I> {
        let (mut state, key) = prepare::<S, I, DECRYPT>(state, key);
        unroll!(PART in 0..S::PARTS => {
            let (x, key) = (state[PART], key[PART]);
            state[PART] = if const { S::IS_BINARY } {
                isa.last_round::<DECRYPT>(x, key)
            } else {
                isa.round::<DECRYPT>(x, key)
            };
        });
        state
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn finish_round<I: Isa, const DECRYPT: bool>(mut state: State<I>) -> State<I> {
        unroll!(PART in 0..if S::IS_BINARY { S::PARTS } else { 0 } => {
            let opposite = state[PART].rotate_left(16);
            state[PART] = (state[PART] ^ opposite).rotate_left(24) ^ opposite;
        });
        state
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn last_round<I: Rounds, const DECRYPT: bool>(
        isa: I,
        state: State<I>,
        key: State<I>,
    ) -> State<I> {
        let (mut state, key) = prepare::<S, I, DECRYPT>(state, key);
        unroll!(PART in 0..S::PARTS => {
            state[PART] = isa.last_round::<DECRYPT>(state[PART], key[PART]);
        });
        state
    }

    fn arrange_key<const DECRYPT: bool>(key: &mut [u8], position: Position, added_first: bool) {
        // The binary mixing comes after the instruction has added the key, and is its own inverse.
        if S::IS_BINARY && position == Position::Inner && !added_first {
            bitsliced::mix_block::<S, ENCRYPT>(key);
        }
    }
}

#[inline(always)]
fn halves<S: FourRows, I: Isa>(front: I::Vector, back: I::Vector) -> State<I> {
    let high = if S::HALF_LEN == 12 { back.shuffle(&DROP_FIRST_COLUMN) } else { back };
    [front, high, front, front]
}

/// The state and key as the AES round must see them.
#[inline(always)]
fn prepare<S: FourRows, I: Rounds, const DECRYPT: bool>(
    state: State<I>,
    key: State<I>,
) -> (State<I>, State<I>) {
    if const { !S::IS_WIDE } {
        return (state, key);
    }
    let key = if const { I::ADDS_KEY_FIRST } { trade::<S, I, DECRYPT>(key) } else { key };
    (trade::<S, I, DECRYPT>(state), key)
}

#[cfg_attr(not(unoptimised), inline(always))]
fn trade<S: FourRows, I: Isa, const DECRYPT: bool>([low, high, ..]: State<I>) -> State<I> {
    if const { is_packed::<S, I>() } {
        let indices = &const {
            const_array![0; 64, |i| {
                let shifted = i % 32 / 16 * 16 + aes_destination::<DECRYPT>(i % 16);
                (i / 32 * 32 + Layer::<S, DECRYPT>::source(shifted % S::Block::LEN)) as u8
            }]
        };
        return [low.permute_across(indices), high.permute_across(indices), low, low];
    }
    // The halves are the same distance apart both ways round, so one plan serves both.
    let (crossing, shuffle) = &const {
        let (mut crossing, mut shuffle) = ([0; 16], [0; 16]);
        let mut i = 0;
        while i < S::HALF_LEN {
            let source = Layer::<S, DECRYPT>::source(i);
            crossing[source % S::HALF_LEN] = if source < S::HALF_LEN { 0 } else { 0xff };
            shuffle[Layer::<AesShape, DECRYPT>::source(i)] = (source % S::HALF_LEN) as u8;
            i += 1;
        }
        (crossing, shuffle)
    };
    // A second blend would compete with the AES rounds for the same execution units.
    let traded = low.blend(high, crossing).pin();
    [traded.shuffle(shuffle), (low ^ high ^ traded).shuffle(shuffle), low, low]
}
