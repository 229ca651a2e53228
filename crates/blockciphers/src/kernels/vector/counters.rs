//! Counter blocks in vectors.

use crate::arch::{Isa, MAX_VECTOR_LEN, Vector};
use crate::word::Word;

/// A counter for each block of a vector. Only 32 bits count: the last, big-endian, or else the first.
pub struct Counters<I: Isa, const LITTLE_ENDIAN: bool = false> {
    /// With every word little-endian, ready for addition.
    next: I::Vector,
    step: I::Vector,
}

impl<I: Isa, const LITTLE_ENDIAN: bool> Counters<I, LITTLE_ENDIAN> {
    /// `first + step * i` in the counting word of block `i`.
    const fn increments(first: usize, step: usize) -> [u8; MAX_VECTOR_LEN] {
        let word = if LITTLE_ENDIAN { 0 } else { 12 };
        const_array![0; MAX_VECTOR_LEN, |i| if i % 16 == word { (first + step * (i / 16)) as u8 } else { 0 }]
    }

    #[inline(always)]
    fn reorder<V: Vector>(blocks: V) -> V {
        if LITTLE_ENDIAN { blocks } else { blocks.swap_bytes() }
    }

    #[inline(always)]
    pub fn new(isa: I, counter: &[u8; 16]) -> Self {
        Self::plus::<0>(isa, counter)
    }

    /// Starts `FIRST` blocks after `counter`.
    #[inline(always)]
    pub fn plus<const FIRST: usize>(isa: I, counter: &[u8; 16]) -> Self {
        let first = Self::reorder(isa.broadcast(counter));
        let next = first.wrapping_add(isa.load(&const { Self::increments(FIRST, 1) }));
        Self { next, step: isa.load(&const { Self::increments(I::Vector::BLOCKS, 0) }).ordered() }
    }

    #[inline(always)]
    pub fn take(&mut self) -> I::Vector {
        let blocks = Self::reorder(self.next);
        // Left alone, the optimiser keeps each multiple of the step in a register of its own. Where there are
        // none to spare, a round key would then be spilled to the stack.
        let next = self.next.wrapping_add(self.step);
        self.next = if I::Vector::BLOCKS > 2 { next.pin() } else { next.ordered() };
        blocks
    }

    #[inline(always)]
    pub fn save(self, counter: &mut [u8; 16]) {
        Self::reorder(self.next.block(0)).store(counter);
    }

    /// As [`save`](Self::save), when the last `unused` counters that were taken are not spent.
    #[inline(always)]
    pub fn save_without(self, unused: usize, counter: &mut [u8; 16]) {
        let word =
            &const { (0xffff_ffff_u128 << if LITTLE_ENDIAN { 0 } else { 96 }).to_le_bytes() };
        let next = self.next.block(0);
        let back = next.splat((unused as u32).wrapping_neg()) & next.broadcast(word);
        Self::reorder(next.wrapping_add(back)).store(counter);
    }
}
