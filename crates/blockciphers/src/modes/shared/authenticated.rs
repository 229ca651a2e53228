//! What the modes with a tag share.

use crate::arch::{Buffers, declassify};
use crate::bytes::{wipe, zero_padded};
use crate::checks::check_tag_len;
use crate::error::Error;
use core::ops::Deref;
use subtle::ConstantTimeEq;

/// What sealing returns, as a slice of bytes. Only opening should compare it.
///
/// A tag of full length converts to an array with `try_into`. Dropping one unused gets a warning:
///
/// ```compile_fail
/// #![deny(unused_must_use)]
/// let gcm = blockciphers::Gcm::new(blockciphers::Aes128::new(&[1; 16]));
/// gcm.seal(&[2; 12], b"", &mut [0; 5]).unwrap();
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "the message cannot be opened without its tag"]
pub struct Tag {
    bytes: [u8; 16],
    len: usize,
}

impl Tag {
    #[inline]
    pub(crate) fn new(bytes: [u8; 16], len: usize) -> Self {
        Self { bytes, len }
    }
}

impl Deref for Tag {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl AsRef<[u8]> for Tag {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl TryFrom<Tag> for [u8; 16] {
    type Error = Error;

    #[inline]
    fn try_from(tag: Tag) -> Result<Self, Error> {
        check_tag_len(&tag, 16).map(|()| tag.bytes)
    }
}

/// Authenticated encryption with associated data.
pub trait Authenticated {
    fn tag_len(&self) -> usize;
    fn seal_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
    ) -> Result<Tag, Error>;
    fn open_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
        tag: &[u8],
    ) -> Result<(), Error>;
}

/// Implements [`Authenticated`] for a type that owns keys, through the value that its method `key` lends them in.
macro_rules! authenticated_by_key {
    ($mode:ty $(where $($parameter:tt)*)?) => {
        impl<$($($parameter)*)?> Authenticated for $mode {
            #[inline(always)]
            fn tag_len(&self) -> usize {
                self.key().tag_len()
            }

            #[inline(always)]
            fn seal_buffers(&self, nonce: &[u8], associated: &[u8], data: Buffers) -> Result<Tag, Error> {
                self.key().seal_buffers(nonce, associated, data)
            }

            #[inline(always)]
            fn open_buffers(&self, nonce: &[u8], associated: &[u8], data: Buffers, tag: &[u8]) -> Result<(), Error> {
                self.key().open_buffers(nonce, associated, data, tag)
            }
        }
    };
}

