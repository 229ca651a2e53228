//! NH, as Adiantum uses it: four passes over a chunk, each with the key 16 bytes further on.

use super::multiply::product_32;
use crate::arch::{Buffers, DoubleWidth, Isa, Kernel, Vector};
use crate::bytes::array;
use crate::kernels::Doubled;
use crate::word::{Lanes, OneLane, Word};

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
        let (wide, odd) = input.split_at(input.len() - input.len() % I::Vector::LEN);
        add_units(isa, &self.key[self.offset..], wide, self.sums);
        if I::Vector::LEN > 16 && !odd.is_empty() {
            add_units(isa.narrow(), &self.key[self.offset + wide.len()..], odd, self.sums);
        }
    }
}

impl<I: DoubleWidth> Kernel<I> for Doubled<Nh<'_>> {
    #[inline(always)]
    fn run(self, isa: I, input: &[u8], none: Buffers) {
        let Self(Nh { key, offset, sums }) = self;
        let (wide, rest) = input.split_at(input.len() - input.len() % (4 * I::Word::LANES));
        let zero = isa.join([isa.half().zero(); 2]);
        let totals = passes(
            &key[offset..],
            wide,
            zero,
            #[inline(always)]
            |bytes| isa.load(bytes),
            #[inline(always)]
            |totals, words| isa.add_products(totals, words),
        );
        unroll!(HALF in 0..2 => { add_totals(array![4, |pass| isa.split(totals[pass])[HALF]], sums); });
        if !rest.is_empty() {
            Nh { key, offset: offset + wide.len(), sums }.run(isa.half(), rest, none);
        }
    }
}

#[inline(always)]
fn add_units<I: Isa>(isa: I, key: &[u8], input: &[u8], sums: &mut [u64; 4]) {
    let totals = passes(
        key,
        input,
        isa.zero(),
        #[inline(always)]
        |bytes| isa.load(bytes),
        #[inline(always)]
        |totals, words| totals.add_products(words),
    );
    add_totals(totals, sums);
}

/// Each pass's sum, spread over the 64-bit parts of a word.
#[inline(always)]
fn passes<T: Word>(
    key: &[u8],
    input: &[u8],
    zero: T,
    load: impl Fn(&[u8]) -> T,
    add_products: impl Fn(T, T) -> T,
) -> [T; 4] {
    let len = 4 * T::LANES;
    let keys = array![4, |pass| &key[16 * pass..][..input.len()]];
    let mut totals = [zero; 4];
    for offset in (0..input.len() / len).map(|i| i * len) {
        let message = load(&input[offset..]);
        for pass in 0..4 {
            totals[pass] =
                add_products(totals[pass], message.wrapping_add(load(&keys[pass][offset..])));
        }
    }
    totals
}

#[inline(always)]
fn add_totals<V: Vector>(totals: [V; 4], sums: &mut [u64; 4]) {
    for pass in 0..4 {
        let mut bytes = [0; 32];
        totals[pass].store(&mut bytes);
        for part in bytes.chunks_exact(8) {
            sums[pass] = sums[pass].wrapping_add(u64::from_le_bytes(array(part)));
        }
    }
}
