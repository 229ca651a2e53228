//! Bernstein's ChaCha12, with a different block in each lane.

use crate::arch::{Isa, Kernel, Vector};
use crate::bytes::{array, wipe, xor};
use crate::word::{Lanes, OneLane, Word};

const BLOCK_LEN: usize = 64;

/// XORs the data with the stream that starts at this state. The block counter's low word must not
/// wrap, which limits the data to 256 GiB.
#[repr(C)]
pub struct ChaCha12<'a>(pub &'a [u32; 16]);

/// The starting state of XChaCha12, which derives a subkey from the nonce's first 16 bytes.
pub fn extended_state(key: &[u8; 32], nonce: &[u8; 24]) -> [u32; 16] {
    let word = |bytes: &[u8], index: usize| u32::from_le_bytes(array(&bytes[4 * index..]));
    let state = const_array![0; 16, |i| match i {
        0..4 => word(b"expand 32-byte k", i),
        4..12 => word(key, i - 4),
        _ => word(nonce, i - 12),
    }];
    let mixed = rounds(state);
    const_array![0; 16, |i| match i {
        0..4 => state[i],
        4..8 => mixed[i - 4],
        8..12 => mixed[i + 4],
        12..14 => 0,
        _ => word(nonce, i - 10),
    }]
}

#[inline(always)]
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
    pub fn run_portable(self, data: &mut [u8]) {
        self.apply::<_, BLOCK_LEN>(OneLane, data, xor);
    }

    /// `LEN` is at least one block for each lane.
    #[inline(always)]
    fn apply<L: Lanes, const LEN: usize>(
        self,
        lanes: L,
        data: &mut [u8],
        xor: impl Fn(&mut [u8], &[u8]),
    ) {
        // Gathering the numbers tells each lane which block it will be scattered to.
        const NUMBERS: [u8; 128] =
            const_array![0; 128, |i| if i % 16 == 0 { i as u8 / 16 } else { 0 }];
        let mut counters = lanes.splat(self.0[12]).wrapping_add(lanes.gather(&NUMBERS, 16)[0]);
        let mut stream = [0; LEN];
        for batch in data.chunks_mut(BLOCK_LEN * L::Word::LANES) {
            let start = const_array![counters; 16, |i| {
                if i == 12 { counters } else { lanes.splat(self.0[i]) }
            }];
            let mixed = rounds(start);
            unroll!(ROW in 0..4 => {
                let words = const_array![counters; 4, |i| {
                    mixed[4 * ROW + i].wrapping_add(start[4 * ROW + i])
                }];
                lanes.scatter(words, &mut stream[16 * ROW..], BLOCK_LEN);
            });
            xor(batch, &stream);
            counters = counters.wrapping_add(lanes.splat(L::Word::LANES as u32));
        }
        wipe(&mut stream);
    }
}

impl<I: Isa> Kernel<I> for ChaCha12<'_> {
    #[inline(always)]
    fn run(self, isa: I, _: &[u8], data: &mut [u8]) {
        self.apply::<I, { 8 * BLOCK_LEN }>(
            isa,
            data,
            #[inline(always)]
            |data, stream| {
                let (whole, tail) = super::whole_batches(data, I::Vector::LEN);
                let (stream, tail_stream) = stream.split_at(whole.len());
                for (bytes, stream) in
                    whole.chunks_exact_mut(I::Vector::LEN).zip(stream.chunks_exact(I::Vector::LEN))
                {
                    (isa.load(bytes) ^ isa.load(stream)).store(bytes);
                }
                tail.iter_mut().zip(tail_stream).for_each(|(byte, mask)| *byte ^= mask);
            },
        );
    }
}
