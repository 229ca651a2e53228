//! AES's round keys, and the cipher as three steps that modes can work between.
//!
//! The steps are [`begin`](Keys::begin), [`mix`](Keys::mix) and [`finish`](Keys::finish). One round key, the
//! *whitening*, is a plain XOR and belongs to no round instruction: the first on x86, and the last on ARM. Every
//! key size of AES ends with nine *common* mixing rounds and a last round. Longer keys run *extra* rounds before
//! those. A variant with fewer rounds than AES-128 is *short*: it has no common rounds, and all of its own are extra.

use crate::arch::{AesInstructions, Vector, reloaded};
use crate::bytes::{After, flat};
use crate::kernels::vector::{Rounds, Steps};
use crate::word::Word;

/// Positions of the keys that registers may hold: four extra rounds, nine common ones, the last, and the whitening.
const COMMON: usize = 4;
const LAST: usize = COMMON + 9;
const WHITENING: usize = LAST + 1;

#[derive(Clone, Copy)]
pub struct Keys<'a, I: AesInstructions> {
    pub isa: I,
    /// The keys of all the mixing rounds, and how many of the first the kernel runs by itself.
    mixing: &'a [u8],
    skipped: usize,
    /// The last nine of those, which every size of AES has. They are zeros for a variant with fewer.
    common: &'a [[u8; 16]],
    last: &'a [u8],
    whitening: &'a [u8],
    /// The keys in registers, by position. Those before `first_held` found no register, and are read at each use.
    held: [I::Vector; 15],
    first_held: usize,
}

