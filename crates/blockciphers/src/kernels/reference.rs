//! The Rijndael family a byte at a time, to be read beside FIPS 197.

use super::{DECRYPT, ENCRYPT};
use crate::bytes::{ByteArray, xor};
use crate::ciphers::{Layer, MAX_DIMENSION, Shape};
use crate::field::{AES, SBOX, sbox};

pub fn expand_key<S: Shape>(key: &[u8], words: &mut [u8]) {
    let (rows, key_words) = (S::ROWS, key.len() / S::ROWS);
    words[..key.len()].copy_from_slice(key);
    let mut round_constant = 1;
    for i in key_words..words.len() / rows {
        let word = &mut [0; MAX_DIMENSION][..rows];
        word.copy_from_slice(&words[(i - 1) * rows..i * rows]);
        if i % key_words == 0 {
            word.rotate_left(1);
            sub_bytes(word, &SBOX);
            word[0] ^= round_constant;
            round_constant = AES.double(round_constant);
        } else if rows == 4 && key_words > 6 && i % key_words == 4 {
            sub_bytes(word, &SBOX);
        }
        xor(word, &words[(i - key_words) * rows..]);
        words[i * rows..][..rows].copy_from_slice(word);
    }
}

pub fn encrypt<S: Shape>(keys: &[u8], data: &mut [u8]) {
    let key = |round| &keys[round * S::Block::LEN..];
    let rounds = keys.len() / S::Block::LEN - 1;
    for state in data.chunks_exact_mut(S::Block::LEN) {
        xor(state, key(0));
        for round in 1..=rounds {
            sub_bytes(state, sbox(ENCRYPT));
            shift_rows::<S, ENCRYPT>(state);
            if round < rounds {
                mix_columns::<S, ENCRYPT>(state);
            }
            xor(state, key(round));
        }
    }
}

pub fn decrypt<S: Shape>(keys: &[u8], data: &mut [u8]) {
    let key = |round| &keys[round * S::Block::LEN..];
    let rounds = keys.len() / S::Block::LEN - 1;
    for state in data.chunks_exact_mut(S::Block::LEN) {
        for round in (1..=rounds).rev() {
            xor(state, key(round));
            if round < rounds {
                mix_columns::<S, DECRYPT>(state);
            }
            shift_rows::<S, DECRYPT>(state);
            sub_bytes(state, sbox(DECRYPT));
        }
        xor(state, key(0));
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
