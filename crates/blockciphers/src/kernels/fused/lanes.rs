//! CBC encryption of many messages, with one in each block of eight vectors.

use super::{Aes, Keys};
use crate::arch::{Block, Buffers, Isa, Kernel, Vector};
use crate::kernels::ENCRYPT;

/// Encrypts the first `distance` bytes of each message in place. The data is their chaining blocks.
pub struct Lanes<'a, 'b> {
    pub messages: &'a mut [&'b mut [u8]],
    pub distance: usize,
}

impl<I: Aes> Kernel<I> for Lanes<'_, '_> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], chains: Buffers) {
        let (keys, len) = (Keys::<I, ENCRYPT>::new(isa, keys), I::Vector::LEN);
        let chains = chains.into_destination().chunks_mut(8 * len);
        for (messages, chains) in self.messages.chunks_mut(8 * len / 16).zip(chains) {
            let mut all = [0; 256];
            all[..chains.len()].copy_from_slice(chains);
            let mut states = array![8, |i| isa.load(&all[i * len..])];
            for start in (0..self.distance).step_by(16) {
                states = keys.mix(array![8, |i| {
                    let first = load(isa, messages, i * len / 16, start);
                    keys.begin(isa.join(first, load(isa, messages, 2 * i + 1, start))) ^ states[i]
                }]);
                unroll!(INDEX in 0..8 => {
                    states[INDEX] = keys.finish(states[INDEX], isa.zero());
                    let first = isa.first_block(states[INDEX]);
                    store::<I>(first, messages, INDEX * len / 16, start);
                    if len > 16 {
                        store::<I>(isa.fold_blocks(states[INDEX]) ^ first, messages, 2 * INDEX + 1, start);
                    }
                });
            }
            unroll!(INDEX in 0..8 => { states[INDEX].store(&mut all[INDEX * len..]); });
            chains.copy_from_slice(&all[..chains.len()]);
        }
    }
}

/// A lane without a message runs idle. That costs nothing, since the rounds' latency sets the pace.
#[inline(always)]
fn load<I: Isa>(isa: I, messages: &[&mut [u8]], lane: usize, start: usize) -> Block<I> {
    match messages.get(lane).and_then(|data| data.get(start..start + 16)) {
        Some(block) => isa.narrow().load(block),
        None => isa.narrow().zero(),
    }
}

#[inline(always)]
fn store<I: Isa>(block: Block<I>, messages: &mut [&mut [u8]], lane: usize, start: usize) {
    if let Some(place) = messages.get_mut(lane).and_then(|data| data.get_mut(start..start + 16)) {
        block.store(place);
    }
}
