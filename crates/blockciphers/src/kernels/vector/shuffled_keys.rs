//! AES's round keys in the form that the [shuffled](super::shuffled) round takes.

use super::Rounds;
use super::shuffled::basis;
use crate::arch::{Buffers, Isa, Kernel, Vector};
use crate::ciphers::{Layer, aes::AesShape};
use crate::field::{AES, LinearMap, SBOX_CONSTANT};
use crate::kernels::{DECRYPT, ENCRYPT};
use crate::word::Word;

/// The round's S-box lacks its constant, so the keys next to the S-boxes carry it.
const CONSTANT: u32 = u32::from_le_bytes([SBOX_CONSTANT; 4]);

/// Converts standard round keys, in place, for encryption.
pub struct ForwardKeys;

impl<I: Isa<Narrow: Rounds>> Kernel<I> for ForwardKeys {
    const WIDEST: usize = 16;

    #[inline(always)]
    fn run(self, isa: I, _: &[u8], keys: Buffers) {
        let (isa, mut constant) = (isa.narrow(), isa.narrow().zero());
        for key in keys.into_destination().as_chunks_mut::<16>().0 {
            isa.enter::<ENCRYPT>(isa.load(key) ^ constant).store(key);
            constant = constant.splat(CONSTANT);
        }
    }
}

/// Makes the keys of the equivalent inverse cipher from the input, which is the standard ones.
pub struct InverseKeys;

impl<I: Isa<Narrow: Rounds>> Kernel<I> for InverseKeys {
    const WIDEST: usize = 16;

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], inverse: Buffers) {
        // Each byte times one coefficient of InvMixColumns is a linear map, and so is the change of basis.
        const MULTIPLES: [[[u8; 16]; 2]; 4] = const_array![[[0; 16]; 2]; 4, |i| {
            let coefficient = Layer::<AesShape, DECRYPT>::MATRIX.row(0)[i];
            LinearMap(const_array![0; 8, |bit| AES.mul(coefficient, 1 << bit)]).then(&basis(DECRYPT)).nibble_tables(0)
        }];
        let (isa, inverse) = (isa.narrow(), inverse.into_destination().as_chunks_mut::<16>().0);
        let ([first, inner @ .., last], [new_first, new_inner @ .., new_last]) =
            (keys.as_chunks::<16>().0, inverse)
        else {
            return;
        };
        let constant = isa.zero().splat(CONSTANT);
        isa.enter::<DECRYPT>(isa.load(last) ^ constant).store(new_first);
        isa.enter::<DECRYPT>(isa.load(first)).store(new_last);
        for (new, key) in new_inner.iter_mut().zip(inner.iter().rev()) {
            // The coefficients add up to 1, so the constant passes through unchanged.
            let [low, high] = (isa.load(key) ^ constant).nibbles();
            let term =
                array![4, |i| low.look_up(&MULTIPLES[i][0]) ^ high.look_up(&MULTIPLES[i][1])];
            let (even, odd) =
                (term[0] ^ term[2].rotate_left(16), term[1] ^ term[3].rotate_left(16));
            (even ^ odd.rotate_left(24)).store(new);
        }
    }
}
