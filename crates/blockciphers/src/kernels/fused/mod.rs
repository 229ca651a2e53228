//! AES on hardware, in steps that a mode's kernel can work between, so that its state stays in registers.
//!
//! Every such kernel's input is the round keys.

mod batch;
mod keys;

pub use batch::{Batch, Parallel, drive};
pub use keys::Keys;

use super::runs_in_bulk;
use crate::arch::{AesInstructions, Buffers, Isa, Kernel, Vector};

/// AES instructions at both widths.
pub trait Aes: AesInstructions<Narrow: AesInstructions> {}
impl<I: AesInstructions<Narrow: AesInstructions>> Aes for I {}

/// Makes the keys of the equivalent inverse cipher.
pub struct InvertKeys;

impl<I: Aes> Kernel<I> for InvertKeys {
    const WIDEST: usize = 16;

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

/// The cipher alone, on whole blocks.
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
    const WIDEST: usize = if runs_in_bulk(DECRYPT) { 64 } else { 16 };

    #[inline(always)]
    fn run(mut self, isa: I, keys: &[u8], data: Buffers) {
        if const { runs_in_bulk(DECRYPT) } {
            drive::<_, _, 16>(&mut self, isa, keys, data);
        } else {
            self.batches::<_, 1, false>(&Keys::new(isa.narrow(), keys, usize::MAX), data);
        }
    }
}
