//! Galois/counter mode.

use super::{check_128_bit_block, check_at_most, ctr};
use crate::arch::{Runs, declassify, in_place, whole_block};
use crate::bytes::{wipe, xor, zero_padded};
use crate::engine::Forward;
use crate::kernels::fused::{self, GCM_BATCH_LEN};
use crate::kernels::hash::{Powers, clmul, ghash};
use crate::{Encrypt, Error};
use core::ops::Deref;
use subtle::ConstantTimeEq;

/// The limits of SP 800-38D, in bytes.
const MAX_MESSAGE_LEN: u64 = (1 << 36) - 32;
const MAX_HASHED_LEN: u64 = (1 << 61) - 1;

/// Authenticated encryption with GCM, as in SP 800-38D.
///
/// **Never use a nonce twice with one key**: that gives away both messages and allows forgery.
/// Twelve bytes is the usual and fastest length. With random nonces, stop at 2³² messages.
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
/// A cipher with another block size does not compile:
///
/// ```compile_fail,E0271
/// blockciphers::Gcm::new(blockciphers::Rijndael256K256::new(&[0; 32]));
/// ```
#[derive(Clone)]
// With padding, or the large fields side by side, the optimiser would build it in a temporary.
#[repr(C)]
pub struct Gcm<C> {
    pub(super) cipher: C,
    tag_len: u128,
    powers: Powers,
}

/// What [`Gcm::seal`] returns, as a slice of bytes. Only [`Gcm::open`] should compare it.
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    bytes: [u8; 16],
    len: usize,
}

impl<C: Encrypt> Gcm<C> {
    /// Takes a cipher with 128-bit blocks, or a reference to one. Tags are 16 bytes long.
    #[inline]
    pub fn new(cipher: C) -> Self
    where
        C: Encrypt<Block = [u8; 16]>,
    {
        Self::with_hash_key(cipher)
    }

    /// As [`new`](Self::new), for a cipher whose block length is checked at run time.
    pub fn try_new(cipher: C) -> Result<Self, Error> {
        check_128_bit_block(&cipher).map(|()| Self::with_hash_key(cipher))
    }

    #[inline]
    fn with_hash_key(cipher: C) -> Self {
        let mut hash_key = [0; 16];
        cipher.forward().blocks(&mut hash_key);
        let hardware = cipher.forward().hardware();
        in_place(
            cipher,
            |cipher| Self { cipher, tag_len: 16, powers: Powers::ZERO },
            |gcm| gcm.powers.fill(hardware, &mut hash_key),
        )
    }

    /// Shortens tags to 4, 8 or 12 to 15 bytes, which makes forgery easier.
    ///
    /// With 4 or 8, message and associated data together may take at most 1 KiB or 32 MiB. Appendix C
    /// of SP 800-38D also limits how many messages a key may open, which the caller must count.
    pub fn with_tag_len(mut self, tag_len: usize) -> Result<Self, Error> {
        if !matches!(tag_len, 4 | 8 | 12..=16) {
            return Err(Error::UnsupportedTagLength { actual: tag_len });
        }
        self.tag_len = tag_len as u128;
        Ok(self)
    }

    /// The length of a tag in bytes.
    #[inline]
    pub fn tag_len(&self) -> usize {
        self.tag_len as usize
    }

    /// Encrypts `data` in place, and returns a tag for it and the associated data.
    #[inline]
    pub fn seal(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: &mut [u8],
    ) -> Result<Tag, Error> {
        check_lengths(nonce.len(), associated_data.len(), data.len(), self.tag_len())?;
        Ok(Tag { bytes: self.key().seal(nonce, associated_data, data), len: self.tag_len() })
    }

    /// Decrypts `data` in place if the tag is right. If not, `data` is left as ciphertext.
    #[inline]
    pub fn open(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        check_lengths(nonce.len(), associated_data.len(), data.len(), self.tag_len())?;
        if tag.len() != self.tag_len() {
            return Err(Error::TagLength { expected: self.tag_len(), actual: tag.len() });
        }
        self.key().open(nonce, associated_data, data, tag)
    }

    #[inline]
    fn key(&self) -> Key<'_> {
        Key { cipher: self.cipher.forward(), powers: &self.powers }
    }
}

#[inline]
fn check_lengths(
    nonce: usize,
    associated_data: usize,
    data: usize,
    tag: usize,
) -> Result<(), Error> {
    if nonce == 0 {
        return Err(Error::EmptyNonce);
    }
    check_at_most(nonce.max(associated_data), MAX_HASHED_LEN)?;
    match tag {
        4 => check_at_most(associated_data.saturating_add(data), 1 << 10),
        8 => check_at_most(associated_data.saturating_add(data), 1 << 25),
        _ => check_at_most(data, MAX_MESSAGE_LEN),
    }
}

#[derive(Clone, Copy)]
struct Key<'a> {
    cipher: Forward<'a>,
    powers: &'a Powers,
}

