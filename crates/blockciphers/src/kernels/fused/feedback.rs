//! CBC, CFB and OFB. Each kernel holds the block that is fed back.

use super::batch::{Batch, Parallel, drive};
use super::{Aes, Keys, finish};
use crate::arch::{AesInstructions, Buffers, Isa, Kernel, Vector};
use crate::kernels::vector::Rounds;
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
    fn fills_widest(_: usize, _: usize) -> bool {
        false
    }

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: Buffers) {
        // With few registers, even the test for further rounds shows in so short a loop.
        match keys.split_first_chunk::<{ 11 * 16 }>() {
            Some((keys, [])) if I::HAS_FEW_REGISTERS => self.chain(isa.narrow(), keys, data),
            _ => self.chain(isa.narrow(), keys, data),
        }
    }
}

impl<const MODE: u8> Serial<'_, MODE> {
    #[inline(always)]
    fn chain<I: AesInstructions>(self, isa: I, keys: &[u8], mut data: Buffers) {
        let (keys, zero) = (Keys::<_, ENCRYPT>::new(isa, keys), isa.zero());
        let Some(mut block) = data.take(16) else { return };
        // The chain of rounds leaves registers free for the keys.
        let (first, common) =
            (isa.load(&keys.common[0]), array![8, |i| isa.load(&keys.common[i + 1])]);
        let (last, whitening) = (isa.load(keys.last), isa.load(keys.whitening));
        let iv = isa.load(self.0);
        let mut state = keys.begin(if MODE == CBC { iv ^ isa.load(block.source()) } else { iv });
        let feedback = loop {
            let (mut states, input) = ([state], isa.load(block.source()));
            keys.extra_rounds(&mut states);
            let mut mixed = isa.round::<ENCRYPT>(states[0], first);
            unroll!(ROUND in 0..8 => { mixed = isa.round::<ENCRYPT>(mixed, common[ROUND]); });
            let fed_back = if MODE == CFB { input } else { zero };
            let next = data.take(16);
            // The last round also starts the next block, so no XOR lengthens the chain of rounds.
            let start = keys.begin(match &next {
                Some(next) if MODE == CBC => isa.load(next.source()),
                _ => fed_back,
            });
            state = finish::<_, ENCRYPT>(isa, mixed, last, whitening, start);
            let feedback = state ^ (start ^ fed_back);
            (if MODE == OFB { feedback ^ input } else { feedback }).store(block.destination());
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
    fn batches<I: AesInstructions, const N: usize, const PARTIAL: bool>(
        &mut self,
        isa: I,
        keys: &[u8],
        mut data: Buffers,
    ) {
        let (inverse, forward) =
            (Keys::<I, DECRYPT>::new(isa, keys), Keys::<I, ENCRYPT>::new(isa, keys));
        let mut feedback = isa.narrow().load(self.0);
        while let Some(batch) = Batch::<I, N, PARTIAL>::take(isa, &mut data) {
            let mut states = array![N, |i| forward.begin(if MODE == CBC {
                batch.load(i)
            } else {
                batch.load_previous(i, feedback)
            })];
            states = if const { MODE == CBC } { inverse.mix(states) } else { forward.mix(states) };
            let last = batch.last_block();
            let results = array![N, |i| if const { MODE == CBC } {
                inverse.finish(states[i], batch.load_previous(i, feedback))
            } else {
                forward.finish(states[i], batch.load(i))
            }];
            batch.store_all(results);
            feedback = last;
        }
        feedback.store(self.0);
    }
}

impl<I: Aes, const MODE: u8> Kernel<I> for FeedbackDecrypt<'_, MODE> {
    #[inline(always)]
    fn run(mut self, isa: I, keys: &[u8], data: Buffers) {
        drive(&mut self, isa, keys, data);
    }
}
