//! The driver for modes whose blocks are independent, and the two simplest of them.

use super::{Aes, Keys, store_all};
use crate::arch::{AesInstructions, Buffers, Kernel, Vector, prefetch};
use crate::kernels::vector::Counters;
use crate::kernels::{ENCRYPT, FEW_REGISTERS};

/// A mode that can work on any number of vectors at once.
pub trait Parallel {
    /// `data` is one or more batches of `N` vectors.
    fn batches<I: AesInstructions, const N: usize>(&mut self, isa: I, keys: &[u8], data: Buffers);
}

/// Runs eight vectors at a time, then four, two, one and a single block. The short batches are
/// independent, so the CPU overlaps them.
#[inline(always)]
pub fn drive<I: Aes>(mut mode: impl Parallel, isa: I, keys: &[u8], mut data: Buffers) {
    let mut data = data.reborrow();
    if const { FEW_REGISTERS } {
        stage::<I, 4, true>(&mut mode, isa, keys, &mut data);
    } else if data.len() > 16 {
        stage::<I, 8, true>(&mut mode, isa, keys, &mut data);
        if data.is_empty() {
            return;
        }
        stage::<I, 4, false>(&mut mode, isa, keys, &mut data);
        stage::<I, 2, false>(&mut mode, isa, keys, &mut data);
        if const { I::Vector::LEN > 16 } {
            stage::<I, 1, false>(&mut mode, isa, keys, &mut data);
        }
    }
    stage::<I::Narrow, 1, FEW_REGISTERS>(&mut mode, isa.narrow(), keys, &mut data);
}

/// Without `REPEATS` it runs at most one batch, and needs no loop.
#[cfg_attr(not(unoptimised), inline(always))]
fn stage<I: AesInstructions, const N: usize, const REPEATS: bool>(
    mode: &mut impl Parallel,
    isa: I,
    keys: &[u8],
    data: &mut Buffers,
) {
    let len = N * I::Vector::LEN;
    if data.len() >= len {
        let whole = if REPEATS { data.take_batches(len) } else { data.take_up_to(len) };
        mode.batches::<I, N>(isa, keys, whole);
    }
}

/// Only full batches are likely to have more behind them.
#[inline(always)]
pub fn prefetch_after<const N: usize>(batch: &Buffers) {
    if N == 8 {
        prefetch(batch.source(), batch.len());
    }
}

pub struct Ecb<const DECRYPT: bool>;

impl<const DECRYPT: bool> Parallel for Ecb<DECRYPT> {
    #[inline(always)]
    fn batches<I: AesInstructions, const N: usize>(
        &mut self,
        isa: I,
        keys: &[u8],
        mut data: Buffers,
    ) {
        let (keys, len) = (Keys::<I, DECRYPT>::new(isa, keys), I::Vector::LEN);
        while let Some(mut batch) = data.take(N * len) {
            prefetch_after::<N>(&batch);
            let states = keys.mix(array![N, |i| keys.begin(isa.load(&batch.source()[i * len..]))]);
            store_all(array![N, |i| keys.finish(states[i], isa.zero())], batch.destination());
        }
    }
}

impl<I: Aes, const DECRYPT: bool> Kernel<I> for Ecb<DECRYPT> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: Buffers) {
        drive(self, isa, keys, data);
    }
}

/// CTR in which the block's last 32 bits count, big-endian, and wrap.
#[repr(C)]
pub struct Ctr<'a>(pub &'a mut [u8; 16]);

/// CTR in which the block's first 32 bits count, little-endian, and wrap.
#[repr(C)]
pub struct LittleEndianCtr<'a> {
    pub counter: &'a mut [u8; 16],
    /// What each counter block is XORed with.
    pub offset: &'a [u8; 16],
}

struct Counting<'a, const LITTLE_ENDIAN: bool>(&'a mut [u8; 16], &'a [u8; 16]);

impl<const LITTLE_ENDIAN: bool> Parallel for Counting<'_, LITTLE_ENDIAN> {
    #[inline(always)]
    fn batches<I: AesInstructions, const N: usize>(
        &mut self,
        isa: I,
        keys: &[u8],
        mut data: Buffers,
    ) {
        let (keys, len) = (Keys::<I, ENCRYPT>::new(isa, keys), I::Vector::LEN);
        let mut counters = Counters::<I, LITTLE_ENDIAN>::new(isa, self.0);
        let offset = isa.broadcast(self.1);
        while let Some(mut batch) = data.take(N * len) {
            prefetch_after::<N>(&batch);
            let states = keys.mix(array![N, |_| keys.begin(offset) ^ counters.take()]);
            let results =
                array![N, |i| keys.finish(states[i], isa.load(&batch.source()[i * len..]))];
            store_all(results, batch.destination());
        }
        counters.save(self.0);
    }
}

impl<I: Aes> Kernel<I> for Ctr<'_> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: Buffers) {
        drive(Counting::<false>(self.0, &[0; 16]), isa, keys, data);
    }
}

impl<I: Aes> Kernel<I> for LittleEndianCtr<'_> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: Buffers) {
        drive(Counting::<true>(self.counter, self.offset), isa, keys, data);
    }
}
