//! What the kernels need from an instruction set.

use super::whole_block;
use crate::bytes::{After, write_start, zero_padded};
use crate::word::{Lanes, Word};
use core::marker::PhantomData;

/// The bytes in the widest vector that is compiled for this target.
pub const MAX_VECTOR_LEN: usize = if cfg!(avx512) { 64 } else { 32 };

/// One or more 128-bit blocks. An operation acts on each block alone unless it says otherwise, and takes
/// constant time.
#[allow(dead_code, reason = "some operations serve only wide vectors")]
pub trait Vector: Word {
    /// The vector of one block.
    type Block: Vector<Block = Self::Block>;

    /// How many blocks it holds.
    const BLOCKS: usize = {
        assert!(matches!(Self::LANES, 4 | 8 | 16), "the kernels take one, two or four blocks");
        assert!(4 * Self::LANES <= MAX_VECTOR_LEN, "the kernels' buffers are too short");
        Self::LANES / 4
    };
    /// The length in bytes.
    const LEN: usize = 16 * Self::BLOCKS;
    /// Whether a partial load or store is one instruction, under a mask.
    const HAS_MASKS: bool = false;
    /// Whether [`load_split`](Self::load_split) gives two different words.
    const SPLITS_LOADS: bool = false;
    /// Whether [`permute`](Self::permute) takes an instruction for each half of a block.
    const PERMUTES_BY_HALVES: bool = false;

    /// Builds a vector from the block at each index.
    ///
    /// # Safety
    /// The CPU must have this vector's instructions.
    unsafe fn from_blocks(block: impl FnMut(usize) -> Self::Block) -> Self;

    fn block(self, index: usize) -> Self::Block;

    /// Reads the first [`LEN`](Self::LEN) bytes.
    ///
    /// # Safety
    /// The CPU must have this vector's instructions.
    unsafe fn load(bytes: &[u8]) -> Self;

    /// Reads the blocks that `bytes` has, up to a whole vector. The others are zero.
    ///
    /// # Safety
    /// The CPU must have this vector's instructions.
    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn load_partial(bytes: &[u8]) -> Self {
        // SAFETY: the caller's promise is the same, and covers the narrow vector too.
        unsafe {
            Self::from_blocks(
                #[inline(always)]
                |i| Self::Block::load(bytes.get(16 * i..16 * i + 16).unwrap_or(&[0; 16])),
            )
        }
    }

