//! Bernstein's ChaCha12, with a different block in each lane.

use crate::arch::{Buffers, Isa, Kernel, MAX_VECTOR_LEN, Vector, transpose};
use crate::bytes::{array, wipe};
use crate::word::{Lanes, Word};

pub const BLOCK_LEN: usize = 64;

/// XORs the data with the stream that starts at this state. The block counter's low word must not
/// wrap, which limits the data to 256 GiB.
#[repr(C)]
pub struct ChaCha12<'a>(pub &'a [u32; 16]);

/// The starting state of XChaCha12, which derives a subkey from the nonce's first 16 bytes.
pub fn extended_state(key: &[u8; 32], nonce: &[u8; 24]) -> [u32; 16] {
    let word = |bytes: &[u8], index: usize| u32::from_le_bytes(array(&bytes[4 * index..]));
    let state = array![16, |i| match i {
        0..4 => word(b"expand 32-byte k", i),
        4..12 => word(key, i - 4),
        _ => word(nonce, i - 12),
    }];
    let mixed = rounds(state);
    array![16, |i| match i {
        0..4 => state[i],
        4..8 => mixed[i - 4],
        8..12 => mixed[i + 4],
        12..14 => 0,
        _ => word(nonce, i - 10),
    }]
}

#[cfg_attr(not(unoptimised), inline(always))]
fn rounds<T: Word>(mut x: [T; 16]) -> [T; 16] {
    for _ in 0..6 {
        unroll!(QUARTER in 0..8 => {
            // Four columns, then four diagonals.
            let [a, b, c, d] = const {
                const_array![0; 4, |row| 4 * row + (QUARTER + QUARTER / 4 * row) % 4]
            };
            x[a] = x[a].wrapping_add(x[b]);
            x[d] = (x[d] ^ x[a]).rotate_left(16);
            x[c] = x[c].wrapping_add(x[d]);
            x[b] = (x[b] ^ x[c]).rotate_left(12);
            x[a] = x[a].wrapping_add(x[b]);
            x[d] = (x[d] ^ x[a]).rotate_left(8);
            x[c] = x[c].wrapping_add(x[d]);
            x[b] = (x[b] ^ x[c]).rotate_left(7);
        });
    }
    x
}

impl ChaCha12<'_> {
    pub fn run_portable(self, mut data: Buffers) {
        let (mut counter, mut stream) = (self.0[12], [0; BLOCK_LEN]);
        while !data.is_empty() {
            let words = self.blocks(counter);
            stream.copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
            data.take_up_to(BLOCK_LEN).xor(&stream);
            counter = counter.wrapping_add(1);
        }
        wipe(&mut stream);
    }

    /// A block of the stream in each lane.
    #[inline(always)]
    fn blocks<T: Word>(&self, counters: T) -> [T; 16] {
        let start = array![16, |i| if i == 12 { counters } else { counters.splat(self.0[i]) }];
        let mixed = rounds(start);
        array![16, |i| mixed[i].wrapping_add(start[i])]
    }
}

/// The data is a multiple of a batch, which is one block for each lane.
impl<I: Isa> Kernel<I> for ChaCha12<'_> {
    #[inline(always)]
    fn fills_widest(_: usize, _: usize) -> bool {
        true
    }

    #[inline(always)]
    fn run(self, isa: I, _: &[u8], mut data: Buffers) {
        let mut counters = counters_from(isa, self.0[12]);
        while let Some(batch) = data.take(BLOCK_LEN * I::Vector::LANES) {
            xor_batch(isa, self.blocks(counters), batch);
            counters = counters.wrapping_add(isa.splat(I::Vector::LANES as u32));
        }
    }
}

/// The counter for each lane. Which block a lane's words end up in is up to `transpose`, so the numbers 0, 1,
/// 2… are laid out as blocks and come in by the same way.
#[inline(always)]
fn counters_from<I: Isa>(isa: I, first: u32) -> I::Vector {
    const NUMBERS: [u8; 4 * MAX_VECTOR_LEN] =
        const_array![0; 4 * MAX_VECTOR_LEN, |i| if i % 16 == 0 { (i / 16) as u8 } else { 0 }];
    isa.splat(first).wrapping_add(isa.gather(&NUMBERS, 16)[0])
}

#[cfg_attr(not(unoptimised), inline(always))]
fn xor_batch<I: Isa>(isa: I, words: [I::Vector; 16], mut batch: Buffers) {
    unroll!(ROW in 0..4 => {
        for (index, stream) in transpose(array![4, |i| words[4 * ROW + i]]).into_iter().enumerate() {
            let start = 16 * ROW + index * BLOCK_LEN * I::Vector::BLOCKS;
            let sum = stream ^ isa.load_strided(&batch.source()[start..], BLOCK_LEN);
            sum.store_strided(&mut batch.destination()[start..], BLOCK_LEN);
        }
    });
}
