//! Counter blocks in vectors.

use crate::arch::{Isa, Vector};
use crate::word::Word;

/// A counter for each block of a vector. Only 32 bits count: the last, big-endian, or else the first.
pub struct Counters<I: Isa, const LITTLE_ENDIAN: bool = false> {
    isa: I,
    /// With every word little-endian, ready for addition.
    next: I::Vector,
}

impl<I: Isa, const LITTLE_ENDIAN: bool> Counters<I, LITTLE_ENDIAN> {
    /// `first` in the counting word of one block, and `second` in that of the next.
    const fn increments(first: u8, second: u8) -> [u8; 32] {
        let (mut bytes, word) = ([0; 32], if LITTLE_ENDIAN { 0 } else { 12 });
        (bytes[word], bytes[16 + word]) = (first, second);
        bytes
    }

    #[inline(always)]
    fn reorder<V: Vector>(blocks: V) -> V {
        if LITTLE_ENDIAN { blocks } else { blocks.swap_bytes() }
    }

    #[inline(always)]
    pub fn new(isa: I, counter: &[u8; 16]) -> Self {
        let first = Self::reorder(isa.broadcast(counter));
        Self { isa, next: first.wrapping_add(isa.load(&const { Self::increments(0, 1) })) }
    }

    #[inline(always)]
    pub fn take(&mut self) -> I::Vector {
        let step =
            &const { Self::increments(I::Vector::LEN as u8 / 16, I::Vector::LEN as u8 / 16) };
        let blocks = Self::reorder(self.next);
        self.next = self.next.wrapping_add(self.isa.load(step).opaque());
        blocks
    }

    #[inline(always)]
    pub fn save(self, counter: &mut [u8; 16]) {
        Self::reorder(self.isa.first_block(self.next)).store(counter);
    }
}
