//! GCM for a message that arrives in pieces.

use super::authenticated::{check_tag_len, verify};
use super::gcm::{GcmKey, check_lengths, check_nonce};
use super::gcm_blocks::{Key, bit_lengths};
use super::holding::{Holder, holding_prepared};
use super::{Authenticated, Gcm, Register, Tag, apart, split_stream};
use crate::arch::{Buffers, DataIndependentTiming};
use crate::bytes::xor;
use crate::error::Error;
use crate::key::Encrypt;
use crate::mode::Mode;
use core::fmt;

/// Encrypts one message in pieces of any length. [`Gcm::sealer`] makes it.
///
/// ```
/// use blockciphers::{Aes128Enc, Gcm};
///
/// # let (key, nonce) = ([1; 16], [2; 12]);
/// let (gcm, mut data) = (Gcm::new(Aes128Enc::new(&key)), *b"in two pieces");
/// let mut sealer = gcm.sealer(&nonce)?;
/// sealer.associate(b"header")?;
/// sealer.encrypt(&mut data[..6])?;
/// sealer.encrypt(&mut data[6..])?;
/// let tag = sealer.finish();
/// gcm.open(&nonce, b"header", &mut data, &tag)?;
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[must_use = "the ciphertext cannot be opened without the tag from `finish`"]
pub struct GcmSealer<'a> {
    key: GcmKey<'a>,
    pieces: Pieces,
}

/// A [`GcmSealer`] that owns its key, so that a struct can keep it. [`Gcm::into_sealer`] makes it.
#[must_use = "the ciphertext cannot be opened without the tag from `finish`"]
pub struct OwnedGcmSealer<C> {
    gcm: Gcm<C>,
    pieces: Pieces,
}

/// Decrypts one message in pieces of any length, **before its tag is checked**.
///
/// Until [`verify`](Self::verify) succeeds, the plaintext may be an attacker's. Keep it where nothing
/// acts on it, such as a temporary file. If the message fits in memory, use [`Gcm::open`].
///
/// ```
/// use blockciphers::{Aes128Enc, Gcm};
///
/// # let (key, nonce) = ([1; 16], [2; 12]);
/// let (gcm, mut data) = (Gcm::new(Aes128Enc::new(&key)), *b"in two pieces");
/// let tag = gcm.seal(&nonce, b"", &mut data)?;
/// gcm.open_in_pieces(&nonce, |opener| {
///     opener.decrypt_unverified(&mut data[..6])?;
///     opener.decrypt_unverified(&mut data[6..])?;
///     Ok::<_, blockciphers::Error>(tag)
/// })?;
/// assert_eq!(&data, b"in two pieces");
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[must_use = "nothing is authentic until `verify` succeeds"]
pub struct UnverifiedGcmOpener<'a> {
    key: GcmKey<'a>,
    pieces: Pieces,
}

impl<C: Encrypt> Gcm<C> {
    /// Starts to encrypt a message in pieces.
    ///
    /// # Errors
    /// None today: GCM allows every nonce of 12 bytes.
    pub fn sealer(&self, nonce: &[u8; 12]) -> Result<GcmSealer<'_>, Error> {
        self.sealer_with_any_nonce(nonce)
    }

    /// As [`sealer`](Self::sealer), for a format whose nonces have another length, from 1 byte up.
    ///
    /// # Errors
    /// [`Error::IvLength`] for an empty nonce.
    pub fn sealer_with_any_nonce(&self, nonce: &[u8]) -> Result<GcmSealer<'_>, Error> {
        Ok(GcmSealer { key: self.key(), pieces: Pieces::new(self.key(), nonce)? })
    }

    /// As [`sealer`](Self::sealer), for a sealer that takes the key along.
    ///
    /// # Errors
    /// None today: GCM allows every nonce of 12 bytes.
    pub fn into_sealer(self, nonce: &[u8; 12]) -> Result<OwnedGcmSealer<C>, Error> {
        let pieces = Pieces::new(self.key(), nonce)?;
        let start =
            |cipher| Ok(OwnedGcmSealer { gcm: Self::unprepared(cipher, self.tag_len()), pieces });
        holding_prepared(&self.cipher, start, |gcm| gcm.hash_key.copy_from(&self.hash_key))
    }

    /// Decrypts a message in pieces. `decrypt` hands them to the opener and returns the tag, which is
    /// then checked, so that the check cannot be forgotten.
    ///
    /// # Errors
    /// The callbacks' own, and those of [`open`](Self::open).
    pub fn open_in_pieces<T: AsRef<[u8]>, E: From<Error>>(
        &self,
        nonce: &[u8; 12],
        decrypt: impl FnOnce(&mut UnverifiedGcmOpener) -> Result<T, E>,
    ) -> Result<(), E> {
        let mut opener = self.unverified_opener(nonce)?;
        let tag = decrypt(&mut opener)?;
        Ok(opener.verify(tag.as_ref())?)
    }

    /// As [`open_in_pieces`](Self::open_in_pieces), for callers that cannot wait inside a closure. They
    /// must end with [`verify`](UnverifiedGcmOpener::verify).
    ///
    /// # Errors
    /// None today: GCM allows every nonce of 12 bytes.
    pub fn unverified_opener(&self, nonce: &[u8; 12]) -> Result<UnverifiedGcmOpener<'_>, Error> {
        self.unverified_opener_with_any_nonce(nonce)
    }

    /// As [`unverified_opener`](Self::unverified_opener), for nonces of another length.
    ///
    /// # Errors
    /// [`Error::IvLength`] for an empty nonce.
    pub fn unverified_opener_with_any_nonce(
        &self,
        nonce: &[u8],
    ) -> Result<UnverifiedGcmOpener<'_>, Error> {
        let GcmSealer { key, pieces } = self.sealer_with_any_nonce(nonce)?;
        Ok(UnverifiedGcmOpener { key, pieces })
    }
}

