//! The Rijndael family as Boolean circuits, for any shape, on ordinary integers.
//!
//! Each row of the state has its own words, with a column in each byte of a lane. ShiftRows then
//! rotates words and MixColumns only XORs them, whatever the matrix: the "barrel-shiftrows" layout
//! of Adomnicai and Peyrin (*Fixslicing AES-like Ciphers*, 2020). Unlike fixslicing it does not
//! depend on the offsets, so one kernel serves every shape.
//!
//! A batch is eight blocks for each lane, with each bit of a byte in its own word. A lone block
//! keeps its bytes whole, and slices them only for the S-boxes.
#![allow(clippy::needless_range_loop, reason = "iterators stay calls in a build for size")]

mod layout;
mod linear;
pub mod planes;
mod sbox;

pub use sbox::substitute;

use super::{DECRYPT, ENCRYPT, schedule};
use crate::block::ByteArray;
use crate::bytes::{After, wipe};
use crate::ciphers::Shape;
use crate::field::SBOX_CONSTANT;
use crate::word::{Lanes, OneLane, Portable, Word};
use layout::{load_rows, store_rows};
use linear::{mix_bytes, mix_planes, shift_row};
use planes::{Planes, transpose_bits};

/// Batches that go through each round together, so that its key is sliced once for all of them.
const BATCHES: usize = if cfg!(target_os = "none") { 4 } else { 8 };
/// The same for a state of over 32 bytes, of which so many would take too much stack.
const LARGE_BATCHES: usize = if cfg!(target_os = "none") { 1 } else { 3 };

/// Calls a function whose last two constant parameters are the [`Rows`](layout::Rows) dimensions for `$shape`.
macro_rules! with_dimensions {
    ($shape:ty, $function:ident::<$($parameter:tt),*>($($argument:expr),*)) => {
        if const { <$shape>::ROWS <= 4 && <$shape>::COLUMNS <= 4 } {
            $function::<$($parameter),*, 1, 4>($($argument),*)
        } else if const { <$shape>::ROWS <= 4 } {
            $function::<$($parameter),*, 2, 4>($($argument),*)
        } else if const { <$shape>::COLUMNS <= 4 } {
            $function::<$($parameter),*, 1, 8>($($argument),*)
        } else {
            $function::<$($parameter),*, 2, 8>($($argument),*)
        }
    };
}

/// The standard round keys.
pub fn expand_key<S: Shape>(key: &[u8], keys: &mut [u8]) {
    schedule::expand::<S>(key, keys, |column| {
        let [low, high, ..] =
            substitute_rows::<ENCRYPT>([column as u32, (column >> 32) as u32, 0, 0]);
        (u64::from(high) << 32 | u64::from(low)) ^ u64::from_le_bytes([SBOX_CONSTANT; 8])
    });
}

/// The keys of the equivalent inverse cipher.
#[inline(never)]
pub fn invert_keys<S: Shape>(keys: &[u8], inverse: &mut [u8]) {
    schedule::invert::<S>(keys, inverse, mix_block::<S, DECRYPT>);
}

pub fn mix_block<S: Shape, const DECRYPT: bool>(block: &mut [u8]) {
    fn mix<S: Shape, const DECRYPT: bool, const W: usize, const R: usize>(block: &mut [u8]) {
        let mut rows = load_rows::<_, S, W, R>(OneLane, block, 0);
        mix_bytes::<S, DECRYPT, W, R>(&mut rows);
        store_rows::<_, S, W, R>(OneLane, rows, block);
    }
    with_dimensions!(S, mix::<S, DECRYPT>(block));
}

/// The portable kernel. Its keys have absorbed the S-box's constant.
#[inline(never)]
pub fn blocks<S: Shape, const DECRYPT: bool>(keys: &[u8], data: &mut [u8]) {
    with_dimensions!(S, portable::<S, DECRYPT>(keys, data));
}

#[inline(always)]
fn portable<S: Shape, const DECRYPT: bool, const W: usize, const R: usize>(
    keys: &[u8],
    data: &mut [u8],
) {
    if const { DECRYPT && !super::runs_in_bulk(DECRYPT) } {
        return lone_blocks::<S, DECRYPT, W, R>(keys, data);
    }
    let batch_len = 8 * <Portable as Lanes>::Word::LANES * S::Block::LEN;
    let (whole, tail) = super::whole_batches(data, batch_len);
    if !whole.is_empty() {
        batches::<_, S, DECRYPT, W, R>(Portable, keys, whole);
    }
    // A batch costs about as much as four lone blocks. A microcontroller has no stack to pad a large one.
    if const { !(cfg!(target_os = "none") && W * R > 8) } && tail.len() > 4 * S::Block::LEN {
        let mut padded = [S::Block::ZERO; 8 * <Portable as Lanes>::Word::LANES];
        let padded = &mut S::Block::flatten(&mut padded)[..batch_len];
        padded[..tail.len()].copy_from_slice(tail);
        batches::<_, S, DECRYPT, W, R>(Portable, keys, padded);
        tail.copy_from_slice(&padded[..tail.len()]);
        wipe(padded);
    } else {
        lone_blocks::<S, DECRYPT, W, R>(keys, tail);
    }
}

