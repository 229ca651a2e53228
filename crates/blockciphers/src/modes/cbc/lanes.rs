//! CBC encryption of many messages, with one in each block of eight vectors.

use crate::arch::{Block, Buffers, Isa, Kernel, Vector, reloaded};
use crate::bytes::After;
use crate::kernels::ENCRYPT;
use crate::kernels::fused::{Aes, Keys};

/// Encrypts the first `distance` bytes of each message in place. The data is their chaining blocks.
pub struct Lanes<'a, 'b> {
    pub messages: &'a mut [&'b mut [u8]],
    pub distance: usize,
}

impl<I: Aes> Kernel<I> for Lanes<'_, '_> {
    #[inline(always)]
    fn fills_widest(_: usize, chains_len: usize) -> bool {
        chains_len > 16 * 16
    }

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], chains: Buffers) {
        let (width, len) = (I::Vector::BLOCKS, I::Vector::LEN);
        let chains = chains.into_destination().chunks_mut(8 * len);
        for (messages, chains) in self.messages.chunks_mut(8 * width).zip(chains) {
            let mut states =
                array![8, |i| isa.load_partial(chains.after(chains.len().min(i * len)))];
            // A build for size calls its iterators, and a call would spill the keys to the stack. So none is made while
            // they are in registers.
            let (keys, mut start) = (Keys::new(isa, reloaded(keys), 16), 0);
            while start < self.distance {
                each!(8, |index| {
                    let blocks = join!(isa, |i| load(isa, messages, index * width + i, start));
                    states[index] = keys.begin(blocks) ^ states[index];
                });
                states = keys.mix::<ENCRYPT, 8>(states);
                each!(8, |index| {
                    states[index] = keys.finish::<ENCRYPT>(states[index], isa.zero());
                    unroll!(BLOCK in 0..I::Vector::BLOCKS => {
                        store::<I>(states[index].block(BLOCK), messages, index * width + BLOCK, start);
                    });
                });
                start += 16;
            }
            each!(8, |index| {
                let start = chains.len().min(index * len);
                states[index].store_partial(chains.after_mut(start));
            });
        }
    }
}

/// A lane without a message runs idle. That costs nothing, since the rounds' latency sets the pace.
#[inline(always)]
fn load<I: Isa>(isa: I, messages: &[&mut [u8]], lane: usize, start: usize) -> Block<I> {
    let Some(data) = messages.get(lane) else { return isa.narrow().zero() };
    let Some(block) = data.get(start..start + 16) else { return isa.narrow().zero() };
    isa.narrow().load(block)
}

#[inline(always)]
fn store<I: Isa>(block: Block<I>, messages: &mut [&mut [u8]], lane: usize, start: usize) {
    if let Some(data) = messages.get_mut(lane)
        && let Some(place) = data.get_mut(start..start + 16)
    {
        block.store(place);
    }
}
