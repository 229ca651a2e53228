//! A cipher with its key expanded.

use super::{Algorithm, INTERNAL, Internal, Sealed};
use crate::arch::{DataIndependentTiming, Padded, in_place};
use crate::backend::Backend;
use crate::block::ByteArray;
use crate::bytes::wipe;
use crate::checks::check_key_len;
use crate::engine::{Choice, Direction, Engine, Forward, Inverse};
use crate::error::Error;
use core::fmt;

/// A keyed cipher that can encrypt, or a reference or an `Arc` to one. Sealed.
///
/// Only this crate can make a blank key:
///
/// ```compile_fail,E0061
/// use blockciphers::*;
/// Gcm::new(Aes256::new(&[1; 32]).blank_copy());
/// ```
pub trait Encrypt: Sealed + Sized {
    /// An array of bytes, or `[u8]` if the length is known only at run time.
    type Block: AsRef<[u8]> + ?Sized;

    /// The length of a block in bytes.
    fn block_len(&self) -> usize;

    /// The backend that runs. Never [`Backend::Auto`].
    fn backend(&self) -> Backend {
        self.forward().choice.backend()
    }

    /// Room for a block.
    #[doc(hidden)]
    type Buffer: ByteArray;
    #[doc(hidden)]
    fn forward(&self) -> Forward<'_>;
    /// For the modes that are defined over AES alone.
    #[doc(hidden)]
    fn aes_key_len(&self) -> Option<usize>;
    /// Room for a copy. It holds no secret, so it may be moved to where it will live.
    #[doc(hidden)]
    fn blank_copy(&self, _: Internal) -> Self;
    /// Fills such a copy.
    #[doc(hidden)]
    fn copy_keys(&mut self, source: &Self, _: Internal);
}

/// A keyed cipher that can also decrypt, or a reference or an `Arc` to one. Sealed.
pub trait Decrypt: Encrypt {
    #[doc(hidden)]
    fn inverse(&self) -> Inverse<'_>;
}

/// The algorithm `A` with its round keys, which are wiped on drop. Use it through a mode.
///
/// Names such as [`Aes128`](crate::Aes128) are aliases of this type.
///
/// ```
/// use blockciphers::Aes128;
///
/// let cipher = Aes128::new(&[0; 16]);
/// let mut block = [0; 16];
/// cipher.encrypt_block(&mut block);
/// assert_eq!(block[..4], [0x66, 0xe9, 0x4b, 0xd4]);
/// ```
pub struct Cipher<A: Algorithm, const DIRECTIONS: usize = 2> {
    keys: [A::RoundKeys; DIRECTIONS],
    choice: Padded<Choice>,
}

/// A [`Cipher`] without the keys to decrypt blocks. CTR, CFB, OFB and GCM never need them.
pub type EncryptOnly<A> = Cipher<A, 1>;

impl<A: Algorithm, const DIRECTIONS: usize> Cipher<A, DIRECTIONS> {
    const ENGINE: &'static Engine =
        if DIRECTIONS == 1 { A::ENGINES.forward } else { A::ENGINES.constant_time };

    /// Draws a key from the system's random numbers. It is wiped on drop. Needs the feature `getrandom`.
    ///
    /// # Errors
    /// [`Error::NoRandomness`] if the system gives none.
    #[cfg(feature = "getrandom")]
    pub fn generate_key() -> Result<zeroize::Zeroizing<A::Key>, Error> {
        in_place(
            (),
            |()| Ok(A::Key::ZERO.into()),
            |result: &mut Result<zeroize::Zeroizing<A::Key>, Error>| {
                let Ok(key) = result else { return };
                if let Err(error) = super::fill_at_random((**key).as_mut()) {
                    *result = Err(error);
                }
            },
        )
    }

    /// Expands a key for the fastest constant-time backend.
    #[inline]
    pub fn new(key: &A::Key) -> Self {
        Self::from_checked(key.as_ref())
    }

    /// As [`new`](Self::new), for a key whose length is checked at run time.
    ///
    /// # Errors
    /// [`Error::KeyLength`] if the key is not as long as the cipher's.
    #[inline]
    pub fn try_new(key: &[u8]) -> Result<Self, Error> {
        check_key_len(key, A::Key::LEN)?;
        Self::expand_into_result(key, Self::fastest())
    }

    /// Expands a key for the given backend, if this cipher has it and this CPU runs it.
    ///
    /// # Errors
    /// [`Error::BackendUnavailable`] if this CPU or this cipher lacks the backend.
    #[inline(always)]
    pub fn with_backend(key: &A::Key, backend: Backend) -> Result<Self, Error> {
        Self::expand_into_result(key.as_ref(), Choice::named(backend, A::ENGINES)?)
    }

    /// The backends that [`with_backend`](Self::with_backend) accepts here, besides `Auto`.
    pub fn backends() -> impl Iterator<Item = Backend> + Clone {
        Backend::available().filter(|&backend| Choice::named(backend, A::ENGINES).is_ok())
    }