#[inline(always)]
fn lone_blocks<S: Shape, const DECRYPT: bool, const W: usize, const R: usize>(
    keys: &[u8],
    data: &mut [u8],
) {
    for block in data.chunks_exact_mut(S::Block::LEN) {
        lone_block::<S, DECRYPT, W, R>(keys, block);
    }
}

/// Out of line, so that all shapes share one circuit.
#[inline(never)]
fn add_and_substitute<T: Word, const DECRYPT: bool>(
    state: &Planes<T>,
    key: &Planes<T>,
) -> Planes<T> {
    substitute::<T, DECRYPT>(planes::add(state, key))
}

#[inline(never)]
fn batches<L: Lanes, S: Shape, const DECRYPT: bool, const W: usize, const R: usize>(
    lanes: L,
    keys: &[u8],
    data: &mut [u8],
) {
    let state = [[[lanes.splat(0); 8]; W]; R];
    if const { W * R > 8 } {
        batches_in::<L, S, DECRYPT, W, R>(&mut [state; LARGE_BATCHES + 3], lanes, keys, data);
    } else {
        batches_in::<L, S, DECRYPT, W, R>(&mut [state; BATCHES + 3], lanes, keys, data);
    }
}

#[inline(always)]
fn batches_in<L: Lanes, S: Shape, const DECRYPT: bool, const W: usize, const R: usize>(
    memory: &mut [[[Planes<L::Word>; W]; R]],
    lanes: L,
    keys: &[u8],
    data: &mut [u8],
) {
    let batch_len = 8 * L::Word::LANES * S::Block::LEN;
    let rounds = keys.len() / S::Block::LEN - 1;
    let [key, shifted, spare, states @ ..] = memory else { return };
    for chunk in data.chunks_mut(states.len() * batch_len) {
        let count = (chunk.len() / batch_len).min(states.len());
        for index in 0..count {
            layout::slice::<L, S, W, R>(
                lanes,
                &chunk.after(index * batch_len)[..batch_len],
                &mut states[index],
            );
        }
        for round in 0..rounds + 1 {
            let bytes = &keys.after(round * S::Block::LEN)[..S::Block::LEN];
            layout::slice_key(&load_rows::<L, S, W, R>(lanes, bytes, 0), key);
            if round == rounds {
                break;
            }
            let mixes = round + 1 < rounds;
            for state in &mut states[..count] {
                // One pass for each row, which stays in registers from the key to ShiftRows.
                for row in 0..S::ROWS {
                    let words = array![W, |word| {
                        add_and_substitute::<_, DECRYPT>(&state[row][word], &key[row][word])
                    }];
                    let to = if mixes { &mut shifted[row] } else { &mut state[row] };
                    shift_planes::<_, S, DECRYPT, W>(row, words, to);
                }
                if mixes {
                    mix_planes::<_, S, DECRYPT, W, R>(shifted, spare, state);
                }
            }
        }
        for index in 0..count {
            layout::add_and_unslice::<L, S, W, R>(
                lanes,
                &mut states[index],
                key,
                &mut chunk.after_mut(index * batch_len)[..batch_len],
            );
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn shift_planes<T: Word, S: Shape, const DECRYPT: bool, const W: usize>(
    row: usize,
    words: [Planes<T>; W],
    to: &mut [Planes<T>; W],
) {
    unroll!(ROW in 0..S::ROWS => {
        if row == ROW {
            each!(8, |bit| {
                let shifted = shift_row::<T, S, DECRYPT, ROW, W>(array![W, |word| words[word][bit]]);
                each!(W, |word| to[word][bit] = shifted[word])
            });
        }
    });
}

fn lone_block<S: Shape, const DECRYPT: bool, const W: usize, const R: usize>(
    keys: &[u8],
    block: &mut [u8],
) {
    let rounds = keys.len() / S::Block::LEN - 1;
    let mut state = load_rows::<_, S, W, R>(OneLane, block, 0);
    for (round, key) in keys.chunks_exact(S::Block::LEN).enumerate() {
        if round > 0 {
            for words in state.as_flattened_mut().as_chunks_mut().0 {
                *words = substitute_rows::<DECRYPT>(*words);
            }
            unroll!(ROW in 0..S::ROWS => {
                state[ROW] = shift_row::<_, S, DECRYPT, ROW, W>(state[ROW]);
            });
            if round < rounds {
                mix_bytes::<S, DECRYPT, W, R>(&mut state);
            }
        }
        let key = load_rows::<_, S, W, R>(OneLane, key, 0);
        each!(R, |row| each!(W, |word| state[row][word] ^= key[row][word]));
    }
    store_rows::<_, S, W, R>(OneLane, state, block);
}

/// The S-box without its constant, on 16 bytes.
#[inline(never)]
fn substitute_rows<const DECRYPT: bool>([a, b, c, d]: [u32; 4]) -> [u32; 4] {
    let planes = transpose_bits([a, b, c, d, 0, 0, 0, 0]);
    let [a, b, c, d, ..] = transpose_bits(substitute::<_, DECRYPT>(planes));
    [a, b, c, d]
}
