//! CTR on AES instructions.

use crate::arch::{AesInstructions, Buffers, Isa, Kernel, Vector};
use crate::kernels::ENCRYPT;
use crate::kernels::fused::{Aes, Batch, Keys, Parallel, drive};
use crate::kernels::vector::Counters;

/// CTR in which the block's last 32 bits count, big-endian, and wrap.
#[repr(C)]
pub struct Ctr<'a> {
    pub counter: &'a mut [u8; 16],
    /// With this, the data may end inside a block, and that block's keystream goes here.
    pub keystream: Option<&'a mut [u8; 16]>,
}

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
    fn run(self, isa: I, keys: &[u8], mut data: Buffers) {
        let (mut counting, narrow) = (Counting::<false>(self.counter, &[0; 16]), isa.narrow());
        let (blocks, mut tail) = (data.take_batches(16), data);
        drive::<_, _, 8>(&mut counting, isa, keys, blocks);
        if !tail.is_empty()
            && let Some(keystream) = self.keystream
        {
            let keys = &Keys::new(narrow, keys, usize::MAX);
            counting.batches::<_, 1, false>(keys, Buffers::apart(&[0; 16], keystream));
            if const { cfg!(target_arch = "arm") } {
                // A vector that is written in parts must stay away from AES instructions there: erratum 1742098.
                (0..tail.len())
                    .for_each(|i| tail.destination()[i] = tail.source()[i] ^ keystream[i]);
            } else {
                let stream = narrow.load(keystream);
                (stream ^ stream.load_ragged(tail.source())).store_ragged(tail.destination());
            }
        }
    }
}

impl<I: Aes> Kernel<I> for LittleEndianCtr<'_> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: Buffers) {
        drive::<_, _, 8>(&mut Counting::<true>(self.counter, self.offset), isa, keys, data);
    }
}
