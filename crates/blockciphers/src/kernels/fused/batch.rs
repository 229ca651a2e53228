//! How a mode whose blocks are independent is cut into batches of vectors.

use super::{Aes, Keys};
use crate::arch::{AesInstructions, Block, Buffers, Isa, Vector, prefetch};
use crate::bytes::After;

/// A mode that can work on any number of vectors at once.
pub trait Parallel {
    /// How many registers it needs, besides the keys', to work on so many.
    fn registers<I: AesInstructions>(vectors: usize) -> usize;

    /// `data` is one or more batches of `N` vectors. If `PARTIAL`, it is one, and the last vector lacks blocks.
    fn batches<I: AesInstructions, const N: usize, const PARTIAL: bool>(
        &mut self,
        keys: &Keys<I>,
        data: Buffers,
    );
}

/// Runs as many vectors at a time as the instruction set has room for, but at most `MOST`, which is 8 or 16.
/// Then it runs half as many, and so on, and then the blocks that fill no vector. The short batches are
/// independent, so a CPU that reorders overlaps them.
#[inline(always)]
pub fn drive<I: Aes, M: Parallel, const MOST: usize>(
    mode: &mut M,
    isa: I,
    bytes: &[u8],
    mut data: Buffers,
) {
    const { assert!(I::Vector::BLOCKS <= 2 || I::Vector::HAS_MASKS, "more than a block is left") };
    let data = &mut data.reborrow();
    if I::HAS_FEW_REGISTERS || data.len() > 16 {
        let keys = &Keys::new(isa, bytes, M::registers::<I>(I::IN_FLIGHT.min(MOST)));
        if const { I::HAS_FEW_REGISTERS } {
            stage::<I, 4, true>(mode, keys, data);
        } else {
            if const { I::IN_FLIGHT >= MOST && MOST > 8 } {
                stage::<I, MOST, true>(mode, keys, data);
                stage::<I, 8, false>(mode, keys, data);
            } else {
                stage::<I, 8, true>(mode, keys, data);
            }
            if data.is_empty() {
                return;
            }
            stage::<I, 4, false>(mode, keys, data);
            stage::<I, 2, false>(mode, keys, data);
        }
        if const { I::HAS_FEW_REGISTERS } {
            stage::<I, 1, true>(mode, keys, data);
        } else {
            stage::<I, 1, false>(mode, keys, data);
        }
        if const { I::Vector::HAS_MASKS } && data.len() > 16 {
            return mode.batches::<I, 1, true>(keys, data.reborrow());
        } else if const { I::Vector::BLOCKS == 1 } {
            return;
        }
    }
    if let Some(block) = data.take(16) {
        mode.batches::<I::Narrow, 1, false>(&Keys::new(isa.narrow(), bytes, usize::MAX), block);
    }
}

/// Without `REPEATS` it runs at most one batch, and needs no loop.
#[cfg_attr(not(unoptimised), inline(always))]
fn stage<I: AesInstructions, const N: usize, const REPEATS: bool>(
    mode: &mut impl Parallel,
    keys: &Keys<I>,
    data: &mut Buffers,
) {
    let len = N * I::Vector::LEN;
    if data.len() >= len {
        let whole = if REPEATS { data.take_batches(len) } else { data.take_up_to(len) };
        mode.batches::<I, N, false>(keys, whole);
    }
}

/// `N` vectors of data, of which the last lacks blocks if `PARTIAL`.
pub struct Batch<'a, I, const N: usize, const PARTIAL: bool> {
    isa: I,
    data: Buffers<'a>,
}

impl<'a, I: Isa, const N: usize, const PARTIAL: bool> Batch<'a, I, N, PARTIAL> {
    #[inline(always)]
    pub fn take(isa: I, data: &mut Buffers<'a>) -> Option<Self> {
        let len = if PARTIAL { data.len().max(16) } else { N * I::Vector::LEN };
        data.step_pointers();
        let batch = data.take(len)?;
        // Only full batches are likely to have more behind them.
        if N == 8 {
            prefetch(data.source(), len);
        }
        Some(Self { isa, data: batch })
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn load(&self, index: usize) -> I::Vector {
        let bytes = self.data.source().after(index * I::Vector::LEN);
        if PARTIAL && index + 1 == N { self.isa.load_partial(bytes) } else { self.isa.load(bytes) }
    }

    /// The blocks just before those of vector `index`, given the one before the batch.
    #[inline(always)]
    pub fn load_previous(&self, index: usize, before: Block<I>) -> I::Vector {
        if index == 0 {
            return self.isa.shift_in(before, self.load(0));
        }
        // A load of 64 bytes that starts a block early would straddle two lines of the cache.
        if const { I::Vector::LEN == 64 } {
            return self.isa.shift_in(self.load(index - 1).block(3), self.load(index));
        }
        self.isa.load(self.data.source().after(index * I::Vector::LEN - 16))
    }

    #[inline(always)]
    pub fn last_block(&self) -> Block<I> {
        self.isa.narrow().load(self.data.source().after(self.data.len() - 16))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn store(&mut self, index: usize, result: I::Vector) {
        let result = if I::HAS_FEW_REGISTERS { result.ordered() } else { result };
        let bytes = self.data.destination().after_mut(index * I::Vector::LEN);
        if PARTIAL && index + 1 == N { result.store_partial(bytes) } else { result.store(bytes) }
    }

    /// Stores only once everything is loaded. The source may be the destination, so until then the compiler
    /// could neither move a load nor pair two.
    #[inline(always)]
    pub fn store_all(mut self, results: [I::Vector; N]) {
        each!(N, |i| self.store(i, results[i]));
    }
}
