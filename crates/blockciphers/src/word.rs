//! Integers and vectors alike, seen as independent 32-bit lanes.

use crate::bytes::{After, array};
use core::ops::{BitAnd, BitXor};

/// One or more 32-bit lanes. Every operation acts on each lane alone, in constant time.
pub trait Word: Copy + BitXor<Output = Self> + BitAnd<Output = Self> {
    const LANES: usize;
    /// Whether computing a word twice costs less than keeping it on the stack.
    const SPILLS_DEARLY: bool = false;

    /// `value` in every lane. `self` only vouches that the CPU has this kind of word.
    fn splat(self, value: u32) -> Self;

    #[inline(always)]
    fn splat_each(self, values: &[u32; 4]) -> [Self; 4] {
        array![4, |i| self.splat(values[i])]
    }

    fn wrapping_add(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;

    /// Keeps the optimiser from moving the work on this word past the next call, or from merging it
    /// with other work. Left alone, it runs interleaved chains one after another to save registers.
    #[inline(always)]
    fn pin(self) -> Self {
        self
    }

    /// `self ^ other` as a gate in a circuit, whose order is worth more than the optimiser's.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor_in_order(self, other: Self) -> Self {
        (self ^ other).pin()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn and_in_order(self, other: Self) -> Self {
        (self & other).pin()
    }

    /// Rotates by 1 to 31 bits.
    #[inline(always)]
    fn rotate_left(self, bits: u32) -> Self {
        self.shift_left(bits) ^ self.shift_right(32 - bits)
    }

    #[inline(always)]
    fn mask(self, mask: u32) -> Self {
        self & self.splat(mask)
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        self.rotate_left(8).mask(0x00ff_00ff) ^ self.rotate_left(24).mask(0xff00_ff00)
    }

    /// Exchanges the bits of `other` under `mask` with those of `self` that are `distance` higher.
    /// The mask must cover every other group of `distance` bits.
    #[inline(always)]
    fn swap_bits(self, other: Self, distance: u32, mask: u32) -> [Self; 2] {
        let difference = (self.shift_right(distance) ^ other).mask(mask);
        [self ^ difference.shift_left(distance), other ^ difference]
    }

    /// Fills each byte with copies of one of its bits.
    #[inline(always)]
    fn spread_bit(self, bit: u32) -> Self {
        let ones = self.shift_right(bit).mask(0x0101_0101);
        let pairs = ones ^ ones.shift_left(1);
        let nibbles = pairs ^ pairs.shift_left(2);
        nibbles ^ nibbles.shift_left(4)
    }
}

/// Moves [`Word`]s to and from memory.
pub trait Lanes: Copy {
    type Word: Word;

    fn splat(self, value: u32) -> Self::Word;

    /// Gives each lane four little-endian words from a record of its own. Records start `stride`
    /// bytes apart, and which lane gets which is fixed but unspecified.
    fn gather(self, bytes: &[u8], stride: usize) -> [Self::Word; 4];

    /// The inverse of [`gather`](Self::gather).
    fn scatter(self, words: [Self::Word; 4], bytes: &mut [u8], stride: usize);

    /// As [`gather`](Self::gather), but word `i` gets byte `i` of each of the record's words.
    #[inline(always)]
    fn gather_rows(self, bytes: &[u8], stride: usize) -> [Self::Word; 4] {
        transpose_bytes(self.gather(bytes, stride))
    }

    #[inline(always)]
    fn scatter_rows(self, rows: [Self::Word; 4], bytes: &mut [u8], stride: usize) {
        self.scatter(transpose_bytes(rows), bytes, stride);
    }
}

#[inline(always)]
fn transpose_bytes<T: Word>([a, b, c, d]: [T; 4]) -> [T; 4] {
    let ([a, b], [c, d]) = (a.swap_bits(b, 8, 0x00ff_00ff), c.swap_bits(d, 8, 0x00ff_00ff));
    let ([a, c], [b, d]) = (a.swap_bits(c, 16, 0xffff), b.swap_bits(d, 16, 0xffff));
    [a, b, c, d]
}

/// Plain `u32`s.
#[derive(Clone, Copy)]
pub struct OneLane;

/// The widest integer that the target handles natively.
#[cfg(not(target_pointer_width = "64"))]
pub use OneLane as Portable;
#[cfg(target_pointer_width = "64")]
pub use two_lanes::TwoLanes as Portable;

impl Word for u32 {
    const LANES: usize = 1;

    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn rotate_left(self, bits: u32) -> Self {
        self.rotate_left(bits)
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        self.swap_bytes()
    }
}

impl Lanes for OneLane {
    type Word = u32;

    #[inline(always)]
    fn splat(self, value: u32) -> u32 {
        value
    }

    #[inline(always)]
    fn gather(self, bytes: &[u8], _stride: usize) -> [u32; 4] {
        let bytes: [u8; 16] = array(bytes);
        array![4, |i| u32::from_le_bytes(array(bytes.after(4 * i)))]
    }

    #[inline(always)]
    fn scatter(self, words: [u32; 4], bytes: &mut [u8], _stride: usize) {
        let bytes = bytes[..16].as_chunks_mut().0;
        each!(4, |i| bytes[i] = words[i].to_le_bytes());
    }
}

#[cfg(target_pointer_width = "64")]
mod two_lanes {
    use super::{Lanes, OneLane, Word};
    use crate::bytes::After;

    /// `u64`s that hold two lanes.
    #[derive(Clone, Copy)]
    pub struct TwoLanes;

    impl Word for u64 {
        const LANES: usize = 2;

        #[inline(always)]
        fn splat(self, value: u32) -> Self {
            TwoLanes.splat(value)
        }

        #[inline(always)]
        fn wrapping_add(self, other: Self) -> Self {
            // Without the top bits, no carry can leave a lane.
            let sum = self.mask(0x7fff_ffff).wrapping_add(other.mask(0x7fff_ffff));
            sum ^ (self ^ other).mask(0x8000_0000)
        }

        #[inline(always)]
        fn shift_left(self, bits: u32) -> Self {
            (self << bits).mask(u32::MAX << bits)
        }

        #[inline(always)]
        fn shift_right(self, bits: u32) -> Self {
            (self >> bits).mask(u32::MAX >> bits)
        }

        #[inline(always)]
        fn spread_bit(self, bit: u32) -> Self {
            let ones = (self >> bit).mask(0x0101_0101);
            (ones << 8).wrapping_sub(ones)
        }
    }

    impl Lanes for TwoLanes {
        type Word = u64;

        #[inline(always)]
        fn splat(self, value: u32) -> u64 {
            u64::from(value) << 32 | u64::from(value)
        }

        #[inline(always)]
        fn gather(self, bytes: &[u8], stride: usize) -> [u64; 4] {
            let (low, high) = (OneLane.gather(bytes, 0), OneLane.gather(bytes.after(stride), 0));
            array![4, |i| u64::from(high[i]) << 32 | u64::from(low[i])]
        }

        #[inline(always)]
        fn scatter(self, words: [u64; 4], bytes: &mut [u8], stride: usize) {
            OneLane.scatter(array![4, |i| words[i] as u32], bytes, 0);
            let high = array![4, |i| (words[i] >> 32) as u32];
            OneLane.scatter(high, bytes.after_mut(stride), 0);
        }
    }
}