    /// As [`load_partial`](Self::load_partial), for any number of bytes. `self` only vouches for the CPU.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn load_ragged(self, bytes: &[u8]) -> Self {
        // SAFETY: `self` exists, and covers the narrow vector too.
        unsafe {
            if const { Self::HAS_MASKS } {
                return Self::load_partial(bytes);
            }
            let (whole, tail) = (bytes.len() / 16, bytes.after(bytes.len() & !15));
            let end = if tail.is_empty() { [0; 16] } else { whole_block(zero_padded(tail)) };
            Self::from_blocks(
                #[inline(always)]
                |i| match i < whole {
                    true => Self::Block::load(bytes.after(16 * i)),
                    false => Self::Block::load(&if i == whole { end } else { [0; 16] }),
                },
            )
        }
    }

    /// The inverse of [`load_ragged`](Self::load_ragged).
    #[cfg_attr(not(unoptimised), inline(always))]
    fn store_ragged(self, bytes: &mut [u8]) {
        self.store_partial(bytes);
        let (start, mut end) = (bytes.len() & !15, [0; 16]);
        if const { !Self::HAS_MASKS } && start < bytes.len() {
            self.block(start / 16).store(&mut end);
            write_start(u128::from_le_bytes(end), bytes.after_mut(start));
        }
    }

    /// Keeps the first `len` bytes, at most a vector's, and zeroes the others.
    #[inline(always)]
    fn truncate(self, len: usize) -> Self {
        const MASKS: [u8; 2 * MAX_VECTOR_LEN] =
            const_array![0; 2 * MAX_VECTOR_LEN, |i| if i < MAX_VECTOR_LEN { 0xff } else { 0 }];
        // SAFETY: `self` exists.
        self & unsafe { Self::load(MASKS.after(MAX_VECTOR_LEN - len)) }
    }

    /// The first 16 bytes in every block. `self` only vouches for the CPU.
    fn broadcast(self, bytes: &[u8]) -> Self;

    fn store(self, bytes: &mut [u8]);

    /// Writes the blocks that `bytes` has room for.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn store_partial(self, bytes: &mut [u8]) {
        unroll!(INDEX in 0..Self::BLOCKS => {
            if let Some(place) = bytes.get_mut(16 * INDEX..16 * INDEX + 16) {
                self.block(INDEX).store(place);
            }
        });
    }

    /// Writes blocks that start `stride` bytes apart.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn store_strided(self, bytes: &mut [u8], stride: usize) {
        if stride == 16 || Self::BLOCKS == 1 {
            return self.store(bytes);
        }
        // Pinned, or neighbouring stores would be merged at the price of moves between blocks.
        let blocks = self.pin();
        unroll!(INDEX in 0..Self::BLOCKS => { blocks.block(INDEX).store(bytes.after_mut(INDEX * stride)); });
    }

    /// The XOR of all blocks.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn fold_blocks(self) -> Self::Block {
        let mut sum = self.block(0);
        unroll!(INDEX in 0..Self::BLOCKS - 1 => { sum = sum ^ self.block(INDEX + 1); });
        sum
    }

    /// Byte `i` is byte `indices[i]` of `self`, for an index under 16, or zero for one from 128 up.
    fn permute(self, indices: Self) -> Self;

    /// Byte `i` is byte `indices[i]` of the whole vector. Only the 512-bit one has it.
    fn permute_across(self, _indices: &[u8; 64]) -> Self {
        unreachable!("this vector keeps its blocks apart")
    }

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

    #[cfg_attr(not(unoptimised), inline(always))]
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
    #[cfg_attr(not(unoptimised), inline(always))]
    fn blend(self, other: Self, mask: &[u8; 16]) -> Self {
        self ^ ((self ^ other) & self.broadcast(mask))
    }

    /// `other` where a bit of `mask` is set, and `self` where it is not.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn select(self, other: Self, mask: u32) -> Self {
        self ^ (self ^ other).mask(mask)
    }

    /// `[a0 b0 a1 b1]` and `[a2 b2 a3 b3]`, in 32-bit words.
    fn interleave_32(self, other: Self) -> [Self; 2];
    /// `[a0 b0]` and `[a1 b1]`, in 64-bit words.
    fn interleave_64(self, other: Self) -> [Self; 2];

    /// The same, where both results are wanted and neither operand is used again.
    #[inline(always)]
    fn transpose_64(self, other: Self) -> [Self; 2] {
        self.interleave_64(other)
    }

    fn swap_halves(self) -> Self;
    fn shift_left_64(self, bits: u32) -> Self;
    fn shift_right_64(self, bits: u32) -> Self;

    /// On ARM, keeps what makes this value before the next such call or load, and what uses it after. The small
    /// cores run instructions in order, and the compiler's order is not made for them.
    #[inline(always)]
    fn ordered(self) -> Self {
        self
    }

    /// Reads a vector for [`add_products`](Self::add_products). `self` only vouches for the CPU.
    ///
    /// The second copy is unused, except on aarch64. There each has one 64-bit word of the block in its low half,
    /// because small cores load 64 bits beside another instruction, and stop for two cycles to load 128.
    #[inline(always)]
    fn load_split(self, bytes: &[u8]) -> [Self; 2] {
        // SAFETY: `self` exists.
        array![2, |_| unsafe { Self::load(bytes) }]
    }

    /// Adds `w0 * w2` and `w1 * w3` to the two 64-bit words, where `w` are the sums of the 32-bit words of `a` and `b`.
    fn add_products(self, a: [Self; 2], b: [Self; 2]) -> Self;
}

/// The one-block vector of an instruction set.
pub type Block<I> = <<I as Isa>::Vector as Vector>::Block;

/// Proof that the CPU has an instruction set.
///
/// # Safety
/// A value may exist only if the CPU has the instructions of [`Self::Vector`].
#[allow(dead_code, reason = "some operations serve only wide vectors")]
pub unsafe trait Isa: Copy {
    type Vector: Vector;
    /// The same instructions on one block.
    type Narrow: Isa<Vector = Block<Self>>;

    /// How many independent vectors the registers hold, beside a round's keys and temporaries.
    const IN_FLIGHT: usize;
    /// Whether a kernel must interleave fewer vectors than a round's latency asks for.
    const HAS_FEW_REGISTERS: bool = Self::IN_FLIGHT < 8;
    /// How many registers a loop should fill with its data and round keys. None, where there are few and an
    /// instruction reads its key from memory for free.
    const REGISTERS_TO_FILL: usize = 0;
    /// Whether one instruction computes any function of three bits.
    const HAS_TERNARY_LOGIC: bool = false;
    /// Whether [`affine_sbox`](Self::affine_sbox) may be called.
    const HAS_AFFINE_SBOX: bool = false;

    fn narrow(self) -> Self::Narrow;