/// The calls of both sealers. `$holder` is the field that has the key.
macro_rules! sealing {
    ($holder:ident) => {
        /// Adds to the associated data, all of which comes before the message.
        ///
        /// # Errors
        /// [`Error::Unsupported`] once the message has begun. [`Error::TooLong`] past the mode's limit.
        pub fn associate(&mut self, associated_data: &[u8]) -> Result<(), Error> {
            let key = self.$holder.key();
            self.pieces.associate(key, associated_data)
        }

        /// Encrypts the next piece in place.
        ///
        /// # Errors
        /// [`Error::TooLong`] past the mode's limit.
        #[inline]
        pub fn encrypt(&mut self, piece: &mut [u8]) -> Result<(), Error> {
            let key = self.$holder.key();
            self.pieces.apply::<false>(key, piece.into())
        }

        /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
        ///
        /// # Errors
        /// Those of [`encrypt`](Self::encrypt), and [`Error::BufferTooSmall`] if `output` is too short.
        #[inline]
        pub fn encrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
            let key = self.$holder.key();
            self.pieces.apply::<false>(key, apart(input, output)?)
        }

        /// Ends the message.
        pub fn finish(self) -> Tag {
            let key = self.$holder.key();
            self.pieces.tag(key)
        }
    };
}

impl GcmSealer<'_> {
    sealing!(key);
}

impl<C: Encrypt> OwnedGcmSealer<C> {
    sealing!(gcm);
}

impl<C: Encrypt> Holder<C> for OwnedGcmSealer<C> {
    type Mode = Gcm<C>;

    #[inline(always)]
    fn mode(&mut self) -> Option<&mut Gcm<C>> {
        Some(&mut self.gcm)
    }

    #[inline(always)]
    fn cipher(gcm: &mut Gcm<C>) -> &mut C {
        &mut gcm.cipher
    }
}

impl<C> fmt::Debug for OwnedGcmSealer<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OwnedGcmSealer").finish_non_exhaustive()
    }
}

impl UnverifiedGcmOpener<'_> {
    /// Adds to the associated data, all of which comes before the message.
    ///
    /// # Errors
    /// [`Error::Unsupported`] once the message has begun. [`Error::TooLong`] past the mode's limit.
    pub fn associate(&mut self, associated_data: &[u8]) -> Result<(), Error> {
        self.pieces.associate(self.key, associated_data)
    }

    /// Decrypts the next piece in place.
    ///
    /// # Errors
    /// [`Error::TooLong`] past the mode's limit.
    #[inline]
    pub fn decrypt_unverified(&mut self, piece: &mut [u8]) -> Result<(), Error> {
        self.pieces.apply::<true>(self.key, piece.into())
    }

    /// As [`decrypt_unverified`](Self::decrypt_unverified), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`decrypt_unverified`](Self::decrypt_unverified), and [`Error::BufferTooSmall`] if `output` is
    /// too short.
    #[inline]
    pub fn decrypt_unverified_into(
        &mut self,
        input: &[u8],
        output: &mut [u8],
    ) -> Result<(), Error> {
        self.pieces.apply::<true>(self.key, apart(input, output)?)
    }

    /// Ends the message. After an error, discard all of its plaintext.
    ///
    /// # Errors
    /// [`Error::Authentication`] if the tag does not match, and [`Error::TagLength`] if it is not as long as
    /// agreed.
    pub fn verify(self, tag: &[u8]) -> Result<(), Error> {
        self.pieces.verify(self.key, tag)
    }
}

impl fmt::Debug for GcmSealer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GcmSealer").finish_non_exhaustive()
    }
}

impl fmt::Debug for UnverifiedGcmOpener<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UnverifiedGcmOpener").finish_non_exhaustive()
    }
}

/// How far a message has got.
#[derive(Clone)]
pub struct Pieces {
    counter: Register<[u8; 16]>,
    tag_mask: Register<[u8; 16]>,
    hash: Register<[u8; 16]>,
    /// The start of a block that is not yet hashed. In the message, its keystream follows.
    partial: Register<[u8; 16]>,
    associated_len: u64,
    message_len: u64,
    tag_len: usize,
}

