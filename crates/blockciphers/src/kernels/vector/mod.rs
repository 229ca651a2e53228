//! The catalogue's Rijndael shapes on a vector AES round, whether hardware or built from shuffles.

#[cfg(feature = "research")]
mod aes512;
mod four_rows;
mod key_schedule;
mod round;
mod shuffled;

pub use key_schedule::ExpandKey;
pub use round::{Rounds, Steps};
pub use shuffled::{basis, sum_of_look_ups};

use super::{ENCRYPT, FEW_REGISTERS, bitsliced, whole_batches};
use crate::arch::{Isa, Kernel, Vector};
use crate::bytes::ByteArray;
use crate::ciphers::Shape;
use crate::word::Word;
use core::marker::PhantomData;

/// A block in the first [`Form::PARTS`] vectors, and another in each further 128 bits of them.
pub type State<I> = [<I as Isa>::Vector; 4];

/// Where in the cipher a round key is added.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    First,
    Inner,
    Last,
}

/// How a shape's round is made from AES rounds.
pub trait Form: Shape {
    const PARTS: usize;

    fn load<I: Isa, const DECRYPT: bool>(isa: I, blocks: &[u8]) -> State<I>;
    fn store<I: Isa, const DECRYPT: bool>(state: State<I>, blocks: &mut [u8]);
    fn load_key<I: Isa>(isa: I, key: &[u8]) -> State<I>;
    /// A round up to and including its AES rounds.
    fn round<I: Rounds, const DECRYPT: bool>(isa: I, state: State<I>, key: State<I>) -> State<I>;
    /// The mixing that those leave undone.
    fn finish_round<I: Isa, const DECRYPT: bool>(state: State<I>) -> State<I>;
    fn last_round<I: Rounds, const DECRYPT: bool>(
        isa: I,
        state: State<I>,
        key: State<I>,
    ) -> State<I>;

    /// Rewrites a round key so that it is right at the point where the AES round adds it.
    fn arrange_key<const DECRYPT: bool>(key: &mut [u8], position: Position, added_first: bool);
}

/// Any number of blocks. The input is the round keys.
pub struct Blocks<S, const DECRYPT: bool>(pub PhantomData<S>);

impl<I: Rounds<Narrow: Rounds>, S: Form, const DECRYPT: bool> Kernel<I> for Blocks<S, DECRYPT> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: &mut [u8]) {
        let data = if const { interleaved::<I, S>() == 8 } {
            groups::<I, S, DECRYPT, 8>(isa, keys, data)
        } else if const { interleaved::<I, S>() == 4 } {
            groups::<I, S, DECRYPT, 4>(isa, keys, data)
        } else if const { interleaved::<I, S>() == 2 } {
            groups::<I, S, DECRYPT, 2>(isa, keys, data)
        } else {
            data
        };
        let data = groups::<I, S, DECRYPT, 1>(isa, keys, data);
        if const { I::Vector::LEN > 16 } {
            groups::<I::Narrow, S, DECRYPT, 1>(isa.narrow(), keys, data);
        }
    }
}

/// Enough independent states to hide latency, and no more than the registers hold.
const fn interleaved<I: Rounds, S: Form>() -> usize {
    (if I::HARDWARE { 8 } else { 2 }) / (if FEW_REGISTERS { 2 } else { 1 }) / S::PARTS
}

/// Runs `N` states at a time, and returns what is left over.
#[inline(always)]
fn groups<'a, I: Rounds, S: Form, const DECRYPT: bool, const N: usize>(
    isa: I,
    keys: &[u8],
    data: &'a mut [u8],
) -> &'a mut [u8] {
    let state_len = S::Block::LEN * I::Vector::LEN / 16;
    let steps = Steps::new(keys, S::Block::LEN, I::ADDS_KEY_FIRST);
    let (whole, rest) = whole_batches(data, N * state_len);
    for group in whole.chunks_exact_mut(N * state_len) {
        let whitening = S::load_key(isa, steps.whitening);
        let mut states = [whitening; N];
        unroll!(INDEX in 0..N => {
            let state = S::load::<I, DECRYPT>(isa, &group[INDEX * state_len..][..state_len]);
            states[INDEX] = const_array![state[0]; 4, |part| {
                let entered = isa.enter::<DECRYPT>(state[part]);
                if I::ADDS_KEY_FIRST { entered } else { entered ^ whitening[part] }
            }];
        });
        mixing_rounds::<I, S, DECRYPT, N>(isa, steps.mixing, &mut states);
        let key = S::load_key(isa, steps.last);
        unroll!(INDEX in 0..N => {
            let state = S::last_round::<I, DECRYPT>(isa, states[INDEX], key);
            let state = const_array![state[0]; 4, |part| isa.leave::<DECRYPT>(
                if I::ADDS_KEY_FIRST { state[part] ^ whitening[part] } else { state[part] }
            )];
            S::store::<I, DECRYPT>(state, &mut group[INDEX * state_len..][..state_len]);
        });
    }
    rest
}

