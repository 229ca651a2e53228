//! NEON vectors, for both widths of ARM.

use super::width::{self, intrinsics::*};
use super::{Hardware, Shuffles};
use crate::arch::vector::{AesInstructions, ByteProducts, Isa, ROTATIONS, Vector, WithoutAes};
use crate::bytes::After;
use crate::word::Word;
use core::marker::PhantomData;
use core::ops::{BitAnd, BitXor};

/// Exists only on a CPU with NEON.
#[derive(Clone, Copy)]
pub struct Quad(uint8x16_t);

impl Quad {
    #[inline(always)]
    fn words(self) -> uint32x4_t {
        // SAFETY: `self` proves NEON.
        unsafe { vreinterpretq_u32_u8(self.0) }
    }

    #[inline(always)]
    fn longs(self) -> uint64x2_t {
        // SAFETY: `self` proves NEON.
        unsafe { vreinterpretq_u64_u8(self.0) }
    }

    #[inline(always)]
    fn halves(self) -> [uint8x8_t; 2] {
        // SAFETY: `self` proves NEON.
        unsafe { [vget_low_u8(self.0), vget_high_u8(self.0)] }
    }
}

impl BitXor for Quad {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { veorq_u8(self.0, other.0) })
    }
}

impl BitAnd for Quad {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vandq_u8(self.0, other.0) })
    }
}

impl Word for Quad {
    const LANES: usize = 4;
    const SPILLS_DEARLY: bool = cfg!(target_arch = "arm");

    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vreinterpretq_u8_u32(vdupq_n_u32(value)) })
    }

    #[inline(always)]
    fn splat_each(self, values: &[u32; 4]) -> [Self; 4] {
        // SAFETY: `self` proves NEON, and the array has four words.
        unsafe {
            // Ordered, or the compiler would load each word by itself.
            let words = Self(vreinterpretq_u8_u32(vld1q_u32(values.as_ptr()))).ordered().words();
            let each = [
                vdupq_laneq_u32::<0>(words),
                vdupq_laneq_u32::<1>(words),
                vdupq_laneq_u32::<2>(words),
                vdupq_laneq_u32::<3>(words),
            ];
            array![4, |i| Self(vreinterpretq_u8_u32(each[i]))]
        }
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vreinterpretq_u8_u32(vaddq_u32(self.words(), other.words())) })
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vreinterpretq_u8_u32(vshlq_u32(self.words(), vdupq_n_s32(bits as i32))) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vreinterpretq_u8_u32(vshlq_u32(self.words(), vdupq_n_s32(-(bits as i32)))) })
    }

    #[cfg(target_arch = "arm")]
    #[inline(always)]
    fn xor_in_order(self, other: Self) -> Self {
        Self(width::xor_in_order(self.0, other.0))
    }

    #[cfg(target_arch = "arm")]
    #[inline(always)]
    fn and_in_order(self, other: Self) -> Self {
        Self(width::and_in_order(self.0, other.0))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn rotate_left(self, bits: u32) -> Self {
        let shuffle = !Self::PERMUTES_BY_HALVES;
        let low = self.shift_right(32 - bits).words();
        // SAFETY: `self` proves NEON.
        Self(unsafe {
            match bits {
                16 => vreinterpretq_u8_u16(vrev32q_u16(vreinterpretq_u16_u8(self.0))),
                8 if shuffle => self.shuffle(&ROTATIONS[1]).0,
                24 if shuffle => self.shuffle(&ROTATIONS[3]).0,
                7 => vreinterpretq_u8_u32(vsliq_n_u32::<7>(low, self.words())),
                8 => vreinterpretq_u8_u32(vsliq_n_u32::<8>(low, self.words())),
                12 => vreinterpretq_u8_u32(vsliq_n_u32::<12>(low, self.words())),
                24 => vreinterpretq_u8_u32(vsliq_n_u32::<24>(low, self.words())),
                _ => veorq_u8(self.shift_left(bits).0, vreinterpretq_u8_u32(low)),
            }
        })
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vrev32q_u8(self.0) })
    }

    #[inline(always)]
    fn swap_bits(self, other: Self, distance: u32, mask: u32) -> [Self; 2] {
        let (up, down) = (other.shift_left(distance), self.shift_right(distance));
        [up.select(self, mask), other.select(down, mask)]
    }

    #[inline(always)]
    fn spread_bit(self, bit: u32) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vtstq_u8(self.0, vdupq_n_u8(1 << bit)) })
    }
}

