//! AES on hardware, with each mode inlined around the rounds so that its state stays in registers.
//!
//! Every kernel's input is the round keys, and its data is whole blocks.

mod feedback;
mod gcm;
mod parallel;
mod xts;

pub use feedback::{CBC, CFB, FeedbackDecrypt, OFB, Serial};
pub use gcm::{GCM_BATCH_LEN, Gcm};
pub use parallel::{Ctr, Ecb};
pub use xts::Xts;

use super::vector::{Rounds, Steps};
use crate::arch::{AesInstructions, Isa, Kernel, Vector};
use crate::word::Word;

/// AES instructions at both widths.
pub trait Aes: AesInstructions<Narrow: AesInstructions> {}
impl<I: AesInstructions<Narrow: AesInstructions>> Aes for I {}

/// AES's round keys, and the cipher as three steps that modes can work between.
#[derive(Clone, Copy)]
struct Keys<'a, I, const DECRYPT: bool> {
    isa: I,
    whitening: &'a [u8],
    /// The rounds that only longer keys have.
    extra: &'a [[u8; 16]],
    /// The nine mixing rounds that every key size has, which are unrolled.
    common: &'a [[u8; 16]; 9],
    last: &'a [u8],
}

impl<'a, I: AesInstructions, const DECRYPT: bool> Keys<'a, I, DECRYPT> {
    #[inline(always)]
    fn new(isa: I, keys: &'a [u8]) -> Self {
        assert!(keys.len() >= 11 * 16);
        let Steps { whitening, mixing, last } = Steps::new(keys, 16, I::ADDS_KEY_FIRST);
        let Some((extra, common)) = mixing.as_chunks().0.split_last_chunk() else { unreachable!() };
        Self { isa, whitening, extra, common, last }
    }

    #[inline(always)]
    fn begin(&self, block: I::Vector) -> I::Vector {
        if I::ADDS_KEY_FIRST { block } else { block ^ self.isa.broadcast(self.whitening) }
    }

    #[inline(always)]
    fn round<const N: usize>(&self, states: &mut [I::Vector; N], key: &[u8]) {
        let key = self.isa.broadcast(key);
        for state in states {
            *state = self.isa.round::<DECRYPT>(*state, key).pin();
        }
    }

    #[inline(always)]
    fn extra_rounds<const N: usize>(&self, states: &mut [I::Vector; N]) {
        // A lone block is cheap enough for the loop's own instructions to show.
        if let (1, Ok(keys)) = (N, <&[_; 4]>::try_from(self.extra)) {
            return unroll!(ROUND in 0..4 => { self.round(states, &keys[ROUND]); });
        }
        for [first, second] in self.extra.as_chunks().0 {
            self.round(states, first);
            self.round(states, second);
        }
    }

    /// Everything between [`begin`](Self::begin) and [`finish`](Self::finish).
    #[inline(always)]
    fn mix<const N: usize>(&self, mut states: [I::Vector; N]) -> [I::Vector; N] {
        self.extra_rounds(&mut states);
        unroll!(ROUND in 0..8 => { self.round(&mut states, &self.common[ROUND]); });
        self.round(&mut states, &self.common[8]);
        states
    }

    /// The result XORed with `mask`, which rides on the last key to stay off the critical path.
    #[inline(always)]
    fn finish(&self, state: I::Vector, mask: I::Vector) -> I::Vector {
        let (isa, last) = (self.isa, self.isa.broadcast(self.last));
        if I::ADDS_KEY_FIRST {
            isa.last_round::<DECRYPT>(state, last) ^ (isa.broadcast(self.whitening) ^ mask)
        } else {
            isa.last_round::<DECRYPT>(state, last ^ mask)
        }
    }
}

/// Makes the keys of the equivalent inverse cipher.
pub struct InvertKeys;

impl<I: Aes> Kernel<I> for InvertKeys {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], inverse: &mut [u8]) {
        let isa = isa.narrow();
        let (keys, inverse) = (keys.as_chunks::<16>().0, inverse.as_chunks_mut::<16>().0);
        let ([first, inner @ .., last], [new_first, new_inner @ .., new_last]) = (keys, inverse)
        else {
            return;
        };
        (*new_first, *new_last) = (*last, *first);
        for (new, key) in new_inner.iter_mut().zip(inner.iter().rev()) {
            isa.inverse_mix_columns(isa.load(key)).store(new);
        }
    }
}