impl<'a, I: AesInstructions> Keys<'a, I> {
    /// The kernel keeps `busy` registers for itself. Keys fill the others, from the last one back.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(isa: I, keys: &'a [u8], busy: usize) -> Self {
        Self::skipping(isa, keys, busy, 0)
    }

    /// For a kernel that runs the first `skipped` rounds by itself, at most four. After the extra rounds, it then
    /// goes on with common round number `skipped`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn skipping(isa: I, keys: &'a [u8], busy: usize, skipped: usize) -> Self {
        assert!(keys.len() >= (2 + skipped) * 16);
        let Steps { whitening, mixing, last } = Steps::new(keys, 16, I::ADDS_KEY_FIRST);
        let held = array![15, |_| isa.zero()];
        let common =
            if mixing.len() >= 9 * 16 { mixing.after(mixing.len() - 9 * 16) } else { &[0; 9 * 16] };
        let common = common.before(9 * 16).as_chunks().0;
        let keys = Self { isa, mixing, skipped, common, last, whitening, held, first_held: 15 };
        if const { I::REGISTERS_TO_FILL == 0 } {
            return keys;
        }
        let first_held = 15 - I::REGISTERS_TO_FILL.saturating_sub(busy).min(15);
        let held = array![15, |i| if i >= first_held { keys.key(i) } else { isa.zero() }];
        Self { held, first_held, ..keys }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn key(&self, position: usize) -> I::Vector {
        self.isa.broadcast(match position {
            _ if const { I::REGISTERS_TO_FILL > 0 } && position >= self.first_held => {
                return self.held[position];
            }
            ..COMMON => {
                self.mixing.as_chunks().0.get(self.skipped + position).unwrap_or(&self.common[0])
            }
            COMMON..LAST => &self.common[position - COMMON],
            LAST => self.last,
            _ => self.whitening,
        })
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn begin(&self, block: I::Vector) -> I::Vector {
        if I::ADDS_KEY_FIRST { block } else { block ^ self.whitening() }
    }

    #[inline(always)]
    pub fn whitening(&self) -> I::Vector {
        self.key(WHITENING)
    }

    #[inline(always)]
    pub fn common_round<const DECRYPT: bool, const N: usize>(
        &self,
        states: &mut [I::Vector; N],
        index: usize,
    ) {
        self.round::<DECRYPT, N>(states, self.key(COMMON + index));
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn round<const DECRYPT: bool, const N: usize>(
        &self,
        states: &mut [I::Vector; N],
        key: I::Vector,
    ) {
        let isa = self.isa;
        // A lone block leaves gaps between its rounds, which the compiler should fill with loads.
        if const { N == 1 } {
            return states[0] = isa.round::<DECRYPT>(states[0], key).pin();
        }
        each!(N, |i| states[i] = isa.round::<DECRYPT>(states[i].ordered(), key).pin().ordered());
    }

    /// Returns whether the common rounds are still to run.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn extra_rounds<const DECRYPT: bool, const N: usize>(
        &self,
        states: &mut [I::Vector; N],
    ) -> bool {
        let len = self.mixing.len();
        if len == 9 * 16 {
            return true;
        }
        // A loop's own instructions would slow a small ARM core or a short message, so AES-256's extra rounds unroll.
        if const { I::HAS_FEW_REGISTERS || (N <= 2 && !I::ADDS_KEY_FIRST) } && len == 13 * 16 {
            let extra = reloaded(self.mixing.after(16 * self.skipped)).before(4 * 16);
            each!(4, |round| self
                .round::<DECRYPT, N>(states, self.isa.broadcast(extra.after(16 * round))));
            return true;
        } else if const { I::ADDS_KEY_FIRST } && len == 13 * 16 {
            // Each key is loaded one round before its use, so that an in-order core does not wait for it.
            let mut next = self.key(0);
            each!(4, |round| {
                let key = core::mem::replace(&mut next, self.key(round + 1));
                self.round::<DECRYPT, N>(states, key)
            });
            return true;
        }
        let mut rest = self.mixing.after(16 * self.skipped);
        rest = if len > 9 * 16 { rest.before(len - 9 * 16) } else { rest };
        while let Some((key, later)) = rest.split_first_chunk::<16>() {
            self.round::<DECRYPT, N>(states, self.isa.broadcast(key));
            rest = later;
        }
        len > 9 * 16
    }

    /// Everything between [`begin`](Self::begin) and [`finish`](Self::finish).
    #[inline(always)]
    pub fn mix<const DECRYPT: bool, const N: usize>(
        &self,
        states: [I::Vector; N],
    ) -> [I::Vector; N] {
        self.mix_beside::<DECRYPT, N>(
            states,
            #[inline(always)]
            |_| (),
        )
    }

    /// As [`mix`](Self::mix), with step `i` of other work after common round `i`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn mix_beside<const DECRYPT: bool, const N: usize>(
        &self,
        mut states: [I::Vector; N],
        mut step: impl FnMut(usize),
    ) -> [I::Vector; N] {
        if !self.extra_rounds::<DECRYPT, N>(&mut states) {
            for round in 0..9 {
                step(round);
            }
            return states;
        }
        // On 32-bit ARM the compiler would keep each key's address in a register. Given a pointer that it knows
        // nothing about, it advances that one pointer instead.
        let common = flat(self.common);
        let common = if const { I::HAS_FEW_REGISTERS } { reloaded(common) } else { common };
        let keys = Self { common: common.as_chunks().0, ..*self };
        each!(9, |round| {
            keys.common_round::<DECRYPT, N>(&mut states, round);
            step(round)
        });
        states
    }

    /// Where a round adds its key first, the result still lacks the [`whitening`](Self::whitening).
    #[inline(always)]
    pub fn last_round<const DECRYPT: bool>(&self, state: I::Vector) -> I::Vector {
        self.isa.last_round::<DECRYPT>(state.ordered(), self.key(LAST))
    }

    /// The result XORed with `mask`. The mask is XORed into the last key, so that the state need not wait for it.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn finish<const DECRYPT: bool>(&self, state: I::Vector, mask: I::Vector) -> I::Vector {
        if I::ADDS_KEY_FIRST {
            self.last_round::<DECRYPT>(state) ^ (self.whitening() ^ mask)
        } else {
            self.isa.last_round::<DECRYPT>(state, self.key(LAST) ^ mask)
        }
    }
}