impl Vector for Quad {
    type Block = Self;
    const SPLITS_LOADS: bool = cfg!(target_arch = "aarch64");
    const PERMUTES_BY_HALVES: bool = cfg!(target_arch = "arm");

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
        // SAFETY: the caller proves NEON, and the slice has 16 bytes.
        Self(unsafe { vld1q_u8(bytes.as_ptr()) })
    }

    #[inline(always)]
    fn broadcast(self, bytes: &[u8]) -> Self {
        // SAFETY: `self` proves NEON.
        unsafe { Self::load(bytes) }
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        assert!(bytes.len() >= 16);
        // SAFETY: `self` proves NEON, and the slice has 16 bytes.
        unsafe { bytes.as_mut_ptr().cast::<uint8x16_t>().write_unaligned(self.0) }
    }

    #[inline(always)]
    fn permute(self, indices: Self) -> Self {
        Self(width::permute(self.0, indices.0))
    }

    #[inline(always)]
    fn permute_half(self, indices: Self) -> Self {
        Self(width::permute_half(self.0, indices.0))
    }

    #[inline(always)]
    fn opaque(self) -> Self {
        Self(width::opaque(self.0))
    }

    #[inline(always)]
    fn rotate_bytes<const BYTES: i32>(self) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vextq_u8::<BYTES>(self.0, self.0) })
    }

    #[inline(always)]
    fn swap_neighbours(self) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vrev16q_u8(self.0) })
    }

    #[inline(always)]
    fn nibbles(self) -> [Self; 2] {
        // SAFETY: `self` proves NEON.
        unsafe { [Self(vandq_u8(self.0, vdupq_n_u8(0x0f))), Self(vshrq_n_u8::<4>(self.0))] }
    }

    #[inline(always)]
    fn blend(self, other: Self, mask: &[u8; 16]) -> Self {
        Self(width::select(self.0, other.0, self.indices(mask).0))
    }

    #[inline(always)]
    fn select(self, other: Self, mask: u32) -> Self {
        Self(width::select(self.0, other.0, self.splat(mask).0))
    }

    #[inline(always)]
    fn interleave_32(self, other: Self) -> [Self; 2] {
        // SAFETY: `self` proves NEON.
        unsafe {
            let zipped = vzipq_u32(self.words(), other.words());
            [Self(vreinterpretq_u8_u32(zipped.0)), Self(vreinterpretq_u8_u32(zipped.1))]
        }
    }

    #[inline(always)]
    fn interleave_64(self, other: Self) -> [Self; 2] {
        let (a, b) = (self.halves(), other.halves());
        // SAFETY: `self` proves NEON.
        unsafe { [Self(vcombine_u8(a[0], b[0])), Self(vcombine_u8(a[1], b[1]))] }
    }

    #[inline(always)]
    fn transpose_64(self, other: Self) -> [Self; 2] {
        let [low, high] = width::transpose_64(self.0, other.0);
        [Self(low), Self(high)]
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        self.rotate_bytes::<8>()
    }

    #[inline(always)]
    fn shift_left_64(self, bits: u32) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vreinterpretq_u8_u64(vshlq_u64(self.longs(), vdupq_n_s64(bits.into()))) })
    }

    #[inline(always)]
    fn shift_right_64(self, bits: u32) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe {
            vreinterpretq_u8_u64(vshlq_u64(self.longs(), vdupq_n_s64(-i64::from(bits))))
        })
    }

    #[inline(always)]
    fn ordered(self) -> Self {
        Self(width::ordered(self.0))
    }

    #[cfg(target_arch = "aarch64")]
    #[inline(always)]
    fn load_split(self, bytes: &[u8]) -> [Self; 2] {
        // SAFETY: `self` proves NEON, and each slice has 8 bytes.
        array![2, |i| Self(unsafe {
            vcombine_u8(vld1_u8(bytes.after(8 * i).before(8).as_ptr()), vdup_n_u8(0))
        })]
    }

    #[inline(always)]
    fn add_products(self, a: [Self; 2], b: [Self; 2]) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe {
            let [low, high] = if Self::SPLITS_LOADS {
                array![2, |i| vadd_u32(vget_low_u32(a[i].words()), vget_low_u32(b[i].words()))]
            } else {
                let words = a[0].wrapping_add(b[0]).words();
                [vget_low_u32(words), vget_high_u32(words)]
            };
            vreinterpretq_u8_u64(vmlal_u32(self.longs(), low, high))
        })
    }
}

