//! AVX-512 and GFNI from 128-bit instructions, for tests alone. `--cfg blockciphers_emulate_avx512` puts
//! them under `vaes512`, whose kernels then run on any CPU with AES-NI, and under valgrind.
//!
//! Every function's caller must have proved AES-NI, SSSE3 and whatever the real instruction asks of pointers.
#![allow(unsafe_op_in_unsafe_fn, reason = "each function is one unsafe instruction")]

use super::intrinsics::*;
use super::xmm;
use core::array::from_fn;

pub type Register = [__m128i; 4];

/// Defines each wide instruction as the narrow one on every block.
macro_rules! blockwise {
    ($($name:ident$(<$constant:ident>)?($($vector:ident),* $(; $other:ident: $type:ty)?) = $narrow:expr,)*) => {$(
        #[inline]
        #[target_feature(enable = "ssse3,aes,pclmulqdq")]
        pub unsafe fn $name$(<const $constant: i32>)?($($vector: Register,)* $($other: $type)?) -> Register {
            let mut result = [_mm_setzero_si128(); 4];
            for _index in 0..4 {
                result[_index] = $narrow($($vector[_index],)* $($other)?);
            }
            result
        }
    )*};
}

blockwise! {
    hide(x) = xmm::hide,
    pin(x) = xmm::pin,
    broadcast(; block: __m128i) = core::convert::identity,
    splat_32(; value: i32) = _mm_set1_epi32,
    splat_64(; value: i64) = _mm_set1_epi64x,
    xor(a, b) = _mm_xor_si128,
    and(a, b) = _mm_and_si128,
    add_32(a, b) = _mm_add_epi32,
    add_64(a, b) = _mm_add_epi64,
    multiply_32(a, b) = _mm_mul_epu32,
    shift_left_32(x; bits: __m128i) = _mm_sll_epi32,
    shift_right_32(x; bits: __m128i) = _mm_srl_epi32,
    shift_left_64(x; bits: __m128i) = _mm_sll_epi64,
    shift_right_64(x; bits: __m128i) = _mm_srl_epi64,
    permute(x, indices) = _mm_shuffle_epi8,
    permute_32<ORDER>(x) = _mm_shuffle_epi32::<ORDER>,
    low_32(a, b) = _mm_unpacklo_epi32,
    high_32(a, b) = _mm_unpackhi_epi32,
    low_64(a, b) = _mm_unpacklo_epi64,
    high_64(a, b) = _mm_unpackhi_epi64,
    encrypt(x, key) = _mm_aesenc_si128,
    decrypt(x, key) = _mm_aesdec_si128,
    encrypt_last(x, key) = _mm_aesenclast_si128,
    decrypt_last(x, key) = _mm_aesdeclast_si128,
    carryless<HALVES>(a, b) = _mm_clmulepi64_si128::<HALVES>,
    affine<CONSTANT>(x, matrix) = narrow::affine::<CONSTANT>,
    affine_inverse<CONSTANT>(x, matrix) = narrow::affine_inverse::<CONSTANT>,
}

pub use core::ptr::{read_unaligned as load, write_unaligned as store};

pub fn insert<const INDEX: usize>(vector: Register, block: __m128i) -> Register {
    from_fn(|index| if index == INDEX { block } else { vector[index] })
}

pub unsafe fn extract<const INDEX: usize>(vector: Register) -> __m128i {
    vector[INDEX]
}

pub unsafe fn permute_all(indices: Register, vector: Register) -> Register {
    let [indices, bytes]: [[u8; 64]; 2] = core::mem::transmute([indices, vector]);
    core::mem::transmute(indices.map(|index| bytes[usize::from(index)]))
}

pub fn low_bits(value: u64, count: u32) -> u64 {
    value & !u64::MAX.unbounded_shl(count)
}

pub unsafe fn load_masked(mask: u64, start: *const u8) -> Register {
    let bytes: [u8; 64] = from_fn(|i| if mask >> i & 1 == 1 { *start.add(i) } else { 0 });
    core::mem::transmute(bytes)
}

pub unsafe fn store_masked(start: *mut u8, mask: u64, vector: Register) {
    let bytes: [u8; 64] = core::mem::transmute(vector);
    (0..64).filter(|i| mask >> i & 1 == 1).for_each(|i| *start.add(i) = bytes[i]);
}

pub mod narrow {
    use super::super::{intrinsics::*, xmm::Xmm};
    use crate::arch::Vector;
    use crate::field::{SBOX_CONSTANT, SBOX_LINEAR};
    use crate::word::Word;

    /// Both halves of `matrix` must be the same.
    #[target_feature(enable = "ssse3")]
    pub unsafe fn affine<const CONSTANT: i32>(x: __m128i, matrix: __m128i) -> __m128i {
        let (x, rows) = (Xmm(x), _mm_cvtsi128_si64(matrix) as u64);
        let mut sum = x.splat(CONSTANT as u32 * 0x0101_0101);
        for bit in 0..8 {
            // The multiplication gathers one bit of each row, the last row's lowest.
            let image =
                (rows >> bit & 0x0101_0101_0101_0101).wrapping_mul(0x8040_2010_0804_0201) >> 56;
            sum = sum ^ x.spread_bit(bit).mask(image as u32 * 0x0101_0101);
        }
        sum.0
    }

    /// A last round of AES inverts each byte. The rest of what it does is undone here.
    #[target_feature(enable = "ssse3,aes")]
    pub unsafe fn affine_inverse<const CONSTANT: i32>(x: __m128i, matrix: __m128i) -> __m128i {
        // ShiftRows takes byte `i` from `5 * i % 16`, and 13 is the inverse of 5.
        let unshift = const { const_array![0; 16, |i| (13 * i % 16) as u8] };
        let x =
            _mm_aesenclast_si128(Xmm(x).shuffle(&unshift).0, _mm_set1_epi8(SBOX_CONSTANT as i8));
        let inverses =
            affine::<0>(x, _mm_set1_epi64x(const { SBOX_LINEAR.inverse().rows() } as i64));
        affine::<CONSTANT>(inverses, matrix)
    }
}
