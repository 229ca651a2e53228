//! The Rijndael family a byte at a time, to be read beside FIPS 197.

use crate::arch::xor;
use crate::block::ByteArray;
use crate::ciphers::{MAX_DIMENSION, Shape, State, Step};
use crate::field::{AES, SBOX};

/// Fills `words` with the key schedule. If they are fewer than the key has, they are its start.
pub fn expand_key<S: Shape>(key: &[u8], words: &mut [u8]) {
    let (rows, key_words) = (S::ROWS, key.len() / S::ROWS);
    let substitute =
        |word: &mut [u8]| word.iter_mut().for_each(|byte| *byte = SBOX[usize::from(*byte)]);
    words.iter_mut().zip(key).for_each(|(byte, key)| *byte = *key);
    let mut round_constant = 1;
    for i in key_words..words.len() / rows {
        let word = &mut [0; MAX_DIMENSION][..rows];
        word.copy_from_slice(&words[(i - 1) * rows..i * rows]);
        if i % key_words == 0 {
            word.rotate_left(1);
            substitute(word);
            word[0] ^= round_constant;
            round_constant = AES.double(round_constant);
        } else if rows == 4 && key_words > 6 && i % key_words == 4 {
            substitute(word);
        }
        xor(word, &words[(i - key_words) * rows..]);
        words[i * rows..][..rows].copy_from_slice(word);
    }
}

/// `watch` sees the block after the first key, and then after each round.
#[inline(always)]
pub fn encrypt<S: Shape>(
    keys: &[u8],
    block: S::Block,
    mut watch: impl FnMut(usize, &S::Block),
) -> S::Block {
    let key = |round| &S::Block::split(keys)[round];
    let (mut state, rounds) = (State::<S>::new(block), keys.len() / S::Block::LEN - 1);
    state.add_round_key(key(0));
    watch(0, state.block());
    for round in 1..=rounds {
        state.apply(Step::SubBytes);
        state.apply(Step::ShiftRows);
        if round < rounds {
            state.apply(Step::MixColumns);
        }
        state.add_round_key(key(round));
        watch(round, state.block());
    }
    *state.block()
}

#[inline(always)]
pub fn decrypt<S: Shape>(keys: &[u8], block: S::Block) -> S::Block {
    let key = |round| &S::Block::split(keys)[round];
    let (mut state, rounds) = (State::<S>::new(block), keys.len() / S::Block::LEN - 1);
    for round in (1..=rounds).rev() {
        state.add_round_key(key(round));
        if round < rounds {
            state.undo(Step::MixColumns);
        }
        state.undo(Step::ShiftRows);
        state.undo(Step::SubBytes);
    }
    state.add_round_key(key(0));
    *state.block()
}
