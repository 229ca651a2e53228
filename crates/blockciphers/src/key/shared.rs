//! A cipher that several modes share.

use super::{Decrypt, Encrypt, Internal, Sealed};
use crate::engine::{Forward, Inverse};

macro_rules! pointer_to_cipher {
    ($pointer:ty) => {
        impl<C: Encrypt> Sealed for $pointer {}

        impl<C: Encrypt> Encrypt for $pointer {
            type Block = C::Block;
            type Buffer = C::Buffer;

            #[inline(always)]
            fn block_len(&self) -> usize {
                C::block_len(self)
            }

            #[inline(always)]
            fn forward(&self) -> Forward<'_> {
                C::forward(self)
            }

            #[inline]
            fn aes_key_len(&self) -> Option<usize> {
                C::aes_key_len(self)
            }

            #[inline(always)]
            fn blank_copy(&self, _: Internal) -> Self {
                Clone::clone(self)
            }

            #[inline(always)]
            fn copy_keys(&mut self, _: &Self, _: Internal) {}
        }

        impl<C: Decrypt> Decrypt for $pointer {
            #[inline(always)]
            fn inverse(&self) -> Inverse<'_> {
                C::inverse(self)
            }
        }
    };
}

pointer_to_cipher!(&C);
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
pointer_to_cipher!(alloc::sync::Arc<C>);
