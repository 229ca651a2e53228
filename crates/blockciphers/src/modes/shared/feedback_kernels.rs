//! CBC, CFB and OFB on AES instructions. Each kernel holds the block that is fed back.

use crate::arch::{AesInstructions, Buffers, Hardware, Isa, Kernel, Runs, Vector};
use crate::bytes::After;
use crate::engine::Forward;
use crate::kernels::fused::{Aes, Batch, Keys, Parallel, drive};
use crate::kernels::vector::Rounds;
use crate::kernels::{DECRYPT, ENCRYPT};

/// Values for the kernels' `MODE` parameter.
pub const CBC: u8 = 0;
pub const CFB: u8 = 1;
pub const OFB: u8 = 2;

/// Runs [`Serial`] if the cipher has it, and returns the blocks that are then left: none or all.
#[inline(always)]
pub fn serial<'a, const MODE: u8>(
    cipher: Forward,
    feedback: &mut [u8],
    data: Buffers<'a>,
) -> Buffers<'a>
where
    Hardware: for<'b> Runs<Serial<'b, MODE>>,
{
    match cipher.fused(feedback) {
        // The kernel takes at least three rounds.
        Some((unit, feedback)) if cipher.keys.len() > 3 * 16 => {
            unit.run(Serial::<MODE>(feedback), cipher.keys, data);
            Buffers::none()
        }
        _ => data,
    }
}

/// The directions in which each block waits for the one before.
#[repr(C)]
pub struct Serial<'a, const MODE: u8>(pub &'a mut [u8; 16]);

impl<I: Aes, const MODE: u8> Kernel<I> for Serial<'_, MODE> {
    const WIDEST: usize = 32;

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], mut data: Buffers) {
        // On a small ARM core, even testing the number of rounds slows this loop. So AES-128 and AES-256
        // each get a copy in which that number is a constant.
        let (isa, data) = (isa.narrow(), data.reborrow());
        match keys.len() / 16 {
            11 if const { I::ADDS_KEY_FIRST } => self.chain(isa, keys.before(11 * 16), data),
            15 if const { I::ADDS_KEY_FIRST } => self.chain(isa, keys.before(15 * 16), data),
            _ => self.chain(isa, keys, data),
        }
    }
}

impl<const MODE: u8> Serial<'_, MODE> {
    #[inline(always)]
    fn chain<I: AesInstructions>(self, isa: I, bytes: &[u8], mut data: Buffers) {
        let keys = Keys::skipping(isa, bytes, 5, 2);
        if data.len() < 16 {
            return;
        }
        let mixing = bytes.after(if I::ADDS_KEY_FIRST { 0 } else { 16 });
        let (key, second_key, mut feedback) =
            (isa.load(mixing), isa.load(mixing.after(16)), isa.load(self.0));
        let state =
            keys.begin(if MODE == CBC { feedback ^ isa.load(data.source()) } else { feedback });
        let both_keys = (key ^ keys.whitening()).ordered();
        let mut chain =
            Chain { keys, state: isa.round::<ENCRYPT>(state, key), key, both_keys, second_key };
        // In CBC each step also reads the next plaintext block, so the last block is done after the loop.
        while data.len() >= if MODE == CBC { 32 } else { 16 } {
            let source = data.source().after(if MODE == CBC { 16 } else { 0 }).before(16);
            let (output, input) =
                (chain.step(if MODE == OFB { &[0; 16] } else { source }), isa.load(source));
            feedback = if MODE == CFB { output ^ input } else { output };
            (if MODE == CBC { output } else { output ^ input }).store(data.destination());
            data.take(16);
        }
        if MODE == CBC {
            feedback = chain.step(&[0; 16]);
            feedback.store(data.destination());
        }
        feedback.store(self.0);
    }
}

/// Encrypts blocks that each start from the output of the last, XORed with something such as the next plaintext.
///
/// The time for a block is the latency of its chain of instructions, so the chain must hold nothing but rounds.
/// Between two blocks lie three XORs: the last round key, the added value and the first round key. They are
/// combined beside the chain, into the key of a round. x86's rounds add their key last, so that is the earlier
/// block's last round. ARM's add it first, so that is the later block's first.
struct Chain<'a, I: AesInstructions> {
    keys: Keys<'a, I>,
    /// The next block after its first round. Storing the one before then falls between two rounds.
    state: I::Vector,
    /// The key of the first round.
    key: I::Vector,
    /// On ARM, the first round key XORed with the last.
    both_keys: I::Vector,
    second_key: I::Vector,
}

