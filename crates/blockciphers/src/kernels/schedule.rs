//! The Rijndael key schedule on integers, and the forms that kernels want round keys in.

use super::ENCRYPT;
use crate::block::ByteArray;
use crate::ciphers::{Layer, MAX_DIMENSION, Shape};
use crate::field::{AES, SBOX_CONSTANT};

/// The first column of `bytes`, with row 0 in the low byte.
#[inline(always)]
pub fn read_column<S: Shape>(bytes: &[u8]) -> u64 {
    let mut column = [0; 8];
    column[..S::ROWS].copy_from_slice(&bytes[..S::ROWS]);
    u64::from_le_bytes(column)
}

#[inline(always)]
pub fn write_column<S: Shape>(column: u64, bytes: &mut [u8]) {
    bytes[..S::ROWS].copy_from_slice(&column.to_le_bytes()[..S::ROWS]);
}

/// Fills `keys`. `substitute` applies the S-box to each byte of a column.
#[inline(always)]
pub fn expand<S: Shape>(key: &[u8], keys: &mut [u8], substitute: impl Fn(u64) -> u64) {
    let has_middle_substitution = S::ROWS == 4 && key.len() > 24;
    keys[..key.len()].copy_from_slice(key);
    let mut word = read_column::<S>(&key[key.len() - S::ROWS..]);
    let mut round_constant = 1;
    let (mut offset, mut offset_in_key) = (key.len(), 0);
    while offset < keys.len() {
        if offset_in_key == 0 {
            let rotated =
                (word << (64 - 8 * S::ROWS) >> (72 - 8 * S::ROWS)) | word << (8 * S::ROWS - 8);
            word = substitute(rotated) ^ u64::from(round_constant);
            round_constant = AES.double(round_constant);
        } else if has_middle_substitution && offset_in_key == 16 {
            word = substitute(word);
        }
        word ^= read_column::<S>(&keys[offset - key.len()..]);
        write_column::<S>(word, &mut keys[offset..]);
        offset += S::ROWS;
        offset_in_key += S::ROWS;
        if offset_in_key == key.len() {
            offset_in_key = 0;
        }
    }
}

/// Makes the keys of the equivalent inverse cipher: reversed, with the inner ones unmixed.
#[inline(always)]
pub fn invert<S: Shape>(keys: &[u8], inverse: &mut [u8], unmix: impl Fn(&mut [u8])) {
    let last = keys.len() / S::Block::LEN - 1;
    let pairs = inverse.chunks_exact_mut(S::Block::LEN).zip(keys.rchunks_exact(S::Block::LEN));
    for (round, (inverse, key)) in pairs.enumerate() {
        inverse.copy_from_slice(key);
        if round != 0 && round != last {
            unmix(inverse);
        }
    }
}

/// Moves the S-box's constant into the keys, for kernels whose S-box leaves it out.
pub fn absorb_sbox_constant<S: Shape>(encrypt: &mut [u8], decrypt: &mut [u8]) {
    let mixed = const {
        let constants = [SBOX_CONSTANT; MAX_DIMENSION];
        const_array![0; MAX_DIMENSION, |row| {
            Layer::<S, ENCRYPT>::MATRIX.multiply_row(row, &constants)
        }]
    };
    let last = encrypt.len() - S::Block::LEN;
    let (inner, last_key) = encrypt.split_at_mut(last);
    for column in inner[S::Block::LEN..].chunks_exact_mut(S::ROWS) {
        write_column::<S>(read_column::<S>(column) ^ u64::from_le_bytes(mixed), column);
    }
    let before_inverse_sboxes = decrypt.get_mut(..last).unwrap_or_default();
    add_sbox_constant(last_key);
    add_sbox_constant(before_inverse_sboxes);
}

#[inline(never)]
fn add_sbox_constant(keys: &mut [u8]) {
    keys.iter_mut().for_each(|byte| *byte ^= SBOX_CONSTANT);
}
