//! `G` on a vector AES round, with one word of a different block in each lane.

use super::{G, batches, network};
use crate::arch::{Isa, Kernel, Vector, transpose};
use crate::ciphers::seed::{CONSTANTS, FROM_AES, MASKS, TO_AES};
use crate::ciphers::{Layer, aes::AesShape};
use crate::field::{LinearMap, SBOX_CONSTANT};
use crate::kernels::vector::{Rounds, basis, sum_of_look_ups};
use crate::kernels::{DECRYPT, ENCRYPT, FEW_REGISTERS};
use crate::word::Word;

#[derive(Clone, Copy)]
struct ViaAes<I>(I);

impl<I: Rounds> ViaAes<I> {
    const BASIS: LinearMap = if I::HARDWARE { LinearMap::IDENTITY } else { basis(ENCRYPT) };
    const BEFORE: [[u8; 16]; 2] = TO_AES.then(&Self::BASIS).nibble_tables(0);
    const AFTER: [[[u8; 16]; 2]; 2] = const_array![[[0; 16]; 2]; 2, |which| {
        let unwanted = if I::HARDWARE { FROM_AES[which].apply(SBOX_CONSTANT) } else { 0 };
        Self::BASIS.inverse().then(&FROM_AES[which]).nibble_tables(CONSTANTS[which] ^ unwanted)
    }];
}

/// Copies one byte of each word to all four, from wherever ShiftRows put it.
const SPREAD: [[u8; 16]; 4] = const_array![[0; 16]; 4, |byte| {
    const_array![0; 16, |i| Layer::<AesShape, DECRYPT>::source(i / 4 * 4 + byte) as u8]
}];

impl<I: Rounds> G<I::Vector> for ViaAes<I> {
    #[inline(always)]
    fn apply<const N: usize>(self, mut words: [I::Vector; N]) -> [I::Vector; N] {
        let isa = self.0;
        unroll!(INDEX in 0..N => {
            let input = sum_of_look_ups(words[INDEX].nibbles(), &Self::BEFORE);
            words[INDEX] = isa.last_round::<ENCRYPT>(input, isa.zero());
        });
        unroll!(INDEX in 0..N => {
            let nibbles = words[INDEX].nibbles();
            let sboxes = const_array![nibbles[0]; 2, |which| {
                sum_of_look_ups(nibbles, &Self::AFTER[which])
            }];
            let terms = const_array![nibbles[0]; 4, |byte| {
                sboxes[byte % 2].shuffle(&SPREAD[byte]).mask(MASKS[byte])
            }];
            words[INDEX] = (terms[0] ^ terms[2]) ^ (terms[1] ^ terms[3]);
        });
        words
    }
}

/// Finishes the key schedule.
pub struct FinishKeys;

impl<I: Rounds> Kernel<I> for FinishKeys {
    #[inline(always)]
    fn run(self, isa: I, _: &[u8], keys: &mut [u8]) {
        for words in keys.chunks_exact_mut(I::Vector::LEN) {
            ViaAes(isa).apply([isa.load(words)])[0].store(words);
        }
    }
}

/// Any number of blocks. The input is the round keys.
pub struct Blocks;

impl<I: Rounds<Narrow: Rounds>> Kernel<I> for Blocks {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], mut data: &mut [u8]) {
        if data.len() > 64 {
            data =
                batches::<I, { if FEW_REGISTERS { 2 } else { 4 } }>(isa, ViaAes(isa), keys, data);
            if const { I::Vector::LEN > 16 } {
                data = batches::<I, 1>(isa, ViaAes(isa), keys, data);
            }
        }
        // Lanes with no block of their own repeat the last one.
        let isa = isa.narrow();
        for blocks in data.chunks_mut(64) {
            let offsets = const_array![0; 4, |lane| (16 * lane).min(blocks.len() - 16)];
            let words =
                transpose(const_array![isa.zero(); 4, |lane| isa.load(&blocks[offsets[lane]..])]);
            let [words] = network(ViaAes(isa), keys, [words]);
            let results = transpose(words);
            for lane in 0..4 {
                results[lane].store(&mut blocks[offsets[lane]..]);
            }
        }
    }
}
