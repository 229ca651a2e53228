//! Returning a key without leaving a copy of it behind.
//!
//! Rust does not say where a returned value is built. The optimiser usually builds it where the caller wants it. If
//! it builds it in a temporary instead, that lies below the caller's frame, where it is found and wiped.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// Returns `start(input)` after `finish` has worked on it. What `start` returns must hold no secret.
#[inline(never)]
pub fn in_place<I, T>(input: I, start: impl FnOnce(I) -> T, finish: impl FnOnce(&mut T)) -> T {
    let mut sweeper = Sweeper::<T> { built_at: 0, value: PhantomData };
    returned(&mut sweeper.built_at, input, start, finish)
}

/// Both functions stay out of line, so that the optimiser sees the same three lines whoever calls.
#[inline(never)]
fn returned<I, T>(
    built_at: &mut usize,
    input: I,
    start: impl FnOnce(I) -> T,
    finish: impl FnOnce(&mut T),
) -> T {
    // With C's convention it cannot unwind. A call that could would keep the temporary.
    #[inline(never)]
    #[allow(improper_ctypes_definitions, reason = "only Rust calls it")]
    extern "C" fn build<I, T>(
        slot: &mut MaybeUninit<T>,
        input: I,
        start: impl FnOnce(I) -> T,
        finish: impl FnOnce(&mut T),
    ) -> usize {
        // No drop wipes a mode's padding, so it must not keep what was on the stack before.
        // SAFETY: the slot may hold any bytes.
        unsafe { slot.as_mut_ptr().write_bytes(0, 1) };
        finish(slot.write(start(input)));
        slot.as_ptr().addr()
    }
    let mut slot = MaybeUninit::uninit();
    *built_at = build(&mut slot, input, start, finish);
    // SAFETY: `build` wrote it, and it is not used again.
    unsafe { (&raw const slot).cast::<T>().read() }
}

/// Dropped once the value has been returned.
struct Sweeper<T> {
    built_at: usize,
    value: PhantomData<T>,
}

/// Covers a temporary, and the rest of the frame around it.
type Swept<T> = MaybeUninit<(T, [usize; 48])>;

impl<T> Drop for Sweeper<T> {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn sweep<T>() {
            let mut stack = Swept::<T>::uninit();
            // SAFETY: it may hold any bytes.
            unsafe { (&raw mut stack).write_bytes(0, 1) };
            zeroize::optimization_barrier(&stack);
        }
        let depth = (&raw const *self).addr().wrapping_sub(self.built_at);
        if depth <= 2 * size_of::<Swept<T>>() {
            sweep::<T>();
        }
    }
}

/// A small value beside keys, with the padding that their alignment asks for. Padding holds whatever was on the stack
/// before, which may be part of a key, so all of it is zeroed on drop.
#[repr(C, align(16))]
pub struct Padded<T: Copy>(pub T);

impl<T: Copy> Drop for Padded<T> {
    #[inline(always)]
    fn drop(&mut self) {
        let bytes = (&raw mut *self).cast::<MaybeUninit<Self>>();
        // SAFETY: the value is never read again, and it has nothing of its own to drop.
        unsafe {
            bytes.write_bytes(0, 1);
            zeroize::optimization_barrier(&*bytes);
        }
    }
}
