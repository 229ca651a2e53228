//! AES's round keys, and the cipher as three steps that modes can work between.
//!
//! The steps are [`begin`](Keys::begin), [`mix`](Keys::mix) and [`finish`](Keys::finish). One round key, the
//! *whitening*, is a plain XOR and belongs to no round instruction: the first on x86, and the last on ARM. Every
//! key size ends with nine *common* mixing rounds and a last round. Longer keys run *extra* rounds before those.

use crate::arch::{AesInstructions, Vector, reloaded};
use crate::kernels::vector::{Rounds, Steps};
use crate::word::Word;

/// Positions of the keys that registers may hold: four extra rounds, nine common ones, the last, and the whitening.
const COMMON: usize = 4;
const LAST: usize = COMMON + 9;
const WHITENING: usize = LAST + 1;

#[derive(Clone, Copy)]
pub struct Keys<'a, I: AesInstructions> {
    pub isa: I,
    /// The mixing rounds that come before the common nine.
    extra: &'a [[u8; 16]],
    common: &'a [[u8; 16]; 9],
    last: &'a [u8],
    whitening: &'a [u8],
    /// The keys in registers: position `p` is `held[p / 5][p % 5]`. Those before `first_held` found no register, and
    /// are read from memory at each use.
    held: [[I::Vector; 5]; 3],
    first_held: usize,
    /// The keys from the first extra one on.
    mixing: &'a [[u8; 16]],
}

impl<'a, I: AesInstructions> Keys<'a, I> {
    /// The kernel keeps `busy` registers for itself. Keys fill the others, from the last one back.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(isa: I, keys: &'a [u8], busy: usize) -> Self {
        Self::skipping(isa, keys, busy, 0)
    }

    /// For a kernel that runs the first `skipped` rounds by itself, at most four. The common ones then start at that index.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn skipping(isa: I, keys: &'a [u8], busy: usize, skipped: usize) -> Self {
        assert!(keys.len() >= 11 * 16);
        let Steps { whitening, mixing, last } = Steps::new(keys, 16, I::ADDS_KEY_FIRST);
        let mixing = mixing.as_chunks::<16>().0;
        let Some((extra, common)) = mixing.split_last_chunk::<9>() else { unreachable!() };
        let (mixing, held) = (&mixing[skipped..], [[isa.zero(); 5]; 3]);
        let extra = &mixing[..extra.len()];
        let mut keys = Self { isa, extra, common, last, whitening, held, first_held: 15, mixing };
        let first_held = 15 - I::REGISTERS_TO_FILL.saturating_sub(busy).min(15);
        unroll!(GROUP in 0..if I::REGISTERS_TO_FILL > 0 { 3 } else { 0 } => { unroll!(INDEX in 0..5 => {
            if 5 * GROUP + INDEX >= first_held {
                keys.held[GROUP][INDEX] = keys.key(5 * GROUP + INDEX);
            }
        }); });
        keys.first_held = first_held;
        keys
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn key(&self, position: usize) -> I::Vector {
        self.isa.broadcast(match position {
            _ if position >= self.first_held => return self.held[position / 5][position % 5],
            ..COMMON => &self.mixing[position],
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

    /// Runs common round `index` on some states.
    #[inline(always)]
    pub fn common_round<const DECRYPT: bool>(&self, states: &mut [I::Vector], index: usize) {
        self.round::<DECRYPT>(states, self.key(COMMON + index));
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn round<const DECRYPT: bool>(&self, states: &mut [I::Vector], key: I::Vector) {
        // A lone block leaves gaps between its rounds, which the compiler should fill with loads.
        if let [state] = states {
            return *state = self.isa.round::<DECRYPT>(*state, key).pin();
        }
        for state in states {
            *state = self.isa.round::<DECRYPT>(state.ordered(), key).pin().ordered();
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn extra_rounds<const DECRYPT: bool, const N: usize>(&self, states: &mut [I::Vector; N]) {
        let extra = self.extra;
        if extra.is_empty() {
            return;
        }
        // AES-256's four extra rounds are unrolled where registers can hold their keys. So they are for a lone block,
        // where a loop's own instructions would be a large share of the work.
        let has_room =
            I::REGISTERS_TO_FILL == 32 && (I::Vector::BLOCKS == 1 || self.first_held == 0);
        if (has_room || N == 1) && extra.len() == 4 {
            // Each key is loaded one round before its use, so that an in-order core does not wait for it.
            let mut next = self.key(0);
            return unroll!(ROUND in 0..4 => {
                let key = core::mem::replace(&mut next, self.key(ROUND + 1));
                self.round::<DECRYPT>(states, key);
            });
        }
        for [first, second] in extra.as_chunks().0 {
            self.round::<DECRYPT>(states, self.isa.broadcast(first));
            self.round::<DECRYPT>(states, self.isa.broadcast(second));
        }
    }

    /// Everything between [`begin`](Self::begin) and [`finish`](Self::finish).
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn mix<const DECRYPT: bool, const N: usize>(
        &self,
        mut states: [I::Vector; N],
    ) -> [I::Vector; N] {
        self.extra_rounds::<DECRYPT, N>(&mut states);
        // On 32-bit ARM the compiler would keep each key's address in a register. Given a pointer that it knows
        // nothing about, it advances that one pointer instead.
        let common = if I::HAS_FEW_REGISTERS {
            reloaded(self.common.as_flattened())
        } else {
            self.common.as_flattened()
        };
        let keys =
            Self { common: common.as_chunks().0.first_chunk().unwrap_or(self.common), ..*self };
        unroll!(ROUND in 0..8 => { keys.common_round::<DECRYPT>(&mut states, ROUND); });
        keys.common_round::<DECRYPT>(&mut states, 8);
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