impl Key<'_> {
    #[inline(never)]
    fn seal(&self, nonce: &[u8], associated_data: &[u8], data: &mut [u8]) -> [u8; 16] {
        self.apply::<false>(nonce, associated_data, data)
    }

    #[inline(never)]
    fn open(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        let mut expected = self.apply::<true>(nonce, associated_data, data);
        xor(&mut expected, tag);
        let difference = u128::from_le_bytes(expected) << (128 - 8 * tag.len());
        if declassify(difference.ct_eq(&0).unwrap_u8()) == 1 {
            return Ok(());
        }
        // Sealing again gives the caller the ciphertext back. Its tag would be a forgery.
        wipe(&mut expected);
        wipe(&mut self.seal(nonce, associated_data, data));
        Err(Error::Authentication)
    }

    /// Encrypts or decrypts, and returns the full tag.
    #[inline(always)]
    fn apply<const OPEN: bool>(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: &mut [u8],
    ) -> [u8; 16] {
        let lengths = bit_lengths(associated_data.len(), data.len());
        let (mut counter, mut tag_mask) = (self.first_counter(nonce), [0; 16]);
        self.count(&mut counter, &mut tag_mask);
        let mut hash = [0; 16];
        self.absorb_padded(&mut hash, associated_data);

        let (whole, tail) = data.split_at_mut(data.len() - data.len() % 16);
        let (encrypted, hashed) = self.bulk::<OPEN>(&mut counter, &mut hash, whole);
        if OPEN {
            self.absorb(&mut hash, &whole[hashed..]);
            self.absorb_last(&mut hash, tail, lengths);
        }
        self.count(&mut counter, &mut whole[encrypted..]);
        if !tail.is_empty() {
            let mut keystream = [0; 16];
            self.count(&mut counter, &mut keystream);
            xor(tail, &keystream);
        }
        if !OPEN {
            self.absorb(&mut hash, &whole[hashed..]);
            self.absorb_last(&mut hash, tail, lengths);
        }
        xor(&mut hash, &tag_mask);
        hash
    }

    /// Runs the fused kernel, if there is one. Returns how much is encrypted and how much hashed.
    #[inline(always)]
    fn bulk<const OPEN: bool>(
        &self,
        counter: &mut [u8; 16],
        hash: &mut [u8; 16],
        data: &mut [u8],
    ) -> (usize, usize) {
        let (powers, keys) = (self.powers, self.cipher.keys);
        let len = data.len() - data.len() % GCM_BATCH_LEN;
        match self.cipher.fused() {
            Some(hardware) if OPEN && len > 0 => {
                hardware.run(fused::Gcm::<true> { powers, counter, hash }, keys, &mut data[..len]);
                (len, len)
            }
            Some(hardware) if len > GCM_BATCH_LEN => {
                self.count(counter, &mut data[..GCM_BATCH_LEN]);
                hardware.run(fused::Gcm::<false> { powers, counter, hash }, keys, &mut data[..len]);
                (len, len - GCM_BATCH_LEN)
            }
            _ => (0, 0),
        }
    }

    #[inline(always)]
    fn first_counter(&self, nonce: &[u8]) -> [u8; 16] {
        let mut counter = [0; 16];
        if nonce.len() == 12 {
            counter = whole_block(u128::from_le_bytes(zero_padded(nonce)) | 1 << 120);
        } else {
            self.absorb_padded(&mut counter, nonce);
            self.absorb(&mut counter, &bit_lengths(0, nonce.len()));
        }
        counter
    }

    #[inline(always)]
    fn count(&self, counter: &mut [u8; 16], blocks: &mut [u8]) {
        if !blocks.is_empty() {
            ctr::apply_32_bit(&self.cipher, counter, blocks);
        }
    }

    #[inline(always)]
    fn absorb(&self, hash: &mut [u8; 16], blocks: &[u8]) {
        match self.cipher.hardware() {
            _ if blocks.is_empty() => {}
            Some(hardware) => {
                hardware.run(clmul::Ghash { powers: self.powers, hash }, blocks, &mut [])
            }
            None => ghash::absorb(self.powers, hash, blocks),
        }
    }

    #[inline(always)]
    fn absorb_padded(&self, hash: &mut [u8; 16], bytes: &[u8]) {
        let (blocks, tail) = bytes.as_chunks::<16>();
        self.absorb(hash, blocks.as_flattened());
        if !tail.is_empty() {
            self.absorb(hash, &zero_padded(tail));
        }
    }

    #[inline(always)]
    fn absorb_last(&self, hash: &mut [u8; 16], tail: &[u8], lengths: [u8; 16]) {
        if tail.is_empty() {
            self.absorb(hash, &lengths);
        } else {
            self.absorb(hash, [zero_padded(tail), lengths].as_flattened());
        }
    }
}

#[inline(always)]
fn bit_lengths(first: usize, second: usize) -> [u8; 16] {
    whole_block(((first as u128) << 67 | (second as u128) << 3).swap_bytes())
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

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    #[test]
    fn refuses_lengths_that_no_test_could_allocate() {
        let longest = (1 << 36) - 32;
        assert_eq!(check_lengths(12, 0, longest, 16), Ok(()));
        assert!(matches!(check_lengths(12, 0, longest + 1, 16), Err(Error::TooLong { .. })));
        assert_eq!(check_lengths(12, 1, (1 << 25) - 1, 8), Ok(()));
        assert!(matches!(check_lengths(12, 1, 1 << 25, 8), Err(Error::TooLong { .. })));
        assert!(matches!(check_lengths(12, 1 << 61, 0, 16), Err(Error::TooLong { .. })));
    }
}
