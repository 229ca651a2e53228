//! Bernstein's ChaCha, with a different block in each lane.

use crate::arch::{Buffers, Isa, Kernel, MAX_VECTOR_LEN, TUNED_FOR_IN_ORDER, Vector, transpose};
use crate::bytes::{After, array, flat, wipe};
use crate::word::{Lanes, Word};

pub const BLOCK_LEN: usize = 64;

/// XORs the data with the stream that starts at this state. The block counter's low word must not
/// wrap, which limits the data to 256 GiB.
#[repr(C)]
pub struct ChaCha<'a> {
    pub state: &'a [u32; 16],
    /// An even number.
    pub rounds: usize,
}

/// The starting state of XChaCha, which derives a subkey from the nonce's first 16 bytes.
pub fn extended_state(count: usize, key: &[u8; 32], nonce: &[u8; 24]) -> [u32; 16] {
    let word = |bytes: &[u8], index: usize| u32::from_le_bytes(array(bytes.after(4 * index)));
    let state = array![16, |i| match i {
        0..4 => word(b"expand 32-byte k", i),
        4..12 => word(key, i - 4),
        _ => word(nonce, i - 12),
    }];
    let mixed = rounds(count, array![4, |row| array![4, |i| state[4 * row + i]]]);
    array![16, |i| match i {
        0..4 => state[i],
        4..8 => mixed[0][i - 4],
        8..12 => mixed[3][i - 8],
        12..14 => 0,
        _ => word(nonce, i - 10),
    }]
}

/// The state is by rows, because the optimiser would leave a loop over sixteen words rolled up, and them in memory.
#[cfg_attr(not(unoptimised), inline(always))]
fn rounds<T: Word>(count: usize, [mut a, mut b, mut c, mut d]: [[T; 4]; 4]) -> [[T; 4]; 4] {
    for _ in 0..count / 2 {
        unroll!(QUARTER in 0..8 => {
            // Four columns, then four diagonals.
            let [i, j, k, l] = const { const_array![0; 4, |row| (QUARTER + QUARTER / 4 * row) % 4] };
            a[i] = a[i].wrapping_add(b[j]);
            d[l] = (d[l] ^ a[i]).rotate_left(16);
            c[k] = c[k].wrapping_add(d[l]);
            b[j] = (b[j] ^ c[k]).rotate_left(12);
            a[i] = a[i].wrapping_add(b[j]);
            d[l] = (d[l] ^ a[i]).rotate_left(8);
            c[k] = c[k].wrapping_add(d[l]);
            b[j] = (b[j] ^ c[k]).rotate_left(7);
        });
    }
    [a, b, c, d]
}

impl ChaCha<'_> {
    pub fn run_portable(self, mut data: Buffers) {
        let (mut counter, mut stream) = (self.state[12], [0; BLOCK_LEN]);
        while !data.is_empty() {
            let mixed = self.mixed(counter);
            let rows = array![4, |row| self.row(row, &mixed, counter)];
            stream = array(flat(&array![16, |i| rows[i / 4][i % 4].to_le_bytes()]));
            data.take_up_to(BLOCK_LEN).xor(&stream);
            counter = counter.wrapping_add(1);
        }
        wipe(&mut stream);
    }

    /// A state in each lane, after the rounds.
    #[inline(always)]
    fn mixed<T: Word>(&self, counters: T) -> [[T; 4]; 4] {
        rounds(self.rounds, array![4, |row| self.start(row, counters)])
    }

    /// A row of the state before the rounds.
    #[inline(always)]
    fn start<T: Word>(&self, row: usize, counters: T) -> [T; 4] {
        let words = counters.splat_each(&self.state.as_chunks().0[row]);
        array![4, |i| if (row, i) == (3, 0) { counters } else { words[i] }]
    }

    /// Four words of the stream.
    #[inline(always)]
    fn row<T: Word>(&self, row: usize, mixed: &[[T; 4]; 4], counters: T) -> [T; 4] {
        let start = self.start(row, counters);
        array![4, |i| mixed[row][i].wrapping_add(start[i])]
    }
}

/// The data is a multiple of a batch, which is one block for each lane.
impl<I: Isa> Kernel<I> for ChaCha<'_> {
    #[inline(always)]
    fn run(self, isa: I, _: &[u8], mut data: Buffers) {
        let mut counters = counters_from(isa, self.state[12]);
        while let Some(mut batch) = data.take(BLOCK_LEN * I::Vector::LANES) {
            let mixed = self.mixed(counters);
            unroll!(ROW in 0..4 => { xor_row(isa, ROW, self.row(ROW, &mixed, counters), &mut batch); });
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
fn xor_row<I: Isa>(isa: I, row: usize, words: [I::Vector; 4], batch: &mut Buffers) {
    let start = |index: usize| 16 * row + index * BLOCK_LEN * I::Vector::BLOCKS;
    if const { TUNED_FOR_IN_ORDER } {
        // An in-order core should not wait for each load in turn.
        let inputs = array![4, |index| isa.load(batch.source().after(start(index)))];
        let stream = transpose(words);
        return each!(4, |i| (stream[i] ^ inputs[i])
            .store(batch.destination().after_mut(start(i))));
    }
    let stream = transpose(words);
    each!(4, |index| {
        let sum = stream[index] ^ isa.load_strided(batch.source().after(start(index)), BLOCK_LEN);
        sum.store_strided(batch.destination().after_mut(start(index)), BLOCK_LEN);
    });
}
