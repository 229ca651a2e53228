//! A catalogue shape's blocks, several at a time.
//!
//! A round has a long latency, so a group of independent states goes through each round together.
//! What is too short for a group goes through a state at a time.

use super::{Form, Rounds, State, Steps};
use crate::arch::{Buffers, Kernel, TUNED_FOR_IN_ORDER, Vector, reloaded};
use crate::block::ByteArray;
use crate::bytes::After;
use crate::word::Word;
use core::marker::PhantomData;

/// Any number of blocks. The input is the round keys.
pub struct Blocks<S, const DECRYPT: bool>(pub PhantomData<S>);

impl<I: Rounds<Narrow: Rounds>, S: Form, const DECRYPT: bool> Kernel<I> for Blocks<S, DECRYPT> {
    #[inline(always)]
    fn fills_widest(_: usize, data_len: usize) -> bool {
        data_len >= interleaved::<I, S>().min(8) * S::Block::LEN * I::Vector::BLOCKS
    }

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], mut data: Buffers) {
        if const { interleaved::<I, S>() >= 8 } {
            groups::<I, S, DECRYPT, 8>(isa, keys, &mut data);
        } else if const { interleaved::<I, S>() == 4 } {
            groups::<I, S, DECRYPT, 4>(isa, keys, &mut data);
        } else if const { interleaved::<I, S>() == 2 } {
            groups::<I, S, DECRYPT, 2>(isa, keys, &mut data);
        }
        groups::<I, S, DECRYPT, 1>(isa, keys, &mut data);
        if const { I::Vector::BLOCKS > 1 } {
            groups::<I::Narrow, S, DECRYPT, 1>(isa.narrow(), keys, &mut data);
        }
    }
}

/// Enough independent states to hide latency, and no more than the registers hold.
const fn interleaved<I: Rounds, S: Form>() -> usize {
    // A round made of shuffles has four times the temporaries.
    let states = I::IN_FLIGHT / (if I::HARDWARE { 1 } else { 4 }) / S::PARTS;
    // Built for size, x86 keeps a binary matrix's shuffles in registers too, and would spill round keys.
    let is_crowded = cfg!(all(for_size, vectors = "x86")) && S::MATRIX.coefficient_bits() == 1;
    if is_crowded && S::PARTS == 2 { states / 2 } else { states }
}

/// Takes `N` states at a time from the data, for as long as there are so many.
#[cfg_attr(not(unoptimised), inline(always))]
fn groups<I: Rounds, S: Form, const DECRYPT: bool, const N: usize>(
    isa: I,
    keys: &[u8],
    data: &mut Buffers,
) {
    let state_len = S::Block::LEN * I::Vector::BLOCKS;
    // With one state, x86 has registers to spare for the keys, and loading them again would slow short messages.
    let keys = if N > 1 || TUNED_FOR_IN_ORDER { reloaded(keys) } else { keys };
    let steps = Steps::new(keys, S::Block::LEN, I::ADDS_KEY_FIRST);
    while let Some(mut group) = data.take(N * state_len) {
        let whitening = S::load_key(isa, steps.whitening);
        let mut states = array![N, |index| {
            let state = S::load::<I, DECRYPT>(
                isa,
                group.source().after(index * state_len).before(state_len),
            );
            array![4, |part| {
                let entered = isa.enter::<DECRYPT>(state[part]);
                if I::ADDS_KEY_FIRST { entered } else { entered ^ whitening[part] }
            }]
        }];
        if const { I::HARDWARE && N >= 2 && S::PARTS == 4 } {
            mix_out_of_step::<I, S, DECRYPT, N>(isa, steps.mixing, &mut states);
        } else {
            mix_in_step::<I, S, DECRYPT, N>(isa, steps.mixing, &mut states);
        }
        let key = S::load_key(isa, steps.last);
        each!(N, |i| {
            let state = S::last_round::<I, DECRYPT>(isa, states[i], key);
            let state = array![4, |part| isa.leave::<DECRYPT>(if I::ADDS_KEY_FIRST {
                state[part] ^ whitening[part]
            } else {
                state[part]
            })];
            S::store::<I, DECRYPT>(
                isa,
                state,
                group.destination().after_mut(i * state_len).before_mut(state_len),
            );
        });
    }
}

/// All states start a round, and then all finish it.
#[inline(always)]
fn mix_in_step<I: Rounds, S: Form, const DECRYPT: bool, const N: usize>(
    isa: I,
    keys: &[u8],
    states: &mut [State<I>; N],
) {
    for key in keys.chunks_exact(S::Block::LEN) {
        let key = S::load_key(isa, key);
        each!(N, |i| states[i] = S::round::<I, DECRYPT>(isa, states[i], key));
        each!(N, |i| states[i] = S::finish_round::<I, DECRYPT>(states[i]));
    }
}

/// Each state finishes a round only when it is about to start the next, so that one large state's
/// shuffles run beside the other's AES rounds.
#[inline(always)]
fn mix_out_of_step<I: Rounds, S: Form, const DECRYPT: bool, const N: usize>(
    isa: I,
    keys: &[u8],
    states: &mut [State<I>; N],
) {
    let Some((first, following)) = keys.split_at_checked(S::Block::LEN) else { return };
    let first = S::load_key(isa, first);
    each!(N, |i| states[i] = S::round::<I, DECRYPT>(isa, states[i], first));
    for key in following.chunks_exact(S::Block::LEN) {
        each!(N, |i| {
            let state = S::finish_round::<I, DECRYPT>(states[i]);
            let state = S::round::<I, DECRYPT>(isa, state, S::load_key(isa, key));
            states[i] = array![4, |part| state[part].pin()];
        });
    }
    each!(N, |i| states[i] = S::finish_round::<I, DECRYPT>(states[i]));
}
