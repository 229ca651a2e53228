//! `G` on vectors, with one word of a different block in each lane.
//!
//! Both S-boxes are the inversion inside AES's S-box, between linear maps. So `G` is: two look-ups by
//! nibble into AES's field; the inversion, by an AES instruction or by shuffles; two look-ups for each
//! S-box; and then each byte copied to all four of its word, under a mask.

use super::{G, batches, network};
use crate::arch::{Buffers, Kernel, Vector, transpose};
use crate::ciphers::seed::{CONSTANTS, FROM_AES, MASKS, TO_AES};
use crate::ciphers::{Layer, aes::AesShape};
use crate::field::{LinearMap, SBOX_CONSTANT};
use crate::kernels::vector::Rounds;
use crate::kernels::vector::shuffled::{basis, invert_with, mapped, outputs};
use crate::kernels::{DECRYPT, ENCRYPT, FEW_REGISTERS};
use crate::word::Word;

/// With `HALF`, only the first two words count, which halves each look-up on 32-bit ARM.
#[derive(Clone, Copy)]
struct ViaAes<I, const HALF: bool = false>(I);

impl<I: Rounds, const HALF: bool> ViaAes<I, HALF> {
    const BASIS: LinearMap = if I::HARDWARE { LinearMap::IDENTITY } else { basis(ENCRYPT) };
    const BEFORE: [[u8; 16]; 2] = TO_AES.then(&Self::BASIS).nibble_tables(0);
    const AFTER: [[[u8; 16]; 2]; 2] = const_array![[[0; 16]; 2]; 2, |which| {
        let map = Self::BASIS.inverse().then(&FROM_AES[which]);
        if I::HARDWARE {
            map.nibble_tables(CONSTANTS[which] ^ map.apply(SBOX_CONSTANT))
        } else {
            mapped(&outputs(ENCRYPT, 1), &map)
        }
    }];
    /// `G`'s share of the S-boxes' constants, which tables that look up infinity cannot hold.
    const CONSTANT: u32 = match I::HARDWARE {
        true => 0,
        false => {
            u32::from_le_bytes([CONSTANTS[0]; 4]) & (MASKS[0] ^ MASKS[2])
                ^ u32::from_le_bytes([CONSTANTS[1]; 4]) & (MASKS[1] ^ MASKS[3])
        }
    };
    /// Where the inversion leaves each byte: the instruction has also shifted the rows.
    const PLACES: [u8; 16] = const_array![0; 16, |i| {
        (if I::HARDWARE { Layer::<AesShape, DECRYPT>::source(i) } else { i }) as u8
    }];

    #[inline(always)]
    fn permute(bytes: I::Vector, indices: I::Vector) -> I::Vector {
        if HALF { bytes.permute_half(indices) } else { bytes.permute(indices) }
    }

    #[inline(always)]
    fn look_up(indices: I::Vector, table: &[u8; 16]) -> I::Vector {
        Self::permute(indices.broadcast(table), indices)
    }

    /// The indices for [`Self::AFTER`].
    #[inline(always)]
    fn invert(self, words: I::Vector) -> [I::Vector; 2] {
        let (isa, nibbles) = (self.0, words.nibbles());
        let [low, high] = array![2, |i| Self::look_up(nibbles[i], &Self::BEFORE[i])];
        if const { !I::HARDWARE } {
            return invert_with(
                low ^ high,
                #[inline(always)]
                |x, table| Self::look_up(x, table),
            );
        }
        let inverse = match I::ADDS_KEY_FIRST {
            true => isa.last_round::<ENCRYPT>(low, high),
            false => isa.last_round::<ENCRYPT>(low ^ high, isa.zero()),
        };
        match I::Vector::PERMUTES_BY_HALVES {
            true => Self::permute(inverse, inverse.indices(&Self::PLACES)).nibbles(),
            false => inverse.nibbles(),
        }
    }

    /// Four shuffles side by side, which is the shortest chain.
    #[inline(always)]
    fn mix_by_shuffles(sboxes: [I::Vector; 2]) -> I::Vector {
        let spread = &const {
            const_array![[0; 16]; 4, |byte| const_array![0; 16, |i| Self::PLACES[i / 4 * 4 + byte]]]
        };
        let terms = array![4, |byte| sboxes[byte % 2].shuffle(&spread[byte]).mask(MASKS[byte])];
        (terms[0] ^ terms[2]) ^ (terms[1] ^ terms[3])
    }
}

