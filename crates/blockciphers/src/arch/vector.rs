//! What the kernels need from an instruction set.

use crate::word::{Lanes, Word};
use core::marker::PhantomData;

/// One or more 128-bit blocks. Every operation acts on each block alone, in constant time.
#[cfg_attr(not(feature = "seed"), allow(dead_code, reason = "four operations serve only SEED"))]
pub trait Vector: Word {
    /// The length in bytes.
    const LEN: usize;
    /// Whether [`permute`](Self::permute) takes an instruction for each half of a block.
    const PERMUTES_BY_HALVES: bool = false;

    /// Reads the first [`LEN`](Self::LEN) bytes.
    ///
    /// # Safety
    /// The CPU must have this vector's instructions.
    unsafe fn load(bytes: &[u8]) -> Self;

    /// Reads blocks that start `stride` bytes apart.
    ///
    /// # Safety
    /// The CPU must have this vector's instructions.
    #[inline(always)]
    unsafe fn load_strided(bytes: &[u8], _stride: usize) -> Self {
        // SAFETY: the caller's promise is the same.
        unsafe { Self::load(bytes) }
    }

    /// The first 16 bytes in every block. `self` only vouches for the CPU.
    fn broadcast(self, bytes: &[u8]) -> Self;

    fn store(self, bytes: &mut [u8]);

    #[inline(always)]
    fn store_strided(self, bytes: &mut [u8], _stride: usize) {
        self.store(bytes);
    }

    /// Byte `i` is byte `indices[i]` of `self`, for an index under 16, or zero for one from 128 up.
    fn permute(self, indices: Self) -> Self;

    /// As [`permute`](Self::permute), when only the first eight bytes of the result matter.
    #[inline(always)]
    fn permute_half(self, indices: Self) -> Self {
        self.permute(indices)
    }

    /// The same value, hidden from a compiler that does worse for knowing it.
    #[inline(always)]
    fn opaque(self) -> Self {
        self
    }

    /// Constant indices for [`permute`](Self::permute). `self` only vouches for the CPU.
    #[inline(always)]
    fn indices(self, indices: &[u8; 16]) -> Self {
        self.broadcast(indices).opaque()
    }

    #[inline(always)]
    fn shuffle(self, indices: &[u8; 16]) -> Self {
        self.permute(self.indices(indices))
    }

    /// Byte `i` is byte `(i + BYTES) % 16` of `self`.
    #[inline(always)]
    fn rotate_bytes<const BYTES: i32>(self) -> Self {
        self.shuffle(&const { const_array![0; 16, |i| (i as u8 + BYTES as u8) % 16] })
    }

    /// Exchanges each even byte with the next.
    #[inline(always)]
    fn swap_neighbours(self) -> Self {
        self.shuffle(&const { const_array![0; 16, |i| i as u8 ^ 1] })
    }

    /// Looks each byte up in `table`, by the rules of [`permute`](Self::permute).
    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        self.broadcast(table).permute(self)
    }

    /// The low and the high nibble of each byte.
    #[inline(always)]
    fn nibbles(self) -> [Self; 2] {
        [self.mask(0x0f0f_0f0f), self.shift_right(4).mask(0x0f0f_0f0f)]
    }

    /// `other` where a byte of `mask` is 0xff, and `self` where it is zero.
    #[inline(always)]
    fn blend(self, other: Self, mask: &[u8; 16]) -> Self {
        self ^ ((self ^ other) & self.broadcast(mask))
    }

    /// `other` where a bit of `mask` is set, and `self` where it is not.
    #[inline(always)]
    fn select(self, other: Self, mask: u32) -> Self {
        self ^ (self ^ other).mask(mask)
    }

    /// `[a0 b0 a1 b1]` and `[a2 b2 a3 b3]`, in 32-bit words.
    fn interleave_32(self, other: Self) -> [Self; 2];
    /// `[a0 b0]` and `[a1 b1]`, in 64-bit words.
    fn interleave_64(self, other: Self) -> [Self; 2];
    fn swap_halves(self) -> Self;
    fn shift_left_64(self, bits: u32) -> Self;
    fn shift_right_64(self, bits: u32) -> Self;
    /// Adds `w0 * w2` and `w1 * w3`, for the 32-bit words of `words`, to the two 64-bit words.
    fn add_products(self, words: Self) -> Self;
}

/// The one-block vector of an instruction set.
pub type Block<I> = <<I as Isa>::Narrow as Isa>::Vector;

/// Proof that the CPU has an instruction set.
///
/// # Safety
/// A value may exist only if the CPU has the instructions of [`Self::Vector`].
pub unsafe trait Isa: Copy {
    type Vector: Vector;
    /// The same instructions on one block.
    type Narrow: Isa;

    fn narrow(self) -> Self::Narrow;
    /// `first`, and then `second` if a vector has room for it.
    fn join(self, first: Block<Self>, second: Block<Self>) -> Self::Vector;
    fn first_block(self, vector: Self::Vector) -> Block<Self>;
    /// The XOR of all blocks.
    fn fold_blocks(self, vector: Self::Vector) -> Block<Self>;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Vector {
        // SAFETY: `self` exists.
        unsafe { Self::Vector::load(bytes) }
    }

