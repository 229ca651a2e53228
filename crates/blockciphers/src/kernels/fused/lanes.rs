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
    fn fills_widest(_: usize, chains_len: usize) -> bool {
        chains_len > 16 * 16
    }

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], chains: Buffers) {
        let (keys, len) = (Keys::new(isa, keys, 16), I::Vector::LEN);
        let (width, chains) = (I::Vector::BLOCKS, chains.into_destination().chunks_mut(8 * len));
        for (messages, chains) in self.messages.chunks_mut(8 * width).zip(chains) {
            let mut states = [isa.zero(); 8];
            unroll!(INDEX in 0..8 => {
                states[INDEX] = isa.load_partial(&chains[chains.len().min(INDEX * len)..]);
            });
            for start in (0..self.distance).step_by(16) {
                unroll!(INDEX in 0..8 => {
                    let blocks = join!(isa, |i| load(isa, messages, INDEX * width + i, start));
                    states[INDEX] = keys.begin(blocks) ^ states[INDEX];
                });
                states = keys.mix::<ENCRYPT, 8>(states);
                unroll!(INDEX in 0..8 => {
                    states[INDEX] = keys.finish::<ENCRYPT>(states[INDEX], isa.zero());
                    unroll!(BLOCK in 0..I::Vector::BLOCKS => {
                        store::<I>(states[INDEX].block(BLOCK), messages, INDEX * width + BLOCK, start);
                    });
                });
            }
            unroll!(INDEX in 0..8 => {
                let start = chains.len().min(INDEX * len);
                states[INDEX].store_partial(&mut chains[start..]);
            });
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
