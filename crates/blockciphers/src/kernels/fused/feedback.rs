//! CBC, CFB and OFB. Each kernel holds the block that is fed back.

use super::parallel::{Parallel, drive, prefetch_after};
use super::{Aes, Keys};
use crate::arch::{AesInstructions, Block, Isa, Kernel, Vector};
use crate::kernels::{DECRYPT, ENCRYPT};

/// Values for the kernels' `MODE` parameter.
pub const CBC: u8 = 0;
pub const CFB: u8 = 1;
pub const OFB: u8 = 2;

/// The directions in which each block waits for the one before.
#[repr(C)]
pub struct Serial<'a, const MODE: u8>(pub &'a mut [u8; 16]);

impl<I: Aes, const MODE: u8> Kernel<I> for Serial<'_, MODE> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: &mut [u8]) {
        let isa = isa.narrow();
        let (keys, zero) = (Keys::<_, ENCRYPT>::new(isa, keys), isa.zero());
        let mut blocks = data.as_chunks_mut::<16>().0.iter_mut();
        let Some(mut block) = blocks.next() else { return };
        let iv = isa.load(self.0);
        let mut state = keys.begin(if MODE == CBC { iv ^ isa.load(block) } else { iv });
        let feedback = loop {
            let ([mixed], input) = (keys.mix([state]), isa.load(block));
            let fed_back = if MODE == CFB { input } else { zero };
            let next = blocks.next();
            // The last round also starts the next block, so no XOR lengthens the chain of rounds.
            let start = keys.begin(match &next {
                Some(next) if MODE == CBC => isa.load(*next),
                _ => fed_back,
            });
            state = keys.finish(mixed, start);
            let feedback = state ^ (start ^ fed_back);
            (if MODE == OFB { feedback ^ input } else { feedback }).store(block);
            let Some(next) = next else { break feedback };
            block = next;
        };
        feedback.store(self.0);
    }
}

/// CBC or CFB decryption, which pair each ciphertext block with the one before.
#[repr(C)]
pub struct FeedbackDecrypt<'a, const MODE: u8>(pub &'a mut [u8; 16]);

impl<const MODE: u8> Parallel for FeedbackDecrypt<'_, MODE> {
    #[inline(always)]
    fn batches<I: AesInstructions, const N: usize>(
        &mut self,
        isa: I,
        keys: &[u8],
        data: &mut [u8],
    ) {
        let (inverse, forward) =
            (Keys::<I, DECRYPT>::new(isa, keys), Keys::<I, ENCRYPT>::new(isa, keys));
        let (narrow, len) = (isa.narrow(), I::Vector::LEN);
        let mut feedback = narrow.load(self.0);
        for batch in data.chunks_exact_mut(N * len) {
            prefetch_after::<N>(batch);
            let mut states = const_array![isa.zero(); N, |i| forward.begin(if MODE == CBC {
                isa.load(&batch[i * len..])
            } else {
                previous(isa, feedback, batch, i)
            })];
            states = if const { MODE == CBC } { inverse.mix(states) } else { forward.mix(states) };
            let last = narrow.load(&batch[N * len - 16..]);
            // Backwards, so that no ciphertext is overwritten before its successor has used it.
            for i in (0..N).rev() {
                let plaintext = if const { MODE == CBC } {
                    inverse.finish(states[i], previous(isa, feedback, batch, i))
                } else {
                    forward.finish(states[i], isa.load(&batch[i * len..]))
                };
                plaintext.store(&mut batch[i * len..]);
            }
            feedback = last;
        }
        feedback.store(self.0);
    }
}

/// The blocks just before those of vector `index`.
#[inline(always)]
fn previous<I: Isa>(isa: I, feedback: Block<I>, batch: &[u8], index: usize) -> I::Vector {
    if index == 0 {
        isa.join(feedback, isa.narrow().load(batch))
    } else {
        isa.load(&batch[index * I::Vector::LEN - 16..])
    }
}

impl<I: Aes, const MODE: u8> Kernel<I> for FeedbackDecrypt<'_, MODE> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: &mut [u8]) {
        drive(self, isa, keys, data);
    }
}
