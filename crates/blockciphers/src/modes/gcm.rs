//! Galois/counter mode.

use super::authenticated::{check_tag_choice, check_tag_len};
use super::gcm_blocks::Key;
use super::{Authenticated, Tag, check_128_bit_block, check_at_most, holding_prepared};
use crate::arch::{Buffers, DataIndependentTiming};
use crate::engine::{Forward, HashKey, Hasher};
use crate::error::{Error, check_iv_len};
use crate::key::Encrypt;

/// The limits of SP 800-38D, in bytes.
const MAX_MESSAGE_LEN: u64 = (1 << 36) - 32;
const MAX_HASHED_LEN: u64 = (1 << 61) - 1;

/// Authenticated encryption with GCM, as in SP 800-38D.
///
/// **Never use a nonce twice with one key**: that gives away both messages and allows forgery.
/// With random nonces, stop at 2³² messages.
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
#[derive(Clone)]
// This layout lets the keys be built in place. With padding in it, or with the large fields side by side, the
// optimiser builds the value in a temporary and copies it, which leaves keys on the stack.
#[repr(C)]
pub struct Gcm<C> {
    pub(super) cipher: C,
    tag_len: u128,
    pub(super) hash_key: HashKey,
}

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
        check_128_bit_block(&cipher)?;
        let start = |cipher| Ok(Self::unprepared(cipher, 16));
        holding_prepared(&cipher, start, |gcm| gcm.prepare(&cipher))
    }

    #[inline(always)]
    pub(super) fn unprepared(cipher: C, tag_len: usize) -> Self {
        Self { cipher, tag_len: tag_len as u128, hash_key: HashKey::ZERO }
    }

    /// It reads the original, so that it need not wait for the copy.
    #[inline(always)]
    fn prepare(&mut self, original: &C) {
        GcmKey::prepare(original.forward(), &mut self.hash_key);
    }

    /// Shortens tags to 4, 8 or 12 to 15 bytes, which makes forgery easier.
    ///
    /// With 4 or 8, message and associated data together may take at most 1 KiB or 32 MiB. Appendix C
    /// of SP 800-38D also limits how many messages a key may open, which the caller must count.
    ///
    /// # Errors
    /// [`Error::TagLength`] for any other length.
    pub fn with_tag_len(self, tag_len: usize) -> Result<Self, Error> {
        check_tag_choice(tag_len, GcmKey::TAG_LENS)?;
        let start = |cipher| Ok(Self::unprepared(cipher, tag_len));
        holding_prepared(&self.cipher, start, |gcm| gcm.hash_key.copy_from(&self.hash_key))
    }

    /// The length of a tag in bytes.
    #[inline]
    pub fn tag_len(&self) -> usize {
        self.tag_len as usize
    }

    seal_and_open!(12);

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

    #[inline]
    pub(crate) fn key(&self) -> GcmKey<'_> {
        GcmKey::new(self.cipher.forward(), &self.hash_key, self.tag_len())
    }
}

impl<C: Encrypt> Authenticated for Gcm<C> {
    #[inline]
    fn tag_len(&self) -> usize {
        self.tag_len()
    }

    #[inline]
    fn seal_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
    ) -> Result<Tag, Error> {
        self.key().seal_buffers(nonce, associated_data, data)
    }

    #[inline]
    fn open_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
        tag: &[u8],
    ) -> Result<(), Error> {
        self.key().open_buffers(nonce, associated_data, data, tag)
    }
}

/// GCM over keys that live elsewhere.
#[derive(Clone, Copy)]
pub struct GcmKey<'a> {
    pub(super) blocks: Key<'a>,
    tag_len: usize,
}

impl<'a> GcmKey<'a> {
    pub const TAG_LENS: &'static [u8] = &[4, 8, 12, 13, 14, 15, 16];

    /// Itself, as [`Gcm::key`] gives one.
    #[inline]
    pub(super) fn key(self) -> Self {
        self
    }

    /// Derives the hash key, where it will live.
    #[inline]
    pub fn prepare(cipher: Forward, hash_key: &mut HashKey) {
        let _timing = DataIndependentTiming::enable();
        let mut bytes = [0; 16];
        cipher.blocks(&mut bytes);
        hash_key.set::<true>(cipher, &mut bytes);
    }

    #[inline]
    pub fn new(cipher: Forward<'a>, hash_key: &'a HashKey, tag_len: usize) -> Self {
        Self { blocks: Key(Hasher { cipher, key: hash_key }), tag_len }
    }
}

impl Authenticated for GcmKey<'_> {
    #[inline]
    fn tag_len(&self) -> usize {
        self.tag_len
    }

    #[inline]
    fn seal_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
    ) -> Result<Tag, Error> {
        check_nonce(nonce)?;
        check_lengths(associated_data.len() as u64, data.len() as u64, self.tag_len)?;
        let _timing = DataIndependentTiming::enable();
        let key = self.blocks;
        Ok(Tag::new(key.seal(&key.first_counter(nonce), associated_data, data), self.tag_len))
    }

    #[inline]
    fn open_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
        tag: &[u8],
    ) -> Result<(), Error> {
        check_nonce(nonce)?;
        check_lengths(associated_data.len() as u64, data.len() as u64, self.tag_len)?;
        check_tag_len(tag, self.tag_len)?;
        let _timing = DataIndependentTiming::enable();
        self.blocks.open(&self.blocks.first_counter(nonce), associated_data, data, tag)
    }
}

#[inline]
pub(super) fn check_nonce(nonce: &[u8]) -> Result<(), Error> {
    check_iv_len(nonce, 1..=usize::MAX)?;
    check_at_most(nonce.len() as u64, MAX_HASHED_LEN)
}

#[inline]
pub(super) fn check_lengths(associated_data: u64, data: u64, tag: usize) -> Result<(), Error> {
    check_at_most(associated_data, MAX_HASHED_LEN)?;
    if tag > 8 {
        return check_at_most(data, MAX_MESSAGE_LEN);
    }
    check_at_most(associated_data.saturating_add(data), if tag == 8 { 1 << 25 } else { 1 << 10 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_lengths_that_no_test_could_allocate() {
        let longest = (1 << 36) - 32;
        assert_eq!(check_lengths(0, longest, 16), Ok(()));
        assert!(matches!(check_lengths(0, longest + 1, 16), Err(Error::TooLong { .. })));
        assert_eq!(check_lengths(1, (1 << 25) - 1, 8), Ok(()));
        assert!(matches!(check_lengths(1, 1 << 25, 8), Err(Error::TooLong { .. })));
        assert!(matches!(check_lengths(1 << 61, 0, 16), Err(Error::TooLong { .. })));
    }
}
