//! Views of memory that safe Rust cannot express.

use super::in_place;
use crate::block::ByteArray;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};
use core::slice;

/// `ROUNDS + 1` blocks in a row. Stable Rust cannot add to a constant parameter.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct RoundKeys<B, const ROUNDS: usize>(B, [B; ROUNDS]);

impl<B: ByteArray, const ROUNDS: usize> RoundKeys<B, ROUNDS> {
    pub const ZERO: Self = Self(B::ZERO, [B::ZERO; ROUNDS]);
    const LEN: usize = B::LEN * (ROUNDS + 1);
}

impl<B: ByteArray, const ROUNDS: usize> AsRef<[u8]> for RoundKeys<B, ROUNDS> {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        // SAFETY: `ByteArray` is sealed to `[u8; N]`, so `repr(C)` puts `LEN` initialised bytes at
        // the start with no padding between them.
        unsafe { slice::from_raw_parts((&raw const *self).cast(), Self::LEN) }
    }
}

impl<B: ByteArray, const ROUNDS: usize> AsMut<[u8]> for RoundKeys<B, ROUNDS> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `as_ref`, and any value is valid for those bytes.
        unsafe { slice::from_raw_parts_mut((&raw mut *self).cast(), Self::LEN) }
    }
}

/// Room for `N` secrets, of which only those in use are written, and wiped on drop.
#[repr(C)]
pub struct Scratch<T: Copy, const N: usize> {
    slots: [MaybeUninit<T>; N],
    len: usize,
}

impl<T: Copy, const N: usize> Scratch<T, N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { slots: [const { MaybeUninit::uninit() }; N], len: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, value: T) {
        self.slots[self.len].write(value);
        self.len += 1;
    }

    /// Makes the contents `len` values, each from its index.
    #[inline(always)]
    pub fn filled_by(&mut self, len: usize, value: impl Fn(usize) -> T) -> &mut [T] {
        for (index, slot) in self.slots[..len].iter_mut().enumerate() {
            slot.write(value(index));
        }
        self.len = len;
        self.as_mut_slice()
    }

    /// Makes the contents a copy of `values`.
    #[inline(always)]
    pub fn copy_from(&mut self, values: &[T]) {
        let slots = &mut self.slots[..values.len()];
        // SAFETY: both have this many, and the borrows keep them apart.
        unsafe {
            slots.as_mut_ptr().cast::<T>().copy_from_nonoverlapping(values.as_ptr(), values.len())
        };
        self.len = values.len();
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        // SAFETY: the first `len` slots have been written.
        unsafe { slice::from_raw_parts(self.slots.as_ptr().cast(), self.len) }
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: the first `len` slots have been written.
        unsafe { slice::from_raw_parts_mut(self.slots.as_mut_ptr().cast(), self.len) }
    }
}

impl<const N: usize> Scratch<u8, N> {
    /// Makes the contents `len` zeros.
    #[inline(always)]
    pub fn zeroed(&mut self, len: usize) -> &mut [u8] {
        // SAFETY: the slice has so many. `fill` would go byte by byte in a build for size.
        unsafe { self.slots[..len].as_mut_ptr().write_bytes(0, len) };
        self.len = len;
        self.as_mut_slice()
    }
}

impl<T: Copy, const N: usize> Clone for Scratch<T, N> {
    #[inline(always)]
    fn clone(&self) -> Self {
        in_place((), |()| Self::new(), |copy| copy.copy_from(self.as_slice()))
    }
}

impl<T: Copy, const N: usize> Drop for Scratch<T, N> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: `len` is at most `N`, and a slot may hold any bytes.
        unsafe { self.slots.as_mut_ptr().write_bytes(0, self.len) };
        zeroize::optimization_barrier(&self.slots);
    }
}

/// Marks a value computed from secrets as public, because the caller is about to be told it.
///
/// Every such place goes through here, so that the check under valgrind can object to all others.
#[inline(always)]
pub fn declassify<T: Copy>(value: T) -> T {
    #[cfg(blockciphers_valgrind)]
    let value = {
        unsafe extern "C" {
            fn blockciphers_declassify(bytes: *mut u8, len: usize);
        }
        let mut value = value;
        // SAFETY: the harness that sets the flag defines this function, and it changes no byte.
        unsafe { blockciphers_declassify((&raw mut value).cast(), size_of::<T>()) };
        value
    };
    value
}

/// A value whose every byte is zeroed after it is dropped. An enum's unused bytes hold whatever was on the stack
/// when it was built, which may be part of a key, and no field's own wiping reaches them.
pub struct Erased<T>(MaybeUninit<T>);

impl<T> Erased<T> {
    #[inline(always)]
    pub fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }
}

impl<T> Deref for Erased<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: `new` initialised it, and only `drop` ends that.
        unsafe { self.0.assume_init_ref() }
    }
}

impl<T> DerefMut for Erased<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`.
        unsafe { self.0.assume_init_mut() }
    }
}

impl<T: Clone> Clone for Erased<T> {
    fn clone(&self) -> Self {
        Self::new(T::clone(self))
    }
}

impl<T> Drop for Erased<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: it is initialised, and is not used again.
        unsafe { self.0.assume_init_drop() };
        self.0 = MaybeUninit::zeroed();
        zeroize::optimization_barrier(&self.0);
    }
}