impl Shuffles {
    #[inline(always)]
    pub(super) fn isa(self) -> WithoutAes<Quad> {
        WithoutAes(PhantomData)
    }
}

// SAFETY: the token proves NEON.
unsafe impl Isa for WithoutAes<Quad> {
    type Vector = Quad;
    type Narrow = Self;
    const IN_FLIGHT: usize = width::IN_FLIGHT;
    const REGISTERS_TO_FILL: usize = width::REGISTERS;

    #[inline(always)]
    fn narrow(self) -> Self {
        self
    }
}

impl ByteProducts for WithoutAes<Quad> {
    #[inline(always)]
    fn multiply_bytes<const A: i32, const B: i32>(self, a: Quad, b: Quad) -> Quad {
        let (a, b) = (a.halves()[0], b.halves()[0]);
        // SAFETY: `self` proves NEON.
        Quad(unsafe {
            let (a, b) = (vext_u8::<A>(a, a), vext_u8::<B>(b, b));
            vreinterpretq_u8_p16(vmull_p8(vreinterpret_p8_u8(a), vreinterpret_p8_u8(b)))
        })
    }
}

// SAFETY: the token proves NEON.
unsafe impl Isa for Hardware {
    type Vector = Quad;
    type Narrow = Self;
    const IN_FLIGHT: usize = width::IN_FLIGHT;
    const REGISTERS_TO_FILL: usize = width::REGISTERS;

    #[inline(always)]
    fn narrow(self) -> Self {
        self
    }
}

// These intrinsics inline only into functions that enable the feature themselves.

#[inline]
#[target_feature(enable = "aes")]
#[cfg_attr(target_arch = "arm", target_feature(enable = "v8"))]
fn substitute<const DECRYPT: bool>(x: Quad, key: Quad) -> Quad {
    Quad(if DECRYPT { vaesdq_u8(x.0, key.0) } else { vaeseq_u8(x.0, key.0) })
}

#[inline]
#[target_feature(enable = "aes")]
#[cfg_attr(target_arch = "arm", target_feature(enable = "v8"))]
fn unmix(x: Quad) -> Quad {
    Quad(vaesimcq_u8(x.0))
}

impl AesInstructions for Hardware {
    const MULTIPLIES_CHEAPLY: bool = cfg!(target_arch = "aarch64");

    #[inline(always)]
    fn aes_round<const DECRYPT: bool>(self, x: Quad, key: Quad) -> Quad {
        // SAFETY: `self` proves the AES instructions.
        Quad(unsafe { width::round::<DECRYPT>(x.0, key.0) })
    }

    #[inline(always)]
    fn aes_last_round<const DECRYPT: bool>(self, x: Quad, key: Quad) -> Quad {
        // SAFETY: `self` proves the AES instructions.
        unsafe { substitute::<DECRYPT>(x, key) }
    }

    #[inline(always)]
    fn inverse_mix_columns(self, x: Quad) -> Quad {
        // SAFETY: `self` proves the AES instructions.
        unsafe { unmix(x) }
    }

    #[inline(always)]
    fn multiply_low(self, a: Quad, b: Quad) -> Quad {
        // SAFETY: `self` proves PMULL.
        Quad(unsafe { width::multiply::<0>(a.0, b.0) })
    }

    #[inline(always)]
    fn multiply_high(self, a: Quad, b: Quad) -> Quad {
        // SAFETY: `self` proves PMULL.
        Quad(unsafe { width::multiply::<1>(a.0, b.0) })
    }
}
