//! Galois/counter mode. `key` has the standard's steps. They come down to one `pass`, by the `kernel` or in `plain` form.

#[cfg(target_pointer_width = "64")]
mod kernel;
pub mod key;
mod pass;
mod pieces;
mod plain;
mod sealers;
mod xaes;

pub use key::GcmKey;
pub use pieces::Pieces;
pub use sealers::{GcmSealer, OwnedGcmSealer, UnverifiedGcmOpener};
pub use xaes::{Xaes256Gcm, XaesKey};

use super::shared::{Authenticated, Holder, Tag, Transfer, apart, holding_prepared, layouts};
use crate::arch::Buffers;
use crate::checks::{check_cipher, check_tag_choice};
use crate::engine::HashKey;
use crate::error::Error;
use crate::key::Encrypt;
use crate::mode::Mode;

/// Authenticated encryption with GCM, as in SP 800-38D.
///
/// Needs the feature `gcm`.
///
/// **Never use a nonce twice with one key**: that gives away both messages and allows forgery.
/// With random nonces, stop at 2³² messages. [`Xaes256Gcm`] has no such limit.
///
/// A message that arrives in pieces goes through [`sealer`](Self::sealer).
///
/// ```
/// use blockciphers::{Aes128Enc, Error, Gcm};
///
/// # let (key, nonce) = ([1; 16], [2; 12]);
/// let gcm = Gcm::new(Aes128Enc::new(&key));
/// let mut data = *b"pay 10";
/// let tag = gcm.seal(&nonce, b"", &mut data)?;
/// data[4] ^= 8;
/// assert_eq!(gcm.open(&nonce, b"", &mut data, &tag), Err(Error::Authentication));
/// # Ok::<(), Error>(())
/// ```
///
/// A nonce is an array of 12 bytes, so swapping it with the associated data does not compile:
///
/// ```compile_fail,E0308
/// let gcm = blockciphers::Gcm::new(blockciphers::Aes128::new(&[1; 16]));
/// let tag = gcm.seal(b"users.email", &[2; 12], &mut [0; 5]);
/// ```
///
/// Nor does a cipher with another block size:
///
/// ```compile_fail,E0271
/// blockciphers::Gcm::new(blockciphers::Rijndael256K256::new(&[0; 32]));
/// ```
#[derive(Clone, Debug)]
// With padding in it, or with the large fields side by side, the optimiser builds the value in a temporary, which must
// then be copied and wiped.
#[repr(C)]
pub struct Gcm<C> {
    cipher: C,
    tag_len: u128,
    hash_key: HashKey,
}

holder!(Gcm<C>);

impl<C: Encrypt> Gcm<C> {
    /// Takes a cipher with 128-bit blocks, or a reference to one. Tags are 16 bytes long.
    #[inline]
    pub fn new(cipher: C) -> Self
    where
        C: Encrypt<Block = [u8; 16]>,
    {
        let start = |cipher| Self::unprepared(cipher, 16);
        holding_prepared(&cipher, start, |gcm| gcm.prepare(&cipher))
    }

    /// As [`new`](Self::new), for a cipher whose block length is checked at run time.
    ///
    /// # Errors
    /// [`Error::BlockLength`] unless the cipher has 16-byte blocks.
    pub fn try_new(cipher: C) -> Result<Self, Error> {
        check_cipher(Mode::Gcm, cipher.block_len(), None)?;
        let start = |cipher| Ok(Self::unprepared(cipher, 16));
        holding_prepared(&cipher, start, |gcm| gcm.prepare(&cipher))
    }

    #[inline(always)]
    fn unprepared(cipher: C, tag_len: usize) -> Self {
        Self { cipher, tag_len: tag_len as u128, hash_key: HashKey::ZERO }
    }

    /// Derives the hash key from the cipher that was passed in. Our own copy was only just stored, and a read of it
    /// would wait for those stores.
    #[inline(always)]
    fn prepare(&mut self, original: &C) {
        GcmKey::prepare(original.forward(), &mut self.hash_key, usize::MAX);
    }

    /// Shortens tags to 4, 8 or 12 to 15 bytes, which makes forgery easier.
    ///
    /// With 4 or 8, message and associated data together may take at most 1 KiB or 32 MiB. Appendix C
    /// of SP 800-38D also limits how many messages a key may open, which the caller must count.
    ///
    /// # Errors
    /// [`Error::TagLength`] for any other length.
    pub fn with_tag_len(self, tag_len: usize) -> Result<Self, Error> {
        check_tag_choice(tag_len, Mode::Gcm.tag_lens())?;
        let start = |cipher| Ok(Self::unprepared(cipher, tag_len));
        holding_prepared(&self.cipher, start, |gcm| gcm.hash_key.copy_from(&self.hash_key))
    }

    /// The length of a tag in bytes.
    #[inline]
    pub fn tag_len(&self) -> usize {
        self.tag_len as usize
    }

    seal_and_open!(
        12,
        "**One key may seal at most 2³² messages.** After so many, two nonces are equal with a chance of 2⁻³³."
    );

    /// As [`seal`](Self::seal), for a format whose nonces have another length, from 1 byte up.
    ///
    /// # Errors
    /// [`Error::IvLength`] for an empty nonce. [`Error::TooLong`] past the mode's limit.
    pub fn seal_with_any_nonce(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: &mut [u8],
    ) -> Result<Tag, Error> {
        self.seal_buffers(nonce, associated_data, data.into())
    }

    /// As [`open`](Self::open), for a format whose nonces have another length, from 1 byte up.
    ///
    /// # Errors
    /// [`Error::IvLength`] for an empty nonce, and those of [`open`](Self::open).
    pub fn open_with_any_nonce(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        self.open_buffers(nonce, associated_data, data.into(), tag)
    }

    #[inline(always)]
    fn key(&self) -> GcmKey<'_> {
        GcmKey::new(self.cipher.forward(), &self.hash_key, self.tag_len())
    }
}

authenticated_by_key!(Gcm<C> where C: Encrypt);
