//! `G` on vectors, with one word of a different block in each lane.
//!
//! Both S-boxes are the inversion inside AES's S-box, between linear maps. So `G` is: two look-ups by
//! nibble into AES's field; the inversion, by an AES instruction or by shuffles; two look-ups for each
//! S-box; and then each byte copied to all four of its word, under a mask. An instruction set with
//! an affine S-box does all but the last step in three instructions.

use super::{G, batches, network};
use crate::arch::{Buffers, Kernel, Vector, transpose};
use crate::bytes::After;
use crate::ciphers::seed::{CONSTANTS, FROM_AES, MASKS, TO_AES};
use crate::ciphers::{Layer, aes::AesShape};
use crate::field::{LinearMap, SBOX_CONSTANT, SBOX_LINEAR};
use crate::kernels::vector::Rounds;
use crate::kernels::vector::shuffled::{basis, invert_with, mapped, outputs};
use crate::kernels::{DECRYPT, ENCRYPT};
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
    /// What the S-boxes' additive constants contribute to `G`. On hardware they are folded into the look-up tables.
    /// The shuffled inversion marks a division by zero with an index that always looks up zero, which would drop
    /// a folded constant, so there it is added afterwards.
    const CONSTANT: u32 = match I::HARDWARE {
        true => 0,
        false => {
            u32::from_le_bytes([CONSTANTS[0]; 4]) & (MASKS[0] ^ MASKS[2])
                ^ u32::from_le_bytes([CONSTANTS[1]; 4]) & (MASKS[1] ^ MASKS[3])
        }
    };
    /// Where the inversion leaves each byte: an AES instruction has also shifted the rows.
    const PLACES: [u8; 16] = const_array![0; 16, |i| {
        (if I::HARDWARE && !I::HAS_AFFINE_SBOX { Layer::<AesShape, DECRYPT>::source(i) } else { i }) as u8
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

    #[inline(always)]
    fn sboxes([u, v]: [I::Vector; 2]) -> [I::Vector; 2] {
        array![2, |which| Self::look_up(u, &Self::AFTER[which][0])
            ^ Self::look_up(v, &Self::AFTER[which][1])]
    }

    /// `G`'s last step: each S-box output is copied to all four bytes of its word and masked, and the four are XORed.
    /// The four shuffles are independent, so this form has the lowest latency.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn mix_by_shuffles(sboxes: [I::Vector; 2]) -> I::Vector {
        let spread = &const {
            const_array![[0; 16]; 4, |byte| const_array![0; 16, |i| Self::PLACES[i / 4 * 4 + byte]]]
        };
        let terms = array![4, |byte| sboxes[byte % 2].shuffle(&spread[byte])];
        if const { I::HAS_TERNARY_LOGIC } {
            // At each bit, exactly one of the four masks is zero. So three selections do for four maskings: where
            // term `byte` is left out, term 3 takes its place. Where term 3 is left out, no selection picks it.
            let [a, b, c] = array![3, |byte| terms[3].select(terms[byte], MASKS[byte]).pin()];
            return (a ^ b ^ c).pin();
        }
        let terms = array![4, |byte| terms[byte].mask(MASKS[byte])];
        (terms[0] ^ terms[2]) ^ (terms[1] ^ terms[3])
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn affine_sboxes(self, words: I::Vector) -> [I::Vector; 2] {
        let (before, after) = const {
            (TO_AES.rows(), const_array![0; 2, |which| SBOX_LINEAR.then(&FROM_AES[which]).rows()])
        };
        [
            self.0.affine_sbox::<{ CONSTANTS[0] as i32 }>(words, before, after[0]),
            self.0.affine_sbox::<{ CONSTANTS[1] as i32 }>(words, before, after[1]),
        ]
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

/// As [`mix_by_swaps`], in the fewest instructions where a mask and an XOR are one.
#[cfg_attr(not(unoptimised), inline(always))]
fn mix_by_masks<V: Vector>([s1, s2]: [V; 2]) -> V {
    let bytes = s1.blend(s2, &const { const_array![0; 16, |i| 0xff * (i as u8 % 2)] }).pin();
    let neighbours = bytes.swap_neighbours().pin();
    let sent = bytes.mask(const { taken_from(2).rotate_left(16) })
        ^ neighbours.mask(const { taken_from(3).rotate_left(16) });
    let kept = (sent.rotate_left(16) ^ bytes.mask(const { taken_from(0) })).pin();
    kept ^ neighbours.mask(const { taken_from(1) })
}

impl<I: Rounds, const HALF: bool> G<I::Vector> for ViaAes<I, HALF> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn apply<const N: usize>(self, words: [I::Vector; N]) -> [I::Vector; N] {
        if const { I::HAS_AFFINE_SBOX } {
            return array![N, |i| match N {
                1 | 2 => Self::mix_by_shuffles(self.affine_sboxes(words[i])),
                _ => mix_by_masks(self.affine_sboxes(words[i])),
            }];
        }
        let indices = array![N, |i| self.invert(words[i])];
        array![N, |i| {
            let sboxes = Self::sboxes(indices[i]);
            let mixed = match I::Vector::PERMUTES_BY_HALVES {
                true => mix_by_swaps(sboxes),
                false => Self::mix_by_shuffles(sboxes),
            };
            mixed ^ mixed.splat(Self::CONSTANT)
        }]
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
    const USES_AFFINE_SBOX: bool = true;

    /// Even one block gains by the instructions that come with them.
    #[inline(always)]
    fn fills_widest(_: usize, _: usize) -> bool {
        true
    }

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], mut data: Buffers) {
        let (g, group_len) = (ViaAes::<I>(isa), 4 * I::Vector::LEN);
        if data.len() > 64 {
            if const { I::HAS_FEW_REGISTERS } {
                batches::<I, 2>(isa, g, keys, &mut data);
            } else if const { I::IN_FLIGHT < 16 } {
                batches::<I, 4>(isa, g, keys, &mut data);
            } else {
                batches::<I, 8>(isa, g, keys, &mut data);
            }
            if const { I::Vector::HAS_MASKS } {
                // A round is one long chain, so four groups take little longer than one.
                while data.len() > 2 * group_len {
                    partial_groups::<I, 4>(isa, keys, data.take_up_to(4 * group_len));
                }
                if data.len() > group_len {
                    return partial_groups::<I, 2>(isa, keys, data);
                }
                if data.len() > 64 {
                    return partial_groups::<I, 1>(isa, keys, data);
                }
            } else if const { I::Vector::BLOCKS > 1 } {
                batches::<I, 1>(isa, g, keys, &mut data);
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

/// Up to `N` blocks for each lane.
#[cfg_attr(not(unoptimised), inline(always))]
fn partial_groups<I: Rounds, const N: usize>(isa: I, keys: &[u8], mut blocks: Buffers) {
    let len = blocks.len();
    let start = |group: usize, vector: usize| ((4 * group + vector) * I::Vector::LEN).min(len);
    let groups = array![N, |group| {
        transpose(array![4, |vector| isa.load_partial(blocks.source().after(start(group, vector)))])
    }];
    let groups = network(ViaAes::<I>(isa), keys, groups);
    each!(N, |group| {
        let results = transpose(groups[group]);
        each!(4, |i| results[i].store_partial(blocks.destination().after_mut(start(group, i))))
    });
}

/// Lanes with no block of their own repeat the last one.
#[cfg_attr(not(unoptimised), inline(always))]
fn few_blocks<I: Rounds, const HALF: bool>(isa: I, keys: &[u8], mut blocks: Buffers) {
    let lanes = if HALF { 2 } else { 4 };
    let offsets = array![4, |lane| (16 * (lane % lanes)).min(blocks.len() - 16)];
    let words = transpose(array![4, |lane| isa.load(blocks.source().after(offsets[lane]))]);
    let [words] = network(ViaAes::<I, HALF>(isa), keys, [words]);
    let results = transpose(words);
    each!(4, |lane| if lane < lanes {
        results[lane].store(blocks.destination().after_mut(offsets[lane]));
    });
}

/// `G` for a single block, whose word is repeated in all four lanes. Lane `i` can then keep only the bits that byte `i`
/// of the result takes, with one mask for each S-box, and shuffles collect them. Four different words need four masks.
#[cfg(target_pointer_width = "64")]
#[derive(Clone, Copy)]
struct Lone<I>(ViaAes<I>);

#[cfg(target_pointer_width = "64")]
impl<I: Rounds> G<I::Vector> for Lone<I> {
    const UNROLLED: usize = 2;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn apply<const N: usize>(self, words: [I::Vector; N]) -> [I::Vector; N] {
        if const { I::HAS_AFFINE_SBOX || !crate::arch::TUNED_FOR_IN_ORDER } {
            return self.0.apply(words);
        }
        const MASK: [u8; 16] = const_array![0; 16, |i| MASKS[i % 4].to_le_bytes()[i / 4]];
        const GATHER: [[u8; 16]; 4] =
            const_array![[0; 16]; 4, |byte| const_array![0; 16, |i| (i % 4 * 4 + byte) as u8]];
        array![N, |i| {
            let sboxes = ViaAes::<I>::sboxes(self.0.invert(words[i]));
            let kept = array![2, |which| sboxes[which] & sboxes[which].broadcast(&MASK)];
            let terms = array![4, |byte| kept[byte % 2].shuffle(&GATHER[byte])];
            (terms[0] ^ terms[1]) ^ (terms[2] ^ terms[3]) ^ words[i].splat(ViaAes::<I>::CONSTANT)
        }]
    }
}

/// CBC encryption, which keeps the chain in registers. The input is the round keys.
#[cfg(target_pointer_width = "64")]
pub struct CbcEncrypt<'a>(pub &'a mut [u8; 16]);

#[cfg(target_pointer_width = "64")]
impl<I: Rounds<Narrow: Rounds>> Kernel<I> for CbcEncrypt<'_> {
    const USES_AFFINE_SBOX: bool = true;

    #[inline(always)]
    fn fills_widest(_: usize, _: usize) -> bool {
        true
    }

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], mut data: Buffers) {
        use crate::arch::Isa;
        let (isa, g) = (isa.narrow(), Lone(ViaAes::<I::Narrow>(isa.narrow())));
        let mut words = transpose(array![4, |_| isa.load(self.0)]);
        while let Some(mut block) = data.take(16) {
            let input = transpose(array![4, |_| isa.load(block.source())]);
            [words] = network(g, crate::arch::reloaded(keys), [array![4, |i| words[i] ^ input[i]]]);
            transpose(words)[0].store(block.destination());
        }
        transpose(words)[0].store(self.0);
    }
}
