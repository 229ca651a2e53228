//! What the modes with a tag share.

use crate::arch::{Buffers, declassify};
use crate::bytes::{wipe, xor};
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

#[inline]
pub fn check_tag_len(tag: &[u8], expected: usize) -> Result<(), Error> {
    static LENGTHS: [u8; 17] = const_array![0; 17, |len| len as u8];
    match tag.len() {
        actual if actual == expected => Ok(()),
        actual => Err(Error::TagLength {
            allowed: LENGTHS.get(expected..=expected).unwrap_or(&[]),
            actual,
        }),
    }
}

/// For a mode that has tags of several lengths.
pub fn check_tag_choice(actual: usize, allowed: &'static [u8]) -> Result<(), Error> {
    let is_allowed = allowed.iter().any(|&len| usize::from(len) == actual);
    if is_allowed { Ok(()) } else { Err(Error::TagLength { allowed, actual }) }
}

/// The public calls of an [`Authenticated`] mode. They are inherent, so that users import no trait. The
/// nonce is an array, so that it cannot change places with the associated data.
macro_rules! seal_and_open {
    ($nonce_len:expr) => {
        /// Encrypts `message` under a random nonce, and returns the nonce, the ciphertext and the tag in a row.
        /// Swift's `combined` and Go's `NewGCMWithRandomNonce` have the same layout. Needs the features `alloc` and
        /// `getrandom`.
        ///
        /// **One key may seal at most 2³² messages.** After so many, two nonces are equal with a chance of 2⁻³³.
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
            super::combined::seal(self, $nonce_len, associated_data, message)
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
            super::combined::open(self, $nonce_len, associated_data, sealed)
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
            self.seal_buffers(nonce, associated_data, super::apart(input, output)?)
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
            self.open_buffers(nonce, associated_data, super::apart(input, output)?, tag)
        }
    };
}

/// Compares `tag`, of 1 to 16 bytes, with the start of the right one, in constant time.
#[inline(always)]
pub fn verify(mut expected: [u8; 16], tag: &[u8]) -> Result<(), Error> {
    xor(&mut expected, tag);
    let difference = u128::from_le_bytes(expected) << (128 - 8 * tag.len());
    if declassify(difference.ct_eq(&0).unwrap_u8()) == 1 {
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
