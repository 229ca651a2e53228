//! AES on hardware, with each mode inlined around the rounds so that its state stays in registers.
//!
//! Every kernel's input is the round keys, and its data is whole blocks.

mod batch;
mod feedback;
#[cfg(target_pointer_width = "64")]
mod gcm;
#[cfg(target_pointer_width = "64")]
mod lanes;
mod parallel;
mod xts;

pub use feedback::{CBC, CFB, FeedbackDecrypt, OFB, Serial};
#[cfg(target_pointer_width = "64")]
pub use gcm::{GCM_WORTHWHILE_LEN, Gcm, gcm_batch_len};
#[cfg(target_pointer_width = "64")]
pub use lanes::Lanes;
pub use parallel::{Ctr, Ecb, LittleEndianCtr};
pub use xts::Xts;

use super::Needs;
use super::vector::{Rounds, Steps};
use crate::arch::{AesInstructions, Buffers, Isa, Kernel, Vector};
use crate::word::Word;

/// Ten rounds are unrolled, and any more run in pairs.
pub const NEEDS: Needs = Needs { fewest_rounds: 10, even_rounds: true, ..Needs::NOTHING };

/// AES instructions at both widths.
pub trait Aes: AesInstructions<Narrow: AesInstructions> {}
impl<I: AesInstructions<Narrow: AesInstructions>> Aes for I {}

/// AES's round keys, and the cipher as three steps that modes can work between.
#[derive(Clone, Copy)]
struct Keys<'a, I: Isa, const DECRYPT: bool> {
    isa: I,
    whitening: &'a [u8],
    /// The rounds that only longer keys have.
    extra: &'a [[u8; 16]],
    /// The nine mixing rounds that every key size has, which are unrolled.
    common: &'a [[u8; 16]; 9],
    /// The same as vectors, which stay in registers from batch to batch where there are enough.
    held: [I::Vector; 9],
    last: &'a [u8],
}

impl<'a, I: AesInstructions, const DECRYPT: bool> Keys<'a, I, DECRYPT> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn new(isa: I, keys: &'a [u8]) -> Self {
        assert!(keys.len() >= 11 * 16);
        let Steps { whitening, mixing, last } = Steps::new(keys, 16, I::ADDS_KEY_FIRST);
        let Some((extra, common)) = mixing.as_chunks::<16>().0.split_last_chunk::<9>() else {
            unreachable!()
        };
        let held = array![9, |round| isa.broadcast(&common[round])];
        Self { isa, whitening, extra, common, held, last }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn begin(&self, block: I::Vector) -> I::Vector {
        if I::ADDS_KEY_FIRST { block } else { block ^ self.isa.broadcast(self.whitening) }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn round<const N: usize>(&self, states: &mut [I::Vector; N], key: &[u8]) {
        self.round_with(states, self.isa.broadcast(key));
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn round_with<const N: usize>(&self, states: &mut [I::Vector; N], key: I::Vector) {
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

    #[inline(always)]
    fn common_key<const N: usize>(&self, round: usize) -> I::Vector {
        if I::IN_FLIGHT >= 16 && N >= 8 {
            self.held[round]
        } else {
            self.isa.broadcast(&self.common[round])
        }
    }

    /// Everything between [`begin`](Self::begin) and [`finish`](Self::finish).
    #[cfg_attr(not(unoptimised), inline(always))]
    fn mix<const N: usize>(&self, mut states: [I::Vector; N]) -> [I::Vector; N] {
        self.extra_rounds(&mut states);
        unroll!(ROUND in 0..8 => { self.round_with(&mut states, self.common_key::<N>(ROUND)); });
        self.round_with(&mut states, self.common_key::<N>(8));
        states
    }

    /// The result XORed with `mask`, which rides on the last key to stay off the critical path.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn finish(&self, state: I::Vector, mask: I::Vector) -> I::Vector {
        let (last, whitening) = (self.isa.broadcast(self.last), self.isa.broadcast(self.whitening));
        finish::<I, DECRYPT>(self.isa, state, last, whitening, mask)
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn finish<I: AesInstructions, const DECRYPT: bool>(
    isa: I,
    state: I::Vector,
    last: I::Vector,
    whitening: I::Vector,
    mask: I::Vector,
) -> I::Vector {
    if I::ADDS_KEY_FIRST {
        isa.last_round::<DECRYPT>(state, last) ^ (whitening ^ mask)
    } else {
        isa.last_round::<DECRYPT>(state, last ^ mask)
    }
}

/// Makes the keys of the equivalent inverse cipher.
pub struct InvertKeys;

impl<I: Aes> Kernel<I> for InvertKeys {
    #[inline(always)]
    fn fills_widest(_: usize, _: usize) -> bool {
        false
    }

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], inverse: Buffers) {
        let (isa, inverse) = (isa.narrow(), inverse.into_destination());
        let (keys, inverse) = (keys.as_chunks::<16>().0, inverse.as_chunks_mut::<16>().0);
        let ([first, inner @ .., last], [new_first, new_inner @ .., new_last]) = (keys, inverse)
        else {
            return;
        };
        // As plain copies, these would go through the stack on 32-bit ARM.
        isa.load(last).opaque().store(new_first);
        isa.load(first).opaque().store(new_last);
        for (new, key) in new_inner.iter_mut().zip(inner.iter().rev()) {
            isa.inverse_mix_columns(isa.load(key)).store(new);
        }
    }
}
