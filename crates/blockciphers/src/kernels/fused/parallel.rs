//! The driver for modes whose blocks are independent, and the two simplest of them.

use super::{Aes, Keys};
use crate::arch::{AesInstructions, Isa, Kernel, Vector, prefetch};
use crate::kernels::{ENCRYPT, FEW_REGISTERS, whole_batches};
use crate::word::Word;

/// A mode that can work on any number of vectors at once.
pub trait Parallel {
    /// `data` is one or more batches of `N` vectors.
    fn batches<I: AesInstructions, const N: usize>(&mut self, isa: I, keys: &[u8], data: &mut [u8]);
}

/// Runs eight vectors at a time, then four, two, one and a single block. The short batches are
/// independent, so the CPU overlaps them.
#[inline(always)]
pub fn drive<I: Aes>(mut mode: impl Parallel, isa: I, keys: &[u8], mut data: &mut [u8]) {
    if const { FEW_REGISTERS } {
        data = stage::<I, 4, true>(&mut mode, isa, keys, data);
    } else if data.len() > 16 {
        data = stage::<I, 8, true>(&mut mode, isa, keys, data);
        if data.is_empty() {
            return;
        }
        data = stage::<I, 4, false>(&mut mode, isa, keys, data);
        data = stage::<I, 2, false>(&mut mode, isa, keys, data);
        if const { I::Vector::LEN > 16 } {
            data = stage::<I, 1, false>(&mut mode, isa, keys, data);
        }
    }
    stage::<I::Narrow, 1, FEW_REGISTERS>(&mut mode, isa.narrow(), keys, data);
}

/// Without `REPEATS` it runs at most one batch, and needs no loop.
#[inline(always)]
fn stage<'a, I: AesInstructions, const N: usize, const REPEATS: bool>(
    mode: &mut impl Parallel,
    isa: I,
    keys: &[u8],
    data: &'a mut [u8],
) -> &'a mut [u8] {
    let len = N * I::Vector::LEN;
    if data.len() < len {
        return data;
    }
    let (whole, rest) = if REPEATS { whole_batches(data, len) } else { data.split_at_mut(len) };
    mode.batches::<I, N>(isa, keys, whole);
    rest
}

/// Only full batches are likely to have more behind them.
#[inline(always)]
pub fn prefetch_after<const N: usize>(batch: &[u8]) {
    if N == 8 {
        prefetch(batch, batch.len());
    }
}

pub struct Ecb<const DECRYPT: bool>;

impl<const DECRYPT: bool> Parallel for Ecb<DECRYPT> {
    #[inline(always)]
    fn batches<I: AesInstructions, const N: usize>(
        &mut self,
        isa: I,
        keys: &[u8],
        data: &mut [u8],
    ) {
        let (keys, len) = (Keys::<I, DECRYPT>::new(isa, keys), I::Vector::LEN);
        for batch in data.chunks_exact_mut(N * len) {
            prefetch_after::<N>(batch);
            let states =
                keys.mix(const_array![isa.zero(); N, |i| keys.begin(isa.load(&batch[i * len..]))]);
            for i in 0..N {
                keys.finish(states[i], isa.zero()).store(&mut batch[i * len..]);
            }
        }
    }
}

impl<I: Aes, const DECRYPT: bool> Kernel<I> for Ecb<DECRYPT> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: &mut [u8]) {
        drive(self, isa, keys, data);
    }
}

/// Counter blocks, one for each block of a vector. Only their last 32 bits count.
pub struct Counters<I: Isa> {
    isa: I,
    /// With the last word little-endian, ready for addition.
    next: I::Vector,
}

impl<I: Isa> Counters<I> {
    const SWAP: [u8; 16] = const_array![0; 16, |i| (if i < 12 { i } else { 27 - i }) as u8];

    /// `first` in the last word of one block, and `second` in that of the next.
    const fn increments(first: u8, second: u8) -> [u8; 32] {
        const_array![0; 32, |i| match i { 12 => first, 28 => second, _ => 0 }]
    }

    #[inline(always)]
    pub fn new(isa: I, counter: &[u8; 16]) -> Self {
        let first = isa.broadcast(counter).shuffle(&Self::SWAP);
        Self { isa, next: first.wrapping_add(isa.load(&const { Self::increments(0, 1) })) }
    }

    #[inline(always)]
    pub fn take(&mut self) -> I::Vector {
        let step =
            &const { Self::increments(I::Vector::LEN as u8 / 16, I::Vector::LEN as u8 / 16) };
        let blocks = self.next.shuffle(&Self::SWAP);
        self.next = self.next.wrapping_add(self.isa.load(step));
        blocks
    }

    #[inline(always)]
    pub fn save(self, counter: &mut [u8; 16]) {
        self.isa.first_block(self.next).shuffle(&Self::SWAP).store(counter);
    }
}

/// CTR with a counter whose last 32 bits wrap.
#[repr(C)]
pub struct Ctr<'a>(pub &'a mut [u8; 16]);

impl Parallel for Ctr<'_> {
    #[inline(always)]
    fn batches<I: AesInstructions, const N: usize>(
        &mut self,
        isa: I,
        keys: &[u8],
        data: &mut [u8],
    ) {
        let (keys, len) = (Keys::<I, ENCRYPT>::new(isa, keys), I::Vector::LEN);
        let mut counters = Counters::new(isa, self.0);
        for batch in data.chunks_exact_mut(N * len) {
            prefetch_after::<N>(batch);
            let states = keys.mix(const_array![isa.zero(); N, |_i| keys.begin(counters.take())]);
            for i in 0..N {
                keys.finish(states[i], isa.load(&batch[i * len..])).store(&mut batch[i * len..]);
            }
        }
        counters.save(self.0);
    }
}

impl<I: Aes> Kernel<I> for Ctr<'_> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: &mut [u8]) {
        drive(self, isa, keys, data);
    }
}
