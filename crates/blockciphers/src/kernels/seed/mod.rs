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
    let [mut l0, mut l1, mut r0, mut r1] =
        const_array![[any; N]; 4, |word| const_array![any; N, |i| swap_bytes(groups[i][word])]];
    for key in keys.as_chunks::<8>().0 {
        let k0 = u32::from_le_bytes(array(key));
        let k01 = k0 ^ u32::from_le_bytes(array(&key[4..]));
        let a = g.apply(const_array![any; N, |i| r0[i] ^ r1[i] ^ any.splat(k01)]);
        let b = g.apply(const_array![any; N, |i| a[i].wrapping_add(r0[i] ^ any.splat(k0))]);
        let e = g.apply(const_array![any; N, |i| a[i].wrapping_add(b[i])]);
        (l0, r0) = (r0, const_array![any; N, |i| l0[i] ^ b[i].wrapping_add(e[i])]);
        (l1, r1) = (r1, const_array![any; N, |i| l1[i] ^ e[i]]);
    }
    const_array![[any; 4]; N, |i| [swap_bytes(r0[i]), swap_bytes(r1[i]), swap_bytes(l0[i]), swap_bytes(l1[i])]]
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
