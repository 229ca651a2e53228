//! Giving a mode its cipher without leaving a copy of the keys behind.
//!
//! A move in Rust copies bytes and wipes nothing. So a mode is first built around a blank, which is safe to
//! move. The keys are then copied straight to their place, and the argument wipes itself as it is dropped.

use crate::arch::in_place;
use crate::error::Error;
use crate::key::{Encrypt, INTERNAL};

/// A mode, or a `Result` with one inside.
pub trait Holder<C> {
    type Mode;

    fn mode(&mut self) -> Option<&mut Self::Mode>;
    fn cipher(mode: &mut Self::Mode) -> &mut C;
}

/// Returns `start` of the cipher.
#[inline(always)]
pub fn holding<C: Encrypt, T: Holder<C>>(cipher: &C, start: impl FnOnce(C) -> T) -> T {
    // A reference has no keys, and a mode around one may be made for every message.
    if const { size_of::<C>() == size_of::<usize>() } {
        start(cipher.blank_copy(INTERNAL))
    } else {
        holding_prepared(cipher, start, |_| ())
    }
}

/// As [`holding`], for a mode that then derives more keys.
#[inline(always)]
pub fn holding_prepared<C: Encrypt, T: Holder<C>>(
    cipher: &C,
    start: impl FnOnce(C) -> T,
    prepare: impl FnOnce(&mut T::Mode),
) -> T {
    in_place(
        cipher,
        |cipher| start(cipher.blank_copy(INTERNAL)),
        |holder| {
            if let Some(mode) = holder.mode() {
                T::cipher(mode).copy_keys(cipher, INTERNAL);
                prepare(mode);
            }
        },
    )
}

impl<C, T: Holder<C>> Holder<C> for Result<T, Error> {
    type Mode = T::Mode;

    #[inline(always)]
    fn mode(&mut self) -> Option<&mut T::Mode> {
        self.as_mut().ok()?.mode()
    }

    #[inline(always)]
    fn cipher(mode: &mut T::Mode) -> &mut C {
        T::cipher(mode)
    }
}

/// Makes a type a [`Holder`] of the cipher in its field `cipher`.
macro_rules! holder {
    ($name:ident<C $(, $argument:ident)*> $(where $($parameter:tt)*)?) => {
        impl<C: Encrypt, $($($parameter)*)?> Holder<C> for $name<C, $($argument),*> {
            type Mode = Self;

            #[inline(always)]
            fn mode(&mut self) -> Option<&mut Self> {
                Some(self)
            }

            #[inline(always)]
            fn cipher(mode: &mut Self) -> &mut C {
                &mut mode.cipher
            }
        }

        /// A mode wipes its own state, so it is wiped whole if it owns a cipher that is.
        impl<C: Encrypt + zeroize::ZeroizeOnDrop, $($($parameter)*)?> zeroize::ZeroizeOnDrop
            for $name<C, $($argument),*>
        {
        }
    };
}
