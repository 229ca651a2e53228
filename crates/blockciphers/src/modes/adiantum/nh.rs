//! NH, as Adiantum uses it: four passes over a chunk, each with the key 16 bytes further on.

use crate::arch::{Buffers, Isa, Kernel, MAX_VECTOR_LEN, Vector};
use crate::bytes::{After, array};
use crate::kernels::hash::multiply::product_32;
use crate::word::{Lanes, OneLane};

pub const CHUNK_LEN: usize = 1024;
pub const KEY_LEN: usize = CHUNK_LEN + 48;

/// Adds the input to four sums. It is whole 16-byte units, which start `offset` bytes into a chunk.
#[repr(C)]
pub struct Nh<'a> {
    pub key: &'a [u8; KEY_LEN],
    pub offset: usize,
    pub sums: &'a mut [u64; 4],
}

impl Nh<'_> {
    pub fn run_portable(self, input: &[u8]) {
        let windows = self.key[self.offset..].windows(64).step_by(16);
        for (unit, key) in input.chunks_exact(16).zip(windows) {
            let message = OneLane.gather(unit, 0);
            for (sum, key) in self.sums.iter_mut().zip(key.chunks_exact(16)) {
                let key = OneLane.gather(key, 0);
                let words = array![4, |i| message[i].wrapping_add(key[i])];
                *sum = sum.wrapping_add(product_32(words[0], words[2]));
                *sum = sum.wrapping_add(product_32(words[1], words[3]));
            }
        }
    }
}

impl<I: Isa> Kernel<I> for Nh<'_> {
    #[inline(always)]
    fn run(self, isa: I, input: &[u8], _: Buffers) {
        let (wide, odd) = input.cut(input.len() - input.len() % I::Vector::LEN);
        add_units(isa, self.key.after(self.offset), wide, self.sums);
        if I::Vector::LEN > 16 && !odd.is_empty() {
            add_units(isa.narrow(), self.key.after(self.offset + wide.len()), odd, self.sums);
        }
    }
}

/// Each pass's sum is spread over the 64-bit words of a vector until the end.
#[inline(always)]
fn add_units<I: Isa>(isa: I, key: &[u8], input: &[u8], sums: &mut [u64; 4]) {
    let len = I::Vector::LEN;
    let (mut key, mut input, mut totals) =
        (&key[..input.len() + 48], input, array![4, |_| isa.zero()]);
    // One-block vectors go eight at a time, so that the passes share their loads of the key.
    while const { I::Vector::BLOCKS == 1 }
        && let Some(window) = key.first_chunk::<{ 128 + 48 }>()
    {
        let Some((units, later)) = input.split_first_chunk::<128>() else { break };
        let mut keys = array![4, |pass| isa.zero().load_split(window.after(16 * pass))];
        unroll!(INDEX in 0..8 => {
            keys[(INDEX + 3) % 4] = isa.zero().load_split(window.after(16 * (INDEX + 3)));
            add_vector(&mut totals, array![4, |pass| keys[(INDEX + pass) % 4]], units.after(16 * INDEX));
        });
        (key, input) = (key.after(128), later);
    }
    while input.len() >= len && key.len() >= len + 48 {
        add_vector(
            &mut totals,
            array![4, |pass| isa.zero().load_split(key.after(16 * pass))],
            input,
        );
        (key, input) = (key.after(len), input.after(len));
    }
    each!(4, |pass| {
        let mut bytes = [0; MAX_VECTOR_LEN];
        totals[pass].store(&mut bytes);
        for part in bytes[..len].chunks_exact(8) {
            sums[pass] = sums[pass].wrapping_add(u64::from_le_bytes(array(part)));
        }
    });
}

#[inline(always)]
fn add_vector<V: Vector>(totals: &mut [V; 4], keys: [[V; 2]; 4], input: &[u8]) {
    let message = totals[0].load_split(input);
    unroll!(PASS in 0..4 => {
        totals[PASS] = totals[PASS].add_products(message, keys[PASS]);
        // Left alone, the optimiser finishes one pass before the next, and 32-bit ARM runs out of registers.
        if cfg!(target_arch = "arm") {
            totals[PASS] = totals[PASS].ordered();
        }
    });
}
