//! SEED a byte at a time, to be read beside RFC 4269.

use crate::bytes::array;
use crate::ciphers::seed::{MASKS, SBOXES};

fn g(word: u32) -> u32 {
    let mut sum = 0;
    for (i, byte) in word.to_le_bytes().into_iter().enumerate() {
        sum ^= u32::from_le_bytes([SBOXES[i % 2][usize::from(byte)]; 4]) & MASKS[i];
    }
    sum
}

fn f(right: u64, key: &[u8]) -> u64 {
    let c = (right >> 32) as u32 ^ u32::from_le_bytes(array(key));
    let d = right as u32 ^ u32::from_le_bytes(array(&key[4..]));
    let a = g(c ^ d);
    let b = g(a.wrapping_add(c));
    let e = g(a.wrapping_add(b));
    u64::from(b.wrapping_add(e)) << 32 | u64::from(e)
}

pub fn finish_keys(keys: &mut [u8]) {
    for word in keys.as_chunks_mut().0 {
        *word = g(u32::from_le_bytes(*word)).to_le_bytes();
    }
}

/// `watch` sees the block at the start, and after each round.
#[inline(always)]
pub fn encrypt(keys: &[u8], block: [u8; 16], mut watch: impl FnMut(usize, &[u8; 16])) -> [u8; 16] {
    let join = |left, right| (u128::from(left) << 64 | u128::from(right)).to_be_bytes();
    let state = u128::from_be_bytes(block);
    let (mut left, mut right) = ((state >> 64) as u64, state as u64);
    watch(0, &block);
    for (round, key) in (1..).zip(keys.chunks_exact(8)) {
        left ^= f(right, key);
        if round < 16 {
            (left, right) = (right, left);
        }
        watch(round, &join(left, right));
    }
    join(left, right)
}
