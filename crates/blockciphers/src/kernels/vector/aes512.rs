//! AES-512 as four AES states.
//!
//! Part `p` holds the rows of parity `p % 2` and the columns of parity `p / 2`. Among rows of one
//! parity, the matrix is AES's with the rows reflected. Between parities it is all ones. So a round
//! is an AES round on each part, the column sums of its partner, and one shuffle.
//!
//! ```text
//! the part that holds each byte     column 0 1 2 3 4 5 6 7
//!                                   row 0: 0 2 0 2 0 2 0 2
//!                                   row 1: 1 3 1 3 1 3 1 3    and so on down
//! ```
//!
//! The bytes never leave their parts, but their order within a part changes. A [`Layout`] names each
//! order, and every shuffle is derived from the two layouts that it joins:
//!
//! ```text
//!        SPLIT, exchange_words         shuffle           AES's ShiftRows          AES's MixColumns
//! block ----------------------> GATHERED ---> ENTERING ----------------> SHIFTED -----------------> MIXED
//!       <----------------------    ^              ^                        |                          |
//!        exchange_words, JOIN      |              '-- partner sums, shuffle --------------------------'
//!                                  '------------- shuffle, after the last round
//! ```

use super::{Form, Position, Rounds, State, aes_destination};
use crate::arch::{Isa, Vector};
use crate::bytes::After;
use crate::ciphers::{Layer, aes512::Aes512Shape};
use crate::field::invert_permutation;
use crate::word::Word;

/// For each byte of each part, its index in the block.
type Layout = [u8; 64];
type Shuffles = [[u8; 16]; 4];

const fn layout(reflected: bool) -> Layout {
    const_array![0; 64, |i| {
        let (part, column, row) = (i / 16, i / 4 % 4, i % 4);
        let row = if reflected { (8 - row - part % 2) % 4 } else { row };
        (8 * (2 * column + part / 2) + 2 * row + part % 2) as u8
    }]
}

const PLAIN: Layout = layout(false);

/// ShiftRows moves odd rows to columns of the other parity, so those two parts change places.
const SOURCE_PART: [usize; 4] = [0, 3, 2, 1];

struct Layouts<const DECRYPT: bool>;

impl<const DECRYPT: bool> Layouts<DECRYPT> {
    /// After the instruction's ShiftRows, and after its MixColumns.
    const SHIFTED: Layout = layout(DECRYPT);
    const MIXED: Layout = layout(!DECRYPT);

    /// Before the instruction.
    const ENTERING: Layout = const_array![0; 64, |i| {
        let shifted = i / 16 * 16 + aes_destination::<DECRYPT>(i % 16);
        Layer::<Aes512Shape, DECRYPT>::source(Self::SHIFTED[shifted] as usize) as u8
    }];
}

const fn shuffles(from: &Layout, to: &Layout) -> Shuffles {
    let position = invert_permutation(from);
    const_array![[0; 16]; 4, |part| {
        const_array![0; 16, |i| position[to[16 * part + i] as usize] % 16]
    }]
}

/// Sorts pair `n` of columns into one word for each part, with part `p` in word `p ^ n`.
const SPLIT: Shuffles =
    const_array![[0; 16]; 4, |pair| const_array![0; 16, |i| PLAIN[((i / 4) ^ pair) * 16 + i % 4]]];
const JOIN: Shuffles = const_array![[0; 16]; 4, |pair| invert_permutation(&SPLIT[pair])];

/// What [`exchange_words`] makes of the split pairs.
const GATHERED: Layout = const_array![0; 64, |i| PLAIN[i ^ (i / 16 * 4)]];

/// Moves word `w` of vector `n` to vector `n ^ w`. Unlike a transposition, it needs no shuffle.
#[inline(always)]
fn exchange_words<V: Vector>(vectors: [V; 4]) -> [V; 4] {
    // Pinned, or the optimiser would merge the blends with the shuffles around them, for the worse.
    let mut vectors = array![4, |n| vectors[n].pin()];
    unroll!(BIT in 0..2 => {
        let mask = &const { const_array![0; 16, |i| if (i / 4) >> BIT & 1 == 1 { 0xff } else { 0 }] };
        vectors = array![4, |n| vectors[n].blend(vectors[n ^ (1 << BIT)], mask).pin()];
    });
    vectors
}

/// Turns four 512-bit vectors that each hold a state into four that each hold a part, and back.
#[inline(always)]
fn transpose_blocks<I: Isa>(isa: I, mut vectors: State<I>) -> State<I> {
    // Each step exchanges one bit of a block's index with the same bit of its vector's.
    unroll!(STEP in 0..2 => {
        let bit = 1 << STEP;
        vectors = array![4, |n| {
            join!(isa, |i| vectors[n & !bit | i & bit].block(i & !bit | n & bit)).pin()
        }];
    });
    vectors
}