/// The public calls of an [`Authenticated`] mode. They are inherent, so that users import no trait. The
/// nonce is an array, so that it cannot change places with the associated data. `$limit` documents how many nonces
/// may be drawn.
macro_rules! seal_and_open {
    ($nonce_len:expr, $limit:literal) => {
        /// Encrypts `message` under a random nonce, and returns the nonce, the ciphertext and the tag in a row.
        /// Swift's `combined` and Go's `NewGCMWithRandomNonce` have the same layout. Needs the features `alloc` and
        /// `getrandom`.
        ///
        #[doc = $limit]
        ///
        /// # Errors
        /// [`Error::TooLong`] past the mode's limit. [`Error::NoRandomness`] if the system gives none.
        #[cfg(all(feature = "alloc", feature = "getrandom"))]
        pub fn seal_combined(
            &self,
            associated_data: &[u8],
            message: &[u8],
        ) -> Result<alloc::vec::Vec<u8>, Error> {
            const {
                assert!(
                    $nonce_len >= 12,
                    "a nonce of under 12 bytes is too short to draw at random"
                )
            };
            layouts::seal_combined(self, $nonce_len, associated_data, message)
        }

        /// Returns the message that `seal_combined` sealed with this associated data. Needs the feature `alloc`.
        ///
        /// # Errors
        /// [`Error::TooShort`] without room for a nonce and a tag. [`Error::Authentication`] for any other
        /// damage, or another key.
        #[cfg(feature = "alloc")]
        pub fn open_combined(
            &self,
            associated_data: &[u8],
            sealed: &[u8],
        ) -> Result<alloc::vec::Vec<u8>, Error> {
            layouts::open_combined(self, $nonce_len, associated_data, sealed)
        }

        /// Encrypts `data` in place, and returns a tag for it and the associated data.
        ///
        /// # Errors
        /// [`Error::TooLong`] past the mode's limit.
        #[inline]
        pub fn seal(
            &self,
            nonce: &[u8; $nonce_len],
            associated_data: &[u8],
            data: &mut [u8],
        ) -> Result<Tag, Error> {
            self.seal_buffers(nonce, associated_data, data.into())
        }

        /// As [`seal`](Self::seal), from `input` to the start of `output`.
        ///
        /// # Errors
        /// Those of [`seal`](Self::seal), and [`Error::BufferTooSmall`] if `output` is too short.
        #[inline]
        pub fn seal_into(
            &self,
            nonce: &[u8; $nonce_len],
            associated_data: &[u8],
            input: &[u8],
            output: &mut [u8],
        ) -> Result<Tag, Error> {
            self.seal_buffers(nonce, associated_data, apart(input, output)?)
        }

        /// Encrypts the first `len` bytes of `buffer` in place, and returns them with the tag after them, as most
        /// protocols send it.
        ///
        /// # Errors
        /// Those of [`seal`](Self::seal), and [`Error::BufferTooSmall`] without room for the tag.
        #[inline]
        pub fn seal_attached<'a>(
            &self,
            nonce: &[u8; $nonce_len],
            associated_data: &[u8],
            buffer: &'a mut [u8],
            len: usize,
        ) -> Result<&'a mut [u8], Error> {
            layouts::seal_attached(self, nonce, associated_data, Transfer::in_place(buffer, len))
        }

        /// As [`open`](Self::open), for a ciphertext with its tag after it. Returns the message.
        ///
        /// # Errors
        /// Those of [`open`](Self::open), and [`Error::TooShort`] without room for a tag.
        #[inline]
        pub fn open_attached<'a>(
            &self,
            nonce: &[u8; $nonce_len],
            associated_data: &[u8],
            sealed: &'a mut [u8],
        ) -> Result<&'a mut [u8], Error> {
            layouts::open_attached(self, nonce, associated_data, Transfer::whole(sealed))
        }

        /// Decrypts `data` in place if the tag is right. If not, `data` is left as ciphertext.
        ///
        /// # Errors
        /// [`Error::Authentication`] if the tag does not match. [`Error::TagLength`] or [`Error::TooLong`] for a
        /// length that the mode does not allow.
        #[inline]
        pub fn open(
            &self,
            nonce: &[u8; $nonce_len],
            associated_data: &[u8],
            data: &mut [u8],
            tag: &[u8],
        ) -> Result<(), Error> {
            self.open_buffers(nonce, associated_data, data.into(), tag)
        }

        /// As [`open`](Self::open), from `input` to the start of `output`. A wrong tag leaves zeros there.
        ///
        /// # Errors
        /// Those of [`open`](Self::open), and [`Error::BufferTooSmall`] if `output` is too short.
        #[inline]
        pub fn open_into(
            &self,
            nonce: &[u8; $nonce_len],
            associated_data: &[u8],
            input: &[u8],
            output: &mut [u8],
            tag: &[u8],
        ) -> Result<(), Error> {
            self.open_buffers(nonce, associated_data, apart(input, output)?, tag)
        }
    };
}

/// Compares `tag`, of 1 to 16 bytes, with the start of the right one, in constant time.
#[inline(always)]
pub fn verify(mut expected: [u8; 16], tag: &[u8]) -> Result<(), Error> {
    let difference = match <[u8; 16]>::try_from(tag) {
        Ok(tag) => u128::from_le_bytes(expected) ^ u128::from_le_bytes(tag),
        Err(_) => (u128::from_le_bytes(expected) ^ zero_padded(tag)) << (128 - 8 * tag.len()),
    };
    if declassify((difference as u64 | (difference >> 64) as u64).ct_eq(&0).unwrap_u8()) == 1 {
        return Ok(());
    }
    wipe(&mut expected);
    Err(Error::Authentication)
}

/// Takes back unverified plaintext. In place that is the caller's only copy, so it is encrypted again.
#[inline(always)]
pub fn withhold(data: Buffers, encrypt: impl FnOnce(Buffers)) {
    if data.is_in_place() { encrypt(data) } else { wipe(data.into_destination()) }
}