impl Pieces {
    pub fn new(key: GcmKey, nonce: &[u8]) -> Result<Self, Error> {
        check_nonce(nonce)?;
        let _timing = DataIndependentTiming::enable();
        let (tag_len, key) = (key.tag_len(), key.blocks);
        let mut counter = Register(key.first_counter(nonce));
        let [mut tag_mask, hash, partial] = [[0; 16]; 3].map(Register);
        key.count(&mut counter.0, (&mut tag_mask.0).into());
        Ok(Self { counter, tag_mask, hash, partial, associated_len: 0, message_len: 0, tag_len })
    }

    pub fn associate(&mut self, key: GcmKey, bytes: &[u8]) -> Result<(), Error> {
        let (_timing, key) = (DataIndependentTiming::enable(), key.blocks);
        if self.message_len > 0 {
            let what = "associated data once the message has begun";
            return Err(Error::Unsupported { mode: Mode::Gcm, what });
        }
        let (used, total) =
            (self.partial_len(), self.associated_len.saturating_add(bytes.len() as u64));
        check_lengths(total, 0, self.tag_len)?;
        self.associated_len = total;
        let (head, rest) = bytes.split_at(((16 - used) % 16).min(bytes.len()));
        self.partial.0[used..][..head.len()].copy_from_slice(head);
        if used + head.len() == 16 {
            key.0.absorb(&mut self.hash.0, &self.partial.0);
        }
        let (blocks, tail) = rest.as_chunks::<16>();
        key.0.absorb(&mut self.hash.0, blocks.as_flattened());
        self.partial.0[..tail.len()].copy_from_slice(tail);
        Ok(())
    }

    /// Whether so many more bytes of message stay within GCM's limits.
    pub fn check_more(&self, len: usize) -> Result<(), Error> {
        check_lengths(
            self.associated_len,
            self.message_len.saturating_add(len as u64),
            self.tag_len,
        )
    }

    pub fn apply<const OPEN: bool>(&mut self, key: GcmKey, data: Buffers) -> Result<(), Error> {
        let (_timing, key) = (DataIndependentTiming::enable(), key.blocks);
        self.check_more(data.len())?;
        if self.message_len == 0 && !data.is_empty() {
            let unhashed = &self.partial.0[..self.partial_len()];
            key.0.absorb_padded(&mut self.hash.0, unhashed);
        }
        let used = (self.message_len % 16) as usize;
        self.message_len += data.len() as u64;
        let [head, blocks, tail] = split_stream(data, (16 - used) % 16, 16);
        let completes_block = used + head.len() == 16;
        super::cfb::exchange::<OPEN>(head, &mut self.partial.0[used..]);
        if completes_block {
            key.0.absorb(&mut self.hash.0, &self.partial.0);
        }
        key.blocks::<OPEN>(&mut self.counter.0, &mut self.hash.0, blocks);
        if !tail.is_empty() {
            self.partial.0 = [0; 16];
            key.count(&mut self.counter.0, (&mut self.partial.0).into());
            super::cfb::exchange::<OPEN>(tail, &mut self.partial.0);
        }
        Ok(())
    }

    fn partial_len(&self) -> usize {
        (if self.message_len > 0 { self.message_len } else { self.associated_len } % 16) as usize
    }

    fn full_tag(&self, key: Key) -> [u8; 16] {
        let mut hash = self.hash.0;
        key.0.absorb_padded(&mut hash, &self.partial.0[..self.partial_len()]);
        key.0.absorb(&mut hash, &bit_lengths(self.associated_len, self.message_len));
        xor(&mut hash, &self.tag_mask.0);
        hash
    }

    pub fn tag(&self, key: GcmKey) -> Tag {
        let _timing = DataIndependentTiming::enable();
        Tag::new(self.full_tag(key.blocks), self.tag_len)
    }

    pub fn verify(&self, key: GcmKey, tag: &[u8]) -> Result<(), Error> {
        check_tag_len(tag, self.tag_len)?;
        let _timing = DataIndependentTiming::enable();
        verify(self.full_tag(key.blocks), tag)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ciphers::{Rijndael, aes::AesShape};
    use crate::key::EncryptOnly;

    #[test]
    fn stops_at_the_longest_message_and_loses_nothing() {
        let gcm = Gcm::new(EncryptOnly::<Rijndael<AesShape, 16, 10>>::new(&[1; 16]));
        let (mut sealer, mut data) = (gcm.sealer(&[2; 12]).unwrap(), [7; 17]);
        sealer.pieces.message_len = (1 << 36) - 48;
        assert!(matches!(sealer.encrypt(&mut data), Err(Error::TooLong { .. })));
        assert_eq!(data, [7; 17]);
        assert_eq!(sealer.encrypt(&mut data[..16]), Ok(()));
        assert!(matches!(sealer.encrypt(&mut data[16..]), Err(Error::TooLong { .. })));
    }
}