/// Keeps each state's AES rounds away from the mixing that waits for them.
#[inline(always)]
fn mixing_rounds<I: Rounds, S: Form, const DECRYPT: bool, const N: usize>(
    isa: I,
    keys: &[u8],
    states: &mut [State<I>; N],
) {
    // Usually every key leads: all states start its round, and then all finish it. Two large states
    // do better out of step, each finishing a round only when the following key needs it.
    let staggered = const { I::HARDWARE && N == 2 && S::PARTS == 4 };
    let (leading, following) = keys.split_at(if staggered { S::Block::LEN } else { keys.len() });
    for key in leading.chunks_exact(S::Block::LEN) {
        let key = S::load_key(isa, key);
        unroll!(INDEX in 0..N => {
            states[INDEX] = S::round::<I, DECRYPT>(isa, states[INDEX], key);
        });
        for key in following.chunks_exact(S::Block::LEN) {
            unroll!(INDEX in 0..N => {
                let state = S::finish_round::<I, DECRYPT>(states[INDEX]);
                let state = S::round::<I, DECRYPT>(isa, state, S::load_key(isa, key));
                states[INDEX] = const_array![state[0]; 4, |part| state[part].pin()];
            });
        }
        unroll!(INDEX in 0..N => {
            states[INDEX] = S::finish_round::<I, DECRYPT>(states[INDEX]);
        });
    }
}

/// CBC encryption for AES, which keeps the chain in a register and in the rounds' basis.
#[repr(C)]
pub struct CbcEncrypt<'a>(pub &'a mut [u8; 16]);

impl<I: Isa<Narrow: Rounds>> Kernel<I> for CbcEncrypt<'_> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: &mut [u8]) {
        const { assert!(I::Narrow::ADDS_KEY_FIRST) };
        let (isa, steps) = (isa.narrow(), Steps::new(keys, 16, true));
        let mut state = isa.enter::<ENCRYPT>(isa.load(self.0));
        for block in data.chunks_exact_mut(16) {
            state = state ^ isa.enter::<ENCRYPT>(isa.load(block));
            for key in steps.mixing.chunks_exact(16) {
                state = isa.round::<ENCRYPT>(state, isa.load(key));
            }
            state =
                isa.last_round::<ENCRYPT>(state, isa.load(steps.last)) ^ isa.load(steps.whitening);
            isa.leave::<ENCRYPT>(state).store(block);
        }
        isa.leave::<ENCRYPT>(state).store(self.0);
    }
}

/// Bulk data, bitsliced across vectors, for 4 × 4 states. It takes the same keys as [`Blocks`].
pub struct Sliced<S, const DECRYPT: bool>(pub PhantomData<S>);

/// [`Sliced`] takes multiples of this many bytes: one batch of the widest vectors.
pub const SLICED_LEN: usize = 1024;

impl<I: Rounds, S: Shape, const DECRYPT: bool> Kernel<I> for Sliced<S, DECRYPT> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: &mut [u8]) {
        const ROWS: [[u8; 16]; 4] =
            const_array![[0; 16]; 4, |row| const_array![0; 16, |i| (i % 4 * 4 + row) as u8]];
        bitsliced::batches::<I, S, DECRYPT, 1, 4>(
            isa,
            keys,
            data,
            #[inline(always)]
            |key| {
                let key = isa.leave::<DECRYPT>(isa.broadcast(key));
                const_array![[key]; 4, |row| [key.shuffle(&ROWS[row])]]
            },
            #[inline(always)]
            |state, key| bitsliced::substitute::<_, DECRYPT>(bitsliced::add(state, key)),
        );
    }
}

/// Turns standard round keys into those that [`Blocks`] takes.
pub fn arrange_keys<S: Form, const DECRYPT: bool>(keys: &mut [u8], added_first: bool) {
    let count = keys.len() / S::Block::LEN;
    for (round, key) in keys.chunks_exact_mut(S::Block::LEN).enumerate() {
        let position = match round {
            0 => Position::First,
            _ if round + 1 == count => Position::Last,
            _ => Position::Inner,
        };
        S::arrange_key::<DECRYPT>(key, position, added_first);
    }
}

/// Puts round keys into the basis that the shuffled round keeps its state in.
#[inline(never)]
pub fn change_basis<const DECRYPT: bool>(keys: &mut [u8]) {
    for byte in keys {
        *byte = const { basis(DECRYPT) }.apply(*byte);
    }
}
