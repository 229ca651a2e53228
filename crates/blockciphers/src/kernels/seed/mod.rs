//! SEED's network and key schedule, written once over any way to compute `G`.

pub mod bitsliced;
pub mod reference;
pub mod table;
pub mod vector;

use crate::bytes::array;
use crate::ciphers::seed::KEY_CONSTANT;
use crate::word::{Lanes, Word};

/// Sixteen rounds of two little-endian words.
const KEYS_LEN: usize = 128;

/// The key schedule but for its last step, which is `G` on every word.
#[inline]
pub fn key_words(key: &[u8], keys: &mut [u8]) {
    let (mut left, mut right) =
        (u64::from_be_bytes(array(key)), u64::from_be_bytes(array(&key[8..])));
    for (round, pair) in keys[..KEYS_LEN].chunks_exact_mut(8).enumerate() {
        let constant = KEY_CONSTANT.rotate_left(round as u32);
        let first = ((left >> 32) as u32).wrapping_add((right >> 32) as u32).wrapping_sub(constant);
        let second = (left as u32).wrapping_sub(right as u32).wrapping_add(constant);
        pair.copy_from_slice(&(u64::from(second) << 32 | u64::from(first)).to_le_bytes());
        if round % 2 == 0 {
            left = left.rotate_right(8);
        } else {
            right = right.rotate_left(8);
        }
    }
}

/// Decryption is encryption with the rounds' keys reversed.
pub fn reverse_keys(keys: &[u8], reversed: &mut [u8]) {
    for (reversed, key) in reversed.chunks_exact_mut(8).zip(keys.rchunks_exact(8)) {
        reversed.copy_from_slice(key);
    }
}

/// The function `G`, on `N` independent words.
pub trait G<T>: Copy {
    fn apply<const N: usize>(self, words: [T; N]) -> [T; N];
}

/// Encrypts `N` gathered groups of blocks.
#[inline(always)]
fn network<T: Word, const N: usize>(g: impl G<T>, keys: &[u8], groups: [[T; 4]; N]) -> [[T; 4]; N] {
    let any = groups[0][0];
    let key = |round: usize, word: usize| {
        u32::from_le_bytes(array(&keys[..KEYS_LEN][8 * (round % 16) + 4 * word..]))
    };
    let key_sum = |round| key(round, 0) ^ key(round, 1);
    // Each half is held as its first word, and the XOR of both words and both key words of the next
    // round to use it. That is the first `G`'s input, which shortens the chain between rounds.
    let [mut left, l1, mut right, r1] =
        const_array![[any; N]; 4, |word| const_array![any; N, |i| swap_bytes(groups[i][word])]];
    let mut left_sum = const_array![any; N, |i| left[i] ^ l1[i] ^ any.splat(key_sum(15))];
    let mut right_sum = const_array![any; N, |i| right[i] ^ r1[i] ^ any.splat(key_sum(0))];
    for round in 0..16 {
        let (first_key, key_change) =
            (any.splat(key(round, 0)), any.splat(key_sum(round + 15) ^ key_sum(round + 1)));
        let a = g.apply(right_sum);
        let b = g.apply(const_array![any; N, |i| a[i].wrapping_add(right[i] ^ first_key)]);
        let e = g.apply(const_array![any; N, |i| a[i].wrapping_add(b[i])]);
        let f = const_array![any; N, |i| b[i].wrapping_add(e[i])];
        (left, right) = (right, const_array![any; N, |i| left[i] ^ f[i]]);
        (left_sum, right_sum) =
            (right_sum, const_array![any; N, |i| left_sum[i] ^ key_change ^ e[i] ^ f[i]]);
    }
    const_array![[any; 4]; N, |i| [
        swap_bytes(right[i]),
        swap_bytes(right[i] ^ right_sum[i] ^ any.splat(key_sum(0))),
        swap_bytes(left[i]),
        swap_bytes(left[i] ^ left_sum[i] ^ any.splat(key_sum(15))),
    ]]
}

/// Runs `N` blocks for each lane at a time, and returns what is left over.
#[inline(always)]
fn batches<'a, L: Lanes, const N: usize>(
    lanes: L,
    g: impl G<L::Word>,
    keys: &[u8],
    data: &'a mut [u8],
) -> &'a mut [u8] {
    let group_len = 16 * L::Word::LANES;
    let (whole, rest) = super::whole_batches(data, N * group_len);
    for batch in whole.chunks_exact_mut(N * group_len) {
        let groups =
            const_array![[lanes.splat(0); 4]; N, |i| lanes.gather(&batch[i * group_len..], 16)];
        for (group, bytes) in network(g, keys, groups).iter().zip(batch.chunks_exact_mut(group_len))
        {
            lanes.scatter(*group, bytes, 16);
        }
    }
    rest
}

/// Applies `G` to every word that [`key_words`] wrote.
#[inline(always)]
fn finish_keys<L: Lanes>(lanes: L, g: impl G<L::Word>, keys: &mut [u8]) {
    for words in keys[..KEYS_LEN].chunks_exact_mut(16 * L::Word::LANES) {
        lanes.scatter(g.apply(lanes.gather(words, 16)), words, 16);
    }
}

#[inline(always)]
fn swap_bytes<T: Word>(word: T) -> T {
    word.rotate_left(8).mask(0x00ff_00ff) ^ word.rotate_left(24).mask(0xff00_ff00)
}
