//! The key schedule of four-row states, four words at a time.

use super::Rounds;
use crate::arch::{Buffers, Isa, Kernel, Vector};
use crate::bytes::{After, write_start, zero_padded};
use crate::field::{AES, SBOX_CONSTANT};
use crate::kernels::ENCRYPT;
use crate::word::Lanes;

/// Whether [`ExpandKey`] takes this key.
#[inline(always)]
pub fn fits_vectors(key: &[u8]) -> bool {
    key.len() == 24 || key.len().is_multiple_of(16)
}

/// Expands the input, a key, into standard round keys.
pub struct ExpandKey;

impl<I: Isa<Narrow: Rounds>> Kernel<I> for ExpandKey {
    const WIDEST: usize = 16;

    #[inline(always)]
    fn run(self, isa: I, key: &[u8], keys: Buffers) {
        let (isa, keys) = (isa.narrow(), keys.into_destination());
        let unrolled = I::Narrow::HARDWARE && !I::HAS_FEW_REGISTERS;
        match key.len() {
            // On hardware, AES's own sizes get copies in which the loop and the round constants fold away.
            16 if unrolled && keys.len() == 11 * 16 => {
                expand_4_words(isa, key, &mut keys[..11 * 16])
            }
            24 if unrolled && keys.len() == 13 * 16 => {
                expand_6_words(isa, key, &mut keys[..13 * 16])
            }
            32 if unrolled && keys.len() == 15 * 16 => {
                expand_8_words(isa, key, &mut keys[..15 * 16])
            }
            16 => expand_4_words(isa, key, keys),
            24 => expand_6_words(isa, key, keys),
            _ => expand_long(isa, key, keys),
        }
    }
}

#[inline(always)]
fn expand_4_words<I: Rounds>(isa: I, key: &[u8], keys: &mut [u8]) {
    let (mut words, mut constant) = (isa.load(key), 1);
    words.store(keys);
    // A slice's own splitting would be a call in a build for size, and the key would be spilled around it.
    for index in 1..keys.len().div_ceil(16) {
        words = running_sums(words) ^ next_constant::<I, 3>(isa, words, &mut constant);
        write(words, keys.after_mut(16 * index));
    }
}

#[inline(always)]
fn expand_6_words<I: Rounds>(isa: I, key: &[u8], keys: &mut [u8]) {
    // Only the first two words of `back` count.
    let (mut front, mut back) = (isa.load(key), isa.load(key.after(8)).swap_halves());
    let mut constant = 1;
    for group in keys.chunks_mut(24) {
        write(front, group);
        if group.len() == 24 {
            front.swap_halves().interleave_64(back)[0].store(group.after_mut(8));
        }
        front = running_sums(front) ^ next_constant::<I, 1>(isa, back, &mut constant);
        back = back ^ back.shift_left_64(32) ^ front.shuffle(&const { everywhere(3, 0) });
    }
}

#[inline(always)]
fn expand_8_words<I: Rounds>(isa: I, key: &[u8], keys: &mut [u8]) {
    let (mut front, mut back, mut constant) = (isa.load(key), isa.load(key.after(16)), 1);
    front.store(keys);
    unroll!(GROUP in 0..7 => {
        if GROUP > 0 {
            let last_word = front.shuffle(&const { everywhere(3, 0) });
            back = running_sums(back) ^ substitute(isa, last_word, 0);
        }
        back.store(keys.after_mut(32 * GROUP + 16));
        front = running_sums(front) ^ next_constant::<I, 3>(isa, back, &mut constant);
        front.store(keys.after_mut(32 * GROUP + 32));
    });
}

#[inline(always)]
fn expand_long<I: Rounds>(isa: I, key: &[u8], keys: &mut [u8]) {
    let (mut words, mut constant) = (isa.zero(), 1);
    let (mut offset, mut offset_in_key) = (0, 0);
    while offset < keys.len() {
        words = if offset < key.len() {
            isa.load(key.after(offset))
        } else {
            running_sums(isa.load(keys.after(offset - key.len())))
                ^ match offset_in_key {
                    0 => next_constant::<I, 3>(isa, words, &mut constant),
                    16 => substitute(isa, words.shuffle(&const { everywhere(3, 0) }), 0),
                    _ => words.shuffle(&const { everywhere(3, 0) }),
                }
        };
        write(words, keys.after_mut(offset));
        offset += 16;
        offset_in_key = if offset_in_key + 16 == key.len() { 0 } else { offset_in_key + 16 };
    }
}

/// The last round key of a 24-byte block may end half-way through a vector.
#[inline(always)]
fn write<V: Vector>(words: V, keys: &mut [u8]) {
    if keys.len() >= 16 {
        words.store(keys);
    } else {
        let mut bytes = [0; 16];
        words.store(&mut bytes);
        write_start(zero_padded(bytes.before(8)), keys.before_mut(8));
    }
}

/// One word, rotated by `bytes`, in every column.
const fn everywhere(word: usize, bytes: usize) -> [u8; 16] {
    const_array![0; 16, |i| (4 * word + (i + bytes) % 4) as u8]
}

#[inline(always)]
fn next_constant<I: Rounds, const WORD: usize>(
    isa: I,
    words: I::Vector,
    constant: &mut u8,
) -> I::Vector {
    let result = substitute(isa, words.shuffle(&const { everywhere(WORD, 1) }), *constant);
    *constant = AES.double(*constant);
    result
}

/// All columns are equal, so ShiftRows changes nothing and a last round is just the S-box.
#[cfg_attr(not(unoptimised), inline(always))]
fn substitute<I: Rounds>(isa: I, words: I::Vector, round_constant: u8) -> I::Vector {
    let missing = if I::HARDWARE { 0 } else { u32::from_le_bytes([SBOX_CONSTANT; 4]) };
    let constant = isa.splat(missing ^ u32::from(round_constant));
    if I::ADDS_KEY_FIRST {
        isa.leave::<ENCRYPT>(isa.last_round::<ENCRYPT>(isa.enter::<ENCRYPT>(words), isa.zero()))
            ^ constant
    } else {
        isa.last_round::<ENCRYPT>(words, constant)
    }
}

/// Each word becomes the XOR of itself and those before it.
#[cfg_attr(not(unoptimised), inline(always))]
fn running_sums<V: Vector>(words: V) -> V {
    const SECOND_WORD_UP: [u8; 16] =
        const_array![0; 16, |i| if i < 8 { 0x80 } else { 4 + i as u8 % 4 }];
    let pairs = words ^ words.shift_left_64(32);
    pairs ^ pairs.shuffle(&SECOND_WORD_UP)
}