#[inline(always)]
fn reenter<V: Vector>(parts: [V; 4], shuffles: &Shuffles) -> [V; 4] {
    array![4, |part| parts[SOURCE_PART[part]].shuffle(&shuffles[part])]
}

/// Adds to each byte the sum of the same column in the rows of the other parity.
#[inline(always)]
fn add_partner_sums<V: Vector>(parts: [V; 4]) -> [V; 4] {
    const REVERSED: [u8; 16] = const_array![0; 16, |i| i as u8 ^ 3];
    const NEIGHBOURS: [u8; 16] = const_array![0; 16, |i| i as u8 ^ 1];
    array![4, |part| {
        let pairs = parts[part ^ 1] ^ parts[part ^ 1].shuffle(&REVERSED);
        ((parts[part] ^ pairs) ^ pairs.shuffle(&NEIGHBOURS)).pin()
    }]
}

impl Form for Aes512Shape {
    const PARTS: usize = 4;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn load<I: Isa, const DECRYPT: bool>(isa: I, blocks: &[u8]) -> State<I> {
        // A 512-bit vector holds a whole state, which one permutation puts in any layout.
        if const { I::Vector::LEN == 64 } {
            let entering = &Layouts::<DECRYPT>::ENTERING;
            return transpose_blocks(
                isa,
                array![4, |i| isa.load(blocks.after(64 * i)).permute_across(entering)],
            );
        }
        let pairs = array![4, |pair| {
            isa.load_strided(blocks.after(16 * pair), 64).shuffle(&SPLIT[pair])
        }];
        let entering = &const { shuffles(&GATHERED, &Layouts::<DECRYPT>::ENTERING) };
        reenter(exchange_words(pairs), entering)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn store<I: Isa, const DECRYPT: bool>(isa: I, state: State<I>, blocks: &mut [u8]) {
        if const { I::Vector::LEN == 64 } {
            let leaving = &const { invert_permutation(&Layouts::<DECRYPT>::SHIFTED) };
            let states = transpose_blocks(isa, state);
            return unroll!(INDEX in 0..4 => { states[INDEX].permute_across(leaving).store(blocks.after_mut(64 * INDEX)); });
        }
        let leaving = &const { shuffles(&Layouts::<DECRYPT>::SHIFTED, &GATHERED) };
        let pairs = exchange_words(array![4, |part| state[part].shuffle(&leaving[part])]);
        unroll!(PAIR in 0..4 => {
            pairs[PAIR].shuffle(&JOIN[PAIR]).store_strided(blocks.after_mut(16 * PAIR), 64);
        });
    }

    #[inline(always)]
    fn load_key<I: Isa>(isa: I, key: &[u8]) -> State<I> {
        array![4, |part| isa.broadcast(key.after(16 * part))]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn round<I: Rounds, const DECRYPT: bool>(
        isa: I,
        mut state: State<I>,
        key: State<I>,
    ) -> State<I> {
        unroll!(PART in 0..4 => { state[PART] = isa.round::<DECRYPT>(state[PART], key[PART]); });
        state
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn finish_round<I: Isa, const DECRYPT: bool>(state: State<I>) -> State<I> {
        let next = &const { shuffles(&Layouts::<DECRYPT>::MIXED, &Layouts::<DECRYPT>::ENTERING) };
        reenter(add_partner_sums(state), next)
    }

    #[inline(always)]
    fn last_round<I: Rounds, const DECRYPT: bool>(
        isa: I,
        mut state: State<I>,
        key: State<I>,
    ) -> State<I> {
        unroll!(PART in 0..4 => {
            state[PART] = isa.last_round::<DECRYPT>(state[PART], key[PART]);
        });
        state
    }

    fn arrange_key<const DECRYPT: bool>(key: &mut [u8], position: Position, added_first: bool) {
        let before_sums = position == Position::Inner && !added_first;
        let layout = match position {
            Position::Last => &Layouts::<DECRYPT>::SHIFTED,
            _ if before_sums => &Layouts::<DECRYPT>::MIXED,
            _ => &Layouts::<DECRYPT>::ENTERING,
        };
        let arranged = layout.map(|index| key[usize::from(index)]);
        for (index, byte) in key.iter_mut().enumerate() {
            // The round adds the partner sums after the key is in, so it adds the key's sums too. Doing that twice changes
            // nothing, so doing it here first cancels it.
            let partners = &arranged.after((index ^ 16) & !3)[..if before_sums { 4 } else { 0 }];
            *byte = partners.iter().fold(arranged[index], |sum, partner| sum ^ partner);
        }
    }
}
