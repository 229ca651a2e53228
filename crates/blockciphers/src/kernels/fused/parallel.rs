//! ECB and CTR, the two simplest modes whose blocks are independent.

use super::batch::{Batch, Parallel, drive};
use super::{Aes, Keys};
use crate::arch::{AesInstructions, Buffers, Kernel, Vector};
use crate::kernels::ENCRYPT;
use crate::kernels::vector::Counters;

pub struct Ecb<const DECRYPT: bool>;

impl<const DECRYPT: bool> Parallel for Ecb<DECRYPT> {
    #[inline(always)]
    fn registers<I: AesInstructions>(vectors: usize) -> usize {
        vectors + 2
    }

    #[inline(always)]
    fn batches<I: AesInstructions, const N: usize, const PARTIAL: bool>(
        &mut self,
        keys: &Keys<I>,
        mut data: Buffers,
    ) {
        while let Some(batch) = Batch::<I, N, PARTIAL>::take(keys.isa, &mut data) {
            let states = keys.mix::<DECRYPT, N>(array![N, |i| keys.begin(batch.load(i))]);
            batch.store_all(array![N, |i| keys.finish::<DECRYPT>(states[i], keys.isa.zero())]);
        }
    }
}

impl<I: Aes, const DECRYPT: bool> Kernel<I> for Ecb<DECRYPT> {
    #[inline(always)]
    fn run(mut self, isa: I, keys: &[u8], data: Buffers) {
        drive::<_, _, 16>(&mut self, isa, keys, data);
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
    fn registers<I: AesInstructions>(vectors: usize) -> usize {
        vectors + 3 + usize::from(LITTLE_ENDIAN)
    }

    #[inline(always)]
    fn batches<I: AesInstructions, const N: usize, const PARTIAL: bool>(
        &mut self,
        keys: &Keys<I>,
        mut data: Buffers,
    ) {
        let (isa, blocks) = (keys.isa, data.len() / 16);
        let mut counters = Counters::<I, LITTLE_ENDIAN>::new(isa, self.0);
        let offset = isa.broadcast(self.1);
        while let Some(batch) = Batch::<I, N, PARTIAL>::take(isa, &mut data) {
            let states =
                keys.mix::<ENCRYPT, N>(array![N, |_| keys.begin(offset) ^ counters.take()]);
            let results = array![N, |i| keys.finish::<ENCRYPT>(states[i], batch.load(i))];
            batch.store_all(results);
        }
        if const { PARTIAL } {
            counters.save_without(N * I::Vector::BLOCKS - blocks, self.0);
        } else {
            counters.save(self.0);
        }
    }
}

impl<I: Aes> Kernel<I> for Ctr<'_> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: Buffers) {
        drive::<_, _, 8>(&mut Counting::<false>(self.0, &[0; 16]), isa, keys, data);
    }
}

impl<I: Aes> Kernel<I> for LittleEndianCtr<'_> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: Buffers) {
        drive::<_, _, 8>(&mut Counting::<true>(self.counter, self.offset), isa, keys, data);
    }
}
