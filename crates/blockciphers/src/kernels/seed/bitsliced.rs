//! `G` as a Boolean circuit. The additions need whole words, so only the S-boxes are sliced.

use super::G;
use crate::arch::Buffers;
use crate::bytes::wipe;
use crate::ciphers::seed::{CONSTANTS, FROM_AES, MASKS, TO_AES};
use crate::kernels::ENCRYPT;
use crate::kernels::bitsliced::planes::{apply_linear, transpose_bits};
use crate::kernels::bitsliced::substitute;
use crate::word::{Lanes, OneLane, Portable, Word};

#[derive(Clone, Copy)]
struct Circuit;

impl<T: Word> G<T> for Circuit {
    /// Takes at most eight words.
    #[inline(never)]
    fn apply<const N: usize>(self, words: [T; N]) -> [T; N] {
        let padded = array![8, |i| if i < N { words[i] } else { words[0].splat(0) }];
        let inverted = substitute::<T, ENCRYPT>(apply_linear(&TO_AES, transpose_bits(padded)));
        let (s1, s2) = (apply_linear(&FROM_AES[0], inverted), apply_linear(&FROM_AES[1], inverted));
        let bytes =
            transpose_bits(array![8, |bit| { s1[bit] ^ (s1[bit] ^ s2[bit]).mask(0xff00_ff00) }]);
        let constant = u32::from_le_bytes([CONSTANTS[0], CONSTANTS[1], CONSTANTS[0], CONSTANTS[1]]);
        array![N, |i| mix(bytes[i] ^ bytes[i].splat(constant))]
    }
}

/// Copies each byte to all four under its mask, as four rotations of the word.
#[inline(always)]
fn mix<T: Word>(bytes: T) -> T {
    const DIAGONALS: [u32; 4] = const_array![0; 4, |distance| {
        u32::from_le_bytes(const_array![0; 4, |to| {
            MASKS[(to + 4 - distance) % 4].to_le_bytes()[to]
        }])
    }];
    bytes.mask(DIAGONALS[0])
        ^ bytes.rotate_left(8).mask(DIAGONALS[1])
        ^ bytes.rotate_left(16).mask(DIAGONALS[2])
        ^ bytes.rotate_left(24).mask(DIAGONALS[3])
}

pub fn finish_keys(keys: &mut [u8]) {
    super::finish_keys(Portable, Circuit, keys);
}

#[inline(never)]
pub fn blocks(keys: &[u8], mut data: Buffers) {
    batches(keys, &mut data);
    // A batch costs about as much as two lone blocks.
    if data.len() > 32 {
        let (mut padded, len) = ([0; 8 * 16 * <Portable as Lanes>::Word::LANES], data.len());
        padded[..len].copy_from_slice(data.source());
        batches(keys, &mut padded.as_mut_slice().into());
        data.destination().copy_from_slice(&padded[..len]);
        wipe(&mut padded);
    } else {
        super::batches::<_, 1>(OneLane, Circuit, keys, &mut data);
    }
}

#[inline(never)]
fn batches(keys: &[u8], data: &mut Buffers) {
    super::batches::<_, 8>(Portable, Circuit, keys, data);
}