    #[inline(always)]
    fn load_strided(self, bytes: &[u8], stride: usize) -> Self::Vector {
        // SAFETY: `self` exists.
        unsafe { Self::Vector::load_strided(bytes, stride) }
    }

    /// `block` followed by zeros.
    #[inline(always)]
    fn widen(self, block: Block<Self>) -> Self::Vector {
        self.join(block, self.narrow().zero())
    }

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.load(&[0; 32])
    }

    #[inline(always)]
    fn broadcast(self, bytes: &[u8]) -> Self::Vector {
        self.zero().broadcast(bytes)
    }
}

/// The part of [`Isa`] that is trivial when a vector is one block.
#[allow(unused_macros, reason = "some targets have no vectors")]
macro_rules! one_block_wide {
    () => {
        type Narrow = Self;

        #[inline(always)]
        fn narrow(self) -> Self {
            self
        }

        #[inline(always)]
        fn join(self, first: Self::Vector, _: Self::Vector) -> Self::Vector {
            first
        }

        #[inline(always)]
        fn first_block(self, vector: Self::Vector) -> Self::Vector {
            vector
        }

        #[inline(always)]
        fn fold_blocks(self, vector: Self::Vector) -> Self::Vector {
            vector
        }
    };
}

/// Proof of an instruction set that has vectors `V`, and must build the AES round from shuffles.
#[derive(Clone, Copy)]
pub struct WithoutAes<V>(pub(super) PhantomData<V>);

/// An instruction set with AES rounds and carry-less multiplication.
///
/// ARM's rounds add their key before the S-boxes and x86's at the end. `Hardware::ADDS_KEY_FIRST`
/// says which, and the kernels follow it, so that neither pays an extra XOR.
pub trait AesInstructions: Isa {
    fn aes_round<const DECRYPT: bool>(self, x: Self::Vector, key: Self::Vector) -> Self::Vector;
    fn aes_last_round<const DECRYPT: bool>(
        self,
        x: Self::Vector,
        key: Self::Vector,
    ) -> Self::Vector;
    fn inverse_mix_columns(self, x: Self::Vector) -> Self::Vector;
    /// The carry-less product of the low 64-bit words.
    fn multiply_low(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The carry-less product of the high 64-bit words.
    fn multiply_high(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
}

/// An instruction set that multiplies bytes without carries.
pub trait ByteProducts: Isa {
    /// Eight 16-bit products: byte `(i + A) % 8` of `a` times byte `(i + B) % 8` of `b`.
    fn multiply_bytes<const A: i32, const B: i32>(
        self,
        a: Self::Vector,
        b: Self::Vector,
    ) -> Self::Vector;
}

/// An instruction set whose words are twice as wide as another's vectors.
pub trait DoubleWidth: Copy {
    type Half: Isa;
    type Word: Word;

    fn half(self) -> Self::Half;
    fn join(self, halves: [<Self::Half as Isa>::Vector; 2]) -> Self::Word;
    fn split(self, word: Self::Word) -> [<Self::Half as Isa>::Vector; 2];
    fn load(self, bytes: &[u8]) -> Self::Word;
    /// As [`Vector::add_products`].
    fn add_products(self, totals: Self::Word, words: Self::Word) -> Self::Word;
}

/// Transposes the 32-bit words of four blocks.
#[inline(always)]
pub fn transpose<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let ([ab_low, ab_high], [cd_low, cd_high]) = (a.interleave_32(b), c.interleave_32(d));
    let ([w0, w1], [w2, w3]) = (ab_low.interleave_64(cd_low), ab_high.interleave_64(cd_high));
    [w0, w1, w2, w3]
}

impl<I: Isa> Lanes for I {
    type Word = I::Vector;

    #[inline(always)]
    fn splat(self, value: u32) -> I::Vector {
        self.zero().splat(value)
    }

    #[inline(always)]
    fn gather(self, bytes: &[u8], stride: usize) -> [I::Vector; 4] {
        transpose(load_records(self, bytes, stride))
    }

    #[inline(always)]
    fn scatter(self, words: [I::Vector; 4], bytes: &mut [u8], stride: usize) {
        store_records(transpose(words), bytes, stride);
    }
}

#[inline(always)]
fn load_records<I: Isa>(isa: I, bytes: &[u8], stride: usize) -> [I::Vector; 4] {
    array![4, |i| { isa.load_strided(&bytes[i * stride * I::Vector::LEN / 16..], stride) }]
}

#[inline(always)]
fn store_records<V: Vector>(records: [V; 4], bytes: &mut [u8], stride: usize) {
    for i in 0..4 {
        records[i].store_strided(&mut bytes[i * stride * V::LEN / 16..], stride);
    }
}

/// The shuffles that rotate each 32-bit word left by whole bytes.
#[allow(dead_code, reason = "some targets compile no vector code")]
pub const ROTATIONS: [[u8; 16]; 4] = const_array![[0; 16]; 4, |bytes| {
    const_array![0; 16, |i| (i / 4 * 4 + (i + 4 - bytes) % 4) as u8]
}];