impl<I: AesInstructions> Chain<'_, I> {
    /// Returns the cipher's output, and starts the next block from that XORed with `added`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn step(&mut self, added: &[u8]) -> I::Vector {
        let keys = &self.keys;
        // A round goes first, so that the branch on the key's length runs while that round's result is awaited.
        let (mut states, mut key) =
            ([keys.isa.round::<ENCRYPT>(self.state, self.second_key).ordered()], self.key);
        let has_common_rounds = keys.extra_rounds::<ENCRYPT, 1>(&mut states);
        states[0] = states[0].ordered();
        let added = keys.begin(keys.isa.load(added));
        if has_common_rounds {
            each!(7, |round| {
                keys.common_round::<ENCRYPT, 1>(&mut states, round + 2);
                if I::ADDS_KEY_FIRST && round == 3 {
                    states[0] = states[0].ordered();
                    key = (self.both_keys ^ added.ordered()).ordered();
                }
            });
        } else if I::ADDS_KEY_FIRST {
            key = self.both_keys ^ added;
        }
        if I::ADDS_KEY_FIRST {
            let last = keys.last_round::<ENCRYPT>(states[0]);
            let output = (last ^ keys.whitening()).ordered();
            self.state = keys.isa.round::<ENCRYPT>(last.ordered(), key).ordered();
            return output;
        }
        let next = keys.finish::<ENCRYPT>(states[0], added);
        self.state = keys.isa.round::<ENCRYPT>(next, key);
        next ^ added
    }
}

/// CBC or CFB decryption, which pair each ciphertext block with the one before.
#[repr(C)]
pub struct FeedbackDecrypt<'a, const MODE: u8>(pub &'a mut [u8; 16]);

impl<const MODE: u8> Parallel for FeedbackDecrypt<'_, MODE> {
    #[inline(always)]
    fn registers<I: AesInstructions>(vectors: usize) -> usize {
        if I::ADDS_KEY_FIRST { 2 * vectors + 2 } else { vectors + 4 }
    }

    #[inline(always)]
    fn batches<I: AesInstructions, const N: usize, const PARTIAL: bool>(
        &mut self,
        keys: &Keys<I>,
        mut data: Buffers,
    ) {
        let mut feedback = keys.isa.narrow().load(self.0);
        while let Some(batch) = Batch::<I, N, PARTIAL>::take(keys.isa, &mut data) {
            let results = if const { MODE == CBC && I::ADDS_KEY_FIRST } {
                // ARM's rounds overwrite the ciphertext, which the next block still needs. XORing it with the last key
                // now makes that copy for free, since the result must be XORed with both anyway.
                assert!(I::Vector::BLOCKS == 1);
                let blocks = array![N, |i| batch.load(i)];
                let masks = array![N, |i| {
                    let previous = if i == 0 { keys.isa.widen(feedback) } else { blocks[i - 1] };
                    (previous ^ keys.whitening()).ordered()
                }];
                feedback = blocks[N - 1].block(0);
                let states = keys.mix::<DECRYPT, N>(blocks);
                array![N, |i| keys.last_round::<DECRYPT>(states[i]) ^ masks[i]]
            } else if const { MODE == CBC } {
                let states = keys.mix::<DECRYPT, N>(array![N, |i| keys.begin(batch.load(i))]);
                array![N, |i| keys.finish::<DECRYPT>(states[i], batch.load_previous(i, feedback))]
            } else {
                let states = keys
                    .mix::<ENCRYPT, N>(array![N, |i| keys.begin(batch.load_previous(i, feedback))]);
                array![N, |i| keys.finish::<ENCRYPT>(states[i], batch.load(i))]
            };
            if const { !(MODE == CBC && I::ADDS_KEY_FIRST) } {
                feedback = batch.last_block();
            }
            batch.store_all(results);
        }
        feedback.store(self.0);
    }
}

impl<I: Aes, const MODE: u8> Kernel<I> for FeedbackDecrypt<'_, MODE> {
    #[inline(always)]
    fn run(mut self, isa: I, keys: &[u8], data: Buffers) {
        drive::<_, _, 16>(&mut self, isa, keys, data);
    }
}
