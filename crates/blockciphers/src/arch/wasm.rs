//! WebAssembly's 128-bit vectors. A module cannot ask its engine for them, so a build that enables them has them.

#[path = "absent.rs"]
mod absent;

pub use absent::{Absent as ByteMultiplier, Absent as Hardware, Absent as Vaes512};

use super::{Buffers, Isa, Kernel, Runs, Vector, WithoutAes};
use crate::backend::Backend;
use crate::word::Word;
use core::arch::wasm32::*;
use core::marker::PhantomData;
use core::ops::{BitAnd, BitXor};

pub type Shuffles = WithoutAes<Simd128>;

impl Shuffles {
    #[inline]
    pub fn fastest() -> Option<Self> {
        Some(Self(PhantomData))
    }

    #[inline]
    pub fn detect(backend: Backend) -> Option<Self> {
        Self::fastest().filter(|_| backend == Backend::Simd128)
    }

    #[inline]
    pub fn backend(self) -> Backend {
        Backend::Simd128
    }

    /// The bytes in a vector.
    #[inline]
    pub fn vector_len(self) -> usize {
        16
    }

    #[inline]
    pub fn byte_multiplier(self) -> Option<ByteMultiplier> {
        None
    }
}

impl<K: Kernel<Self>> Runs<K> for Shuffles {
    #[inline(never)]
    fn run(self, kernel: K, input: &[u8], data: Buffers) {
        kernel.run(self, input, data);
    }
}

// SAFETY: this module is compiled only where the target has the instructions.
unsafe impl Isa for Shuffles {
    type Vector = Simd128;
    type Narrow = Self;
    const IN_FLIGHT: usize = 8;

    #[inline(always)]
    fn narrow(self) -> Self {
        self
    }
}

#[derive(Clone, Copy)]
pub struct Simd128(v128);

impl BitXor for Simd128 {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(v128_xor(self.0, other.0))
    }
}

impl BitAnd for Simd128 {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(v128_and(self.0, other.0))
    }
}

impl Word for Simd128 {
    const LANES: usize = 4;

    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        Self(u32x4_splat(value))
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self(u32x4_add(self.0, other.0))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(u32x4_shl(self.0, bits))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(u32x4_shr(self.0, bits))
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        self.shuffle(&const { const_array![0; 16, |i| i as u8 ^ 3] })
    }

    #[inline(always)]
    fn spread_bit(self, bit: u32) -> Self {
        let mask = u8x16_splat(1 << bit);
        Self(u8x16_eq(v128_and(self.0, mask), mask))
    }
}

impl Vector for Simd128 {
    type Block = Self;

    #[inline(always)]
    unsafe fn from_blocks(mut block: impl FnMut(usize) -> Self) -> Self {
        block(0)
    }

    #[inline(always)]
    fn block(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    unsafe fn load(bytes: &[u8]) -> Self {
        assert!(bytes.len() >= 16);
        // SAFETY: the slice has 16 bytes, which need no alignment.
        Self(unsafe { v128_load(bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn broadcast(self, bytes: &[u8]) -> Self {
        // SAFETY: the target has the instructions.
        unsafe { Self::load(bytes) }
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        assert!(bytes.len() >= 16);
        // SAFETY: the slice has 16 bytes, which need no alignment.
        unsafe { v128_store(bytes.as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn permute(self, indices: Self) -> Self {
        Self(u8x16_swizzle(self.0, indices.0))
    }

    #[inline(always)]
    fn rotate_bytes<const BYTES: i32>(self) -> Self {
        match BYTES {
            4 => Self(u32x4_shuffle::<1, 2, 3, 0>(self.0, self.0)),
            _ => self.shuffle(&const { const_array![0; 16, |i| (i as u8 + BYTES as u8) % 16] }),
        }
    }

    #[inline(always)]
    fn interleave_32(self, other: Self) -> [Self; 2] {
        [
            Self(u32x4_shuffle::<0, 4, 1, 5>(self.0, other.0)),
            Self(u32x4_shuffle::<2, 6, 3, 7>(self.0, other.0)),
        ]
    }

    #[inline(always)]
    fn interleave_64(self, other: Self) -> [Self; 2] {
        [Self(u64x2_shuffle::<0, 2>(self.0, other.0)), Self(u64x2_shuffle::<1, 3>(self.0, other.0))]
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self(u64x2_shuffle::<1, 0>(self.0, self.0))
    }

    #[inline(always)]
    fn shift_left_64(self, bits: u32) -> Self {
        Self(u64x2_shl(self.0, bits))
    }

    #[inline(always)]
    fn shift_right_64(self, bits: u32) -> Self {
        Self(u64x2_shr(self.0, bits))
    }

    #[inline(always)]
    fn add_products(self, [a, _]: [Self; 2], [b, _]: [Self; 2]) -> Self {
        let words = a.wrapping_add(b);
        Self(u64x2_add(self.0, u64x2_extmul_low_u32x4(words.0, words.swap_halves().0)))
    }
}