    /// The backend that runs. Never [`Backend::Auto`].
    #[inline]
    pub fn backend(&self) -> Backend {
        self.choice.0.backend()
    }

    /// Encrypts one block in place.
    #[inline]
    pub fn encrypt_block(&self, block: &mut A::Block) {
        let _timing = DataIndependentTiming::enable();
        self.forward().blocks(block.as_mut());
    }

    #[inline]
    pub(crate) fn from_checked(key: &[u8]) -> Self {
        // With detection out of the way, the compiler zeroes the blank and its place as one.
        in_place(
            (),
            |()| Self::blank(Choice::new(Self::ENGINE, None)),
            |cipher| {
                cipher.choice.0 = Self::fastest();
                cipher.set_key(key);
            },
        )
    }

    /// Wrapping a finished key in `Ok` would copy it.
    #[inline]
    fn expand_into_result(key: &[u8], choice: Choice) -> Result<Self, Error> {
        in_place(
            choice,
            |choice| Ok(Self::blank(choice)),
            |result| result.iter_mut().for_each(|cipher| cipher.set_key(key)),
        )
    }

    #[inline(always)]
    pub(crate) fn fastest() -> Choice {
        Choice::fastest(Self::ENGINE)
    }

    /// Room for a key. It holds no secret yet, so it may be moved to where it will live.
    #[inline(always)]
    pub(crate) fn blank(choice: Choice) -> Self {
        const { assert!(DIRECTIONS == 1 || DIRECTIONS == 2, "a key has one direction or two") };
        Self { keys: const { [A::ZERO_KEYS; DIRECTIONS] }, choice: Padded(choice) }
    }

    /// As [`set_key`](Self::set_key), for a cipher that will never decrypt.
    #[inline(always)]
    pub(crate) fn set_forward_key(&mut self, key: &[u8]) {
        self.choice.0.expand_key(key, self.keys[0].as_mut(), &mut []);
    }

    /// The key has the right length.
    #[inline(always)]
    pub(crate) fn set_key(&mut self, key: &[u8]) {
        let _timing = DataIndependentTiming::enable();
        let (encrypt, decrypt) = self.keys.split_at_mut(1);
        let decrypt = decrypt.first_mut().map_or(&mut [][..], AsMut::as_mut);
        self.choice.0.expand_key(key, encrypt[0].as_mut(), decrypt);
    }
}

impl<A: Algorithm> Cipher<A> {
    /// Decrypts one block in place.
    #[inline]
    pub fn decrypt_block(&self, block: &mut A::Block) {
        let _timing = DataIndependentTiming::enable();
        self.inverse().blocks(block.as_mut());
    }
}

impl<A: Algorithm, const DIRECTIONS: usize> Sealed for Cipher<A, DIRECTIONS> {}

impl<A: Algorithm, const DIRECTIONS: usize> Encrypt for Cipher<A, DIRECTIONS> {
    type Block = A::Block;
    type Buffer = A::Block;

    #[inline(always)]
    fn block_len(&self) -> usize {
        A::Block::LEN
    }

    #[inline(always)]
    fn forward(&self) -> Forward<'_> {
        Direction { choice: &self.choice.0, keys: self.keys[0].as_ref() }
    }

    #[inline]
    fn aes_key_len(&self) -> Option<usize> {
        const {
            if let Some(family) = A::FAMILY {
                family.aes_key_len(A::Key::LEN, A::ROUNDS)
            } else {
                None
            }
        }
    }

    #[inline(always)]
    fn blank_copy(&self, _: Internal) -> Self {
        Self::blank(self.choice.0)
    }

    #[inline(always)]
    fn copy_keys(&mut self, source: &Self, _: Internal) {
        each!(DIRECTIONS, |i| self.keys[i].as_mut().copy_from_slice(source.keys[i].as_ref()));
    }
}

impl<A: Algorithm> Decrypt for Cipher<A> {
    #[inline(always)]
    fn inverse(&self) -> Inverse<'_> {
        Direction { choice: &self.choice.0, keys: self.keys[1].as_ref() }
    }
}

impl<A: Algorithm, const DIRECTIONS: usize> Clone for Cipher<A, DIRECTIONS> {
    fn clone(&self) -> Self {
        in_place(self, |cipher| cipher.blank_copy(INTERNAL), |copy| copy.copy_keys(self, INTERNAL))
    }
}

impl<A: Algorithm, const DIRECTIONS: usize> Drop for Cipher<A, DIRECTIONS> {
    #[inline(always)]
    fn drop(&mut self) {
        self.keys.iter_mut().for_each(|keys| wipe(keys.as_mut()));
    }
}

impl<A: Algorithm, const DIRECTIONS: usize> zeroize::ZeroizeOnDrop for Cipher<A, DIRECTIONS> {}

impl<A: Algorithm, const DIRECTIONS: usize> fmt::Debug for Cipher<A, DIRECTIONS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cipher").field("backend", &self.backend()).finish_non_exhaustive()
    }
}