/// The bits of each byte that `G` takes from the byte whose index differs from its own by `flip`.
const fn taken_from(flip: usize) -> u32 {
    u32::from_le_bytes(const_array![0; 4, |to| MASKS[to ^ flip].to_le_bytes()[to]])
}

/// Each bit of the result is that bit of three bytes: both of one half-word, and one of the other.
/// So each half-word keeps either its sum or a single byte, and sends the other across.
#[inline(always)]
fn mix_by_swaps<V: Vector>([s1, s2]: [V; 2]) -> V {
    let bytes = s1.select(s2, 0xff00_ff00);
    let neighbours = bytes.swap_neighbours();
    let single =
        bytes.select(neighbours, const { !taken_from(0) | !taken_from(2).rotate_left(16) });
    let sum = bytes ^ neighbours;
    let keeps_sum = const { taken_from(0) & taken_from(1) };
    single.select(sum, keeps_sum) ^ sum.select(single, keeps_sum).rotate_left(16)
}

impl<I: Rounds, const HALF: bool> G<I::Vector> for ViaAes<I, HALF> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn apply<const N: usize>(self, mut words: [I::Vector; N]) -> [I::Vector; N] {
        let mut indices = [[words[0]; 2]; N];
        unroll!(INDEX in 0..N => { indices[INDEX] = self.invert(words[INDEX]); });
        unroll!(INDEX in 0..N => {
            let [u, v] = indices[INDEX];
            let sboxes = array![2, |which| {
                Self::look_up(u, &Self::AFTER[which][0]) ^ Self::look_up(v, &Self::AFTER[which][1])
            }];
            let mixed = match I::Vector::PERMUTES_BY_HALVES {
                true => mix_by_swaps(sboxes),
                false => Self::mix_by_shuffles(sboxes),
            };
            words[INDEX] = mixed ^ mixed.splat(Self::CONSTANT);
        });
        words
    }
}

/// Finishes the key schedule.
pub struct FinishKeys;

impl<I: Rounds> Kernel<I> for FinishKeys {
    #[inline(always)]
    fn run(self, isa: I, _: &[u8], mut keys: Buffers) {
        for words in keys.destination().chunks_exact_mut(I::Vector::LEN) {
            ViaAes::<I>(isa).apply([isa.load(words)])[0].store(words);
        }
    }
}

/// Any number of blocks. The input is the round keys.
pub struct Blocks;

impl<I: Rounds<Narrow: Rounds>> Kernel<I> for Blocks {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], mut data: Buffers) {
        if data.len() > 64 {
            batches::<I, { if FEW_REGISTERS { 2 } else { 4 } }>(
                isa,
                ViaAes::<I>(isa),
                keys,
                &mut data,
            );
            if const { I::Vector::LEN > 16 } {
                batches::<I, 1>(isa, ViaAes::<I>(isa), keys, &mut data);
            }
        }
        while !data.is_empty() {
            if const { I::Vector::PERMUTES_BY_HALVES } && data.len() <= 32 {
                return few_blocks::<_, true>(isa.narrow(), keys, data);
            }
            few_blocks::<_, false>(isa.narrow(), keys, data.take_up_to(64));
        }
    }
}

/// Lanes with no block of their own repeat the last one.
#[inline(always)]
fn few_blocks<I: Rounds, const HALF: bool>(isa: I, keys: &[u8], mut blocks: Buffers) {
    let lanes = if HALF { 2 } else { 4 };
    let offsets = array![4, |lane| (16 * (lane % lanes)).min(blocks.len() - 16)];
    let words = transpose(array![4, |lane| isa.load(&blocks.source()[offsets[lane]..])]);
    let [words] = network(ViaAes::<I, HALF>(isa), keys, [words]);
    for (result, offset) in transpose(words).into_iter().zip(offsets).take(lanes) {
        result.store(&mut blocks.destination()[offset..]);
    }
}
