//! SEED's network and key schedule, written once over any way to compute `G`.

pub mod bitsliced;
pub mod reference;
pub mod table;
pub mod vector;

use crate::arch::Buffers;
use crate::bytes::{After, array};
use crate::ciphers::seed::KEY_CONSTANT;
use crate::word::{Lanes, Word};

/// Sixteen rounds of two little-endian words.
const KEYS_LEN: usize = 128;

/// The key schedule but for its last step, which is `G` on every word.
#[inline]
pub fn key_words(key: &[u8], keys: &mut [u8]) {
    let (mut left, mut right) =
        (u64::from_be_bytes(array(key)), u64::from_be_bytes(array(key.after(8))));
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

/// Replaces each round's second word with the XOR of both, which is what [`network`] wants.
pub fn sum_keys(keys: &mut [u8]) {
    for pair in keys.as_chunks_mut().0 {
        let words = u64::from_le_bytes(*pair);
        *pair = (words ^ words << 32).to_le_bytes();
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
    /// How many rounds the loop holds: more where its own instructions would show.
    const UNROLLED: usize = 1;

    fn apply<const N: usize>(self, words: [T; N]) -> [T; N];
}

#[inline(always)]
fn key_word(keys: &[u8], round: usize, word: usize) -> u32 {
    u32::from_le_bytes(array(keys[..KEYS_LEN].after(8 * round + 4 * word)))
}

/// Encrypts `N` gathered groups of blocks.
#[cfg_attr(not(unoptimised), inline(always))]
fn network<T: Word, F: G<T>, const N: usize>(
    g: F,
    keys: &[u8],
    groups: [[T; 4]; N],
) -> [[T; 4]; N] {
    let any = groups[0][0];
    // RFC 4269's round on words R0 and R1, with key words K0 and K1, is
    //     a = G(R0 ^ K0 ^ R1 ^ K1)    b = G(a + (R0 ^ K0))    e = G(a + b)    L0 ^= b + e    L1 ^= e
    // R1 appears only in the first `G`. So a half is held as its first word, and as a `sum` that is already that
    // `G`'s input for the next round to use it. Fewer XORs then lie between one round's last `G` and the next's first.
    let [mut left, l1, mut right, r1] =
        array![4, |word| array![N, |i| groups[i][word].swap_bytes()]];
    let (mut earlier_sum, mut key_sum) = (0, key_word(keys, 0, 1));
    let mut left_sum = array![N, |i| left[i] ^ l1[i]];
    let mut right_sum = array![N, |i| right[i] ^ r1[i] ^ any.splat(key_sum)];
    for turn in 0..16 / F::UNROLLED {
        unroll!(INDEX in 0..F::UNROLLED => {
            let round = turn * F::UNROLLED + INDEX;
            let next_sum = key_word(keys, (round + 1) % 16, 1);
            let (first_key, key_change) = (any.splat(key_word(keys, round, 0)), any.splat(earlier_sum ^ next_sum));
            let a = g.apply(right_sum);
            let b = g.apply(array![N, |i| a[i].wrapping_add(right[i] ^ first_key)]);
            let e = g.apply(array![N, |i| a[i].wrapping_add(b[i])]);
            let f = array![N, |i| b[i].wrapping_add(e[i])];
            (left, right) = (right, array![N, |i| left[i] ^ f[i]]);
            (left_sum, right_sum) = (right_sum, array![N, |i| left_sum[i] ^ key_change ^ e[i] ^ f[i]]);
            (earlier_sum, key_sum) = (key_sum, next_sum);
        });
    }
    array![N, |i| [
        right[i].swap_bytes(),
        (right[i] ^ right_sum[i] ^ any.splat(key_sum)).swap_bytes(),
        left[i].swap_bytes(),
        (left[i] ^ left_sum[i] ^ any.splat(earlier_sum)).swap_bytes(),
    ]]
}

/// Takes `N` blocks for each lane at a time, for as long as there are so many.
#[cfg_attr(not(unoptimised), inline(always))]
fn batches<L: Lanes, const N: usize>(
    lanes: L,
    g: impl G<L::Word>,
    keys: &[u8],
    data: &mut Buffers,
) {
    let group_len = 16 * L::Word::LANES;
    while let Some(mut batch) = data.take(N * group_len) {
        let groups = array![N, |i| lanes.gather(batch.source().after(i * group_len), 16)];
        let results = network(g, keys, groups);
        each!(N, |i| lanes.scatter(results[i], batch.destination().after_mut(i * group_len), 16));
    }
}

/// Applies `G` to every word that [`key_words`] wrote.
#[inline(always)]
fn finish_keys<L: Lanes>(lanes: L, g: impl G<L::Word>, keys: &mut [u8]) {
    for words in keys[..KEYS_LEN].chunks_exact_mut(16 * L::Word::LANES) {
        lanes.scatter(g.apply(lanes.gather(words, 16)), words, 16);
    }
}
