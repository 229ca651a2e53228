//! The operations of x86 vectors, written once for all three widths.

use core::marker::PhantomData;

/// Proof of AES instructions on vectors `V`. It remembers `Widest`, which says how many registers there are,
/// also when it is narrowed to one block.
#[derive(Clone, Copy)]
pub struct WithAes<V, Widest, const GFNI: bool>(pub(super) PhantomData<(V, Widest)>);

/// What a vector can do on a CPU that also has GFNI.
pub trait WithGfni {
    /// As [`Isa::affine_sbox`](crate::arch::Isa::affine_sbox).
    ///
    /// # Safety
    /// The CPU must have GFNI.
    unsafe fn affine_sbox<const CONSTANT: i32>(self, before: u64, after: u64) -> Self;
}

/// Defines the vector `$name`. Its module names the register type and each instruction of that width, and
/// adds the methods that are particular to it.
macro_rules! vector {
    ($name:ident: $lanes:literal lanes { $($word:item)* } { $($vector:item)* }) => {
        use super::operations::WithAes;
        use crate::arch::{AesInstructions, Isa, Vector};
        use crate::word::Word;

        /// Exists only on a CPU that has its instructions.
        #[derive(Clone, Copy)]
        pub struct $name(pub(super) Register);

        impl core::ops::BitXor for $name {
            type Output = Self;

            #[inline(always)]
            fn bitxor(self, other: Self) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { xor(self.0, other.0) })
            }
        }

        impl core::ops::BitAnd for $name {
            type Output = Self;

            #[inline(always)]
            fn bitand(self, other: Self) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { and(self.0, other.0) })
            }
        }

        impl Word for $name {
            const LANES: usize = $lanes;

            #[inline(always)]
            fn splat(self, value: u32) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { splat_32(value as i32) })
            }

            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { add_32(self.0, other.0) })
            }

            #[inline(always)]
            fn shift_left(self, bits: u32) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { shift_left_32(self.0, _mm_cvtsi32_si128(bits as i32)) })
            }

            #[inline(always)]
            fn shift_right(self, bits: u32) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { shift_right_32(self.0, _mm_cvtsi32_si128(bits as i32)) })
            }

            #[inline(always)]
            fn pin(self) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { pin(self.0) })
            }

            /// With AVX-512 the two shifts become one rotation. Without it, one shuffle moves whole bytes.
            #[cfg_attr(not(unoptimised), inline(always))]
            fn rotate_left(self, bits: u32) -> Self {
                if Self::LEN == 64 || !bits.is_multiple_of(8) {
                    return self.shift_left(bits) ^ self.shift_right(32 - bits);
                }
                let rotation = self.broadcast(&crate::arch::ROTATIONS[bits as usize / 8]);
                self.permute(rotation.hidden())
            }

            #[inline(always)]
            fn swap_bytes(self) -> Self {
                self.shuffle(&const { const_array![0; 16, |i| i as u8 ^ 3] })
            }

            $($word)*
        }

        impl $name {
            /// Hides a constant from the optimiser, which would use several instructions instead of one.
            #[inline(always)]
            fn hidden(self) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { hide(self.0) })
            }
        }

        impl Vector for $name {
            type Block = super::xmm::Xmm;

            #[inline(always)]
            unsafe fn load(bytes: &[u8]) -> Self {
                assert!(bytes.len() >= Self::LEN);
                // SAFETY: the caller proves the instructions, and the slice is as long as the vector.
                Self(unsafe { load(bytes.as_ptr().cast()) })
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                assert!(bytes.len() >= Self::LEN);
                // SAFETY: `self` proves the instructions, and the slice is as long as the vector.
                unsafe { store(bytes.as_mut_ptr().cast(), self.0) }
            }

            #[inline(always)]
            fn broadcast(self, bytes: &[u8]) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { broadcast(Self::Block::load(bytes).0) })
            }

            #[inline(always)]
            fn permute(self, indices: Self) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { permute(self.0, indices.0) })
            }

            #[inline(always)]
            fn interleave_32(self, other: Self) -> [Self; 2] {
                // SAFETY: `self` proves the instructions.
                unsafe { [Self(low_32(self.0, other.0)), Self(high_32(self.0, other.0))] }
            }

            #[inline(always)]
            fn interleave_64(self, other: Self) -> [Self; 2] {
                // SAFETY: `self` proves the instructions.
                unsafe { [Self(low_64(self.0, other.0)), Self(high_64(self.0, other.0))] }
            }

            #[inline(always)]
            fn swap_halves(self) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { permute_32::<0b01_00_11_10>(self.0) })
            }

            #[inline(always)]
            fn shift_left_64(self, bits: u32) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { shift_left_64(self.0, _mm_cvtsi32_si128(bits as i32)) })
            }

            #[inline(always)]
            fn shift_right_64(self, bits: u32) -> Self {
                // SAFETY: `self` proves the instructions.
                Self(unsafe { shift_right_64(self.0, _mm_cvtsi32_si128(bits as i32)) })
            }

            #[inline(always)]
            fn add_products(self, [a, _]: [Self; 2], [b, _]: [Self; 2]) -> Self {
                let words = a.wrapping_add(b);
                let [low, high] = words.interleave_32(words);
                // SAFETY: `self` proves the instructions.
                Self(unsafe { add_64(self.0, multiply_32(low.0, high.0)) })
            }

            $($vector)*
        }

        impl<Widest: Vector, const GFNI: bool> AesInstructions for WithAes<$name, Widest, GFNI> {
            const MULTIPLIES_CHEAPLY: bool = Widest::LEN == 64;

            #[inline(always)]
            fn aes_round<const DECRYPT: bool>(self, x: $name, key: $name) -> $name {
                // SAFETY: `self` proves the instructions.
                $name(unsafe { if DECRYPT { decrypt(x.0, key.0) } else { encrypt(x.0, key.0) } })
            }

            #[inline(always)]
            fn aes_last_round<const DECRYPT: bool>(self, x: $name, key: $name) -> $name {
                // SAFETY: `self` proves the instructions.
                $name(unsafe {
                    if DECRYPT { decrypt_last(x.0, key.0) } else { encrypt_last(x.0, key.0) }
                })
            }

            #[inline(always)]
            fn inverse_mix_columns(self, x: $name) -> $name {
                // SAFETY: `self` proves AES-NI, which has the only form of this instruction.
                join!(self, |i| super::xmm::Xmm(unsafe { _mm_aesimc_si128(x.block(i).0) }))
            }

            #[inline(always)]
            fn multiply_low(self, a: $name, b: $name) -> $name {
                // SAFETY: `self` proves the instructions.
                $name(unsafe { carryless::<0x00>(a.0, b.0) })
            }

            #[inline(always)]
            fn multiply_high(self, a: $name, b: $name) -> $name {
                // SAFETY: `self` proves the instructions.
                $name(unsafe { carryless::<0x11>(a.0, b.0) })
            }

            #[inline(always)]
            fn multiply_across(self, a: $name, b: $name) -> $name {
                // SAFETY: `self` proves the instructions.
                $name(unsafe { xor(carryless::<0x01>(a.0, b.0), carryless::<0x10>(a.0, b.0)) })
            }
        }

        impl super::operations::WithGfni for $name {
            #[inline(always)]
            unsafe fn affine_sbox<const CONSTANT: i32>(self, before: u64, after: u64) -> Self {
                // SAFETY: the caller proves GFNI, and `self` the width.
                Self(unsafe {
                    let mapped = affine::<0>(self.0, splat_64(before as i64));
                    affine_inverse::<CONSTANT>(mapped, splat_64(after as i64))
                })
            }
        }
    };
}

/// Defines `hide` and `pin`, which pass a register of this class through assembly that is empty.
macro_rules! barriers {
    ($class:ident, $feature:literal) => {
        #[inline]
        #[target_feature(enable = $feature)]
        pub(super) fn hide(mut value: Register) -> Register {
            // SAFETY: there is no instruction.
            unsafe {
                core::arch::asm!("/* {} */", inout($class) value, options(pure, nomem, nostack, preserves_flags))
            };
            value
        }

        /// It claims to write memory, so that round keys are loaded where they are used, not all at once.
        #[inline]
        #[target_feature(enable = $feature)]
        pub(super) fn pin(mut value: Register) -> Register {
            // SAFETY: there is no instruction.
            unsafe { core::arch::asm!("/* {} */", inout($class) value, options(nostack, preserves_flags)) };
            value
        }
    };
}