    /// Maps each byte by `before`, inverts it in AES's field, maps it by `after` and adds `CONSTANT`. The maps
    /// are from [`LinearMap::rows`](crate::field::LinearMap::rows).
    fn affine_sbox<const CONSTANT: i32>(
        self,
        _: Self::Vector,
        _before: u64,
        _after: u64,
    ) -> Self::Vector {
        unreachable!("the instruction set does not have it")
    }

    /// Builds a vector from the block at each index, in order. The closure must be `#[inline(always)]`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn join(self, block: impl FnMut(usize) -> Block<Self>) -> Self::Vector {
        // SAFETY: `self` exists.
        unsafe { Self::Vector::from_blocks(block) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Vector {
        // SAFETY: `self` exists.
        unsafe { Self::Vector::load(bytes) }
    }

    /// As [`Vector::load_partial`].
    #[cfg_attr(not(unoptimised), inline(always))]
    fn load_partial(self, bytes: &[u8]) -> Self::Vector {
        // SAFETY: `self` exists.
        unsafe { Self::Vector::load_partial(bytes) }
    }

    /// Reads blocks that start `stride` bytes apart.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn load_strided(self, bytes: &[u8], stride: usize) -> Self::Vector {
        if stride == 16 {
            return self.load(bytes);
        }
        join!(self, |i| self.narrow().load(bytes.after(i * stride)))
    }

    /// `block` followed by zeros.
    #[inline(always)]
    fn widen(self, block: Block<Self>) -> Self::Vector {
        join!(self, |i| if i == 0 { block } else { self.narrow().zero() })
    }

    /// `block` in every place.
    #[inline(always)]
    fn repeat(self, block: Block<Self>) -> Self::Vector {
        join!(self, |_| block)
    }

    /// `first`, followed by all blocks of `vector` but the last.
    #[inline(always)]
    fn shift_in(self, first: Block<Self>, vector: Self::Vector) -> Self::Vector {
        join!(self, |i| if i == 0 { first } else { vector.block(i - 1) })
    }

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.load(&[0; MAX_VECTOR_LEN])
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn broadcast(self, bytes: &[u8]) -> Self::Vector {
        self.zero().broadcast(bytes)
    }
}

/// Proof of an instruction set that has vectors `V`, and must build the AES round from shuffles.
#[derive(Clone, Copy)]
pub struct WithoutAes<V>(pub(super) PhantomData<V>);

/// An instruction set with AES rounds and carry-less multiplication.
///
/// ARM's rounds add their key before the S-boxes and x86's at the end. `Hardware::ADDS_KEY_FIRST`
/// says which, and the kernels follow it, so that neither pays an extra XOR.
pub trait AesInstructions: Isa {
    /// Whether a multiplication costs no more than an XOR, so that Karatsuba's method saves nothing on one vector.
    const MULTIPLIES_CHEAPLY: bool = false;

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

    /// The sum of the two products of a low word and a high one.
    #[inline(always)]
    fn multiply_across(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        self.multiply_low(a.swap_halves(), b) ^ self.multiply_high(a.swap_halves(), b)
    }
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

/// Transposes the 32-bit words of four blocks.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn transpose<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let ([ab_low, ab_high], [cd_low, cd_high]) = (a.interleave_32(b), c.interleave_32(d));
    let ([w0, w1], [w2, w3]) = (ab_low.transpose_64(cd_low), ab_high.transpose_64(cd_high));
    [w0, w1, w2, w3]
}

impl<I: Isa> Lanes for I {
    type Word = I::Vector;

    #[inline(always)]
    fn splat(self, value: u32) -> I::Vector {
        self.zero().splat(value)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn gather(self, bytes: &[u8], stride: usize) -> [I::Vector; 4] {
        transpose(load_records(self, bytes, stride))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn scatter(self, words: [I::Vector; 4], bytes: &mut [u8], stride: usize) {
        store_records(transpose(words), bytes, stride);
    }
}

#[inline(always)]
fn load_records<I: Isa>(isa: I, bytes: &[u8], stride: usize) -> [I::Vector; 4] {
    array![4, |i| { isa.load_strided(bytes.after(i * stride * I::Vector::BLOCKS), stride) }]
}

#[inline(always)]
fn store_records<V: Vector>(records: [V; 4], bytes: &mut [u8], stride: usize) {
    each!(4, |i| records[i].store_strided(bytes.after_mut(i * stride * V::BLOCKS), stride));
}

/// The shuffles that rotate each 32-bit word left by whole bytes.
#[allow(dead_code, reason = "some targets compile no vector code")]
pub const ROTATIONS: [[u8; 16]; 4] = const_array![[0; 16]; 4, |bytes| {
    const_array![0; 16, |i| (i / 4 * 4 + (i + 4 - bytes) % 4) as u8]
}];
