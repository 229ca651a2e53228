//! GCM for a message that arrives in pieces.

use super::{Gcm, GcmKey, Pieces};
use crate::error::Error;
use crate::key::Encrypt;
use crate::modes::shared::{Holder, Tag, apart, holding_prepared};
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

/// The calls of both sealers.
macro_rules! sealing {
    (|$sealer:ident| $key:expr) => {
        /// Adds to the associated data, all of which comes before the message.
        ///
        /// # Errors
        /// [`Error::Unsupported`] once the message has begun. [`Error::TooLong`] past the mode's limit.
        pub fn associate(&mut self, associated_data: &[u8]) -> Result<(), Error> {
            let $sealer = self;
            $sealer.pieces.associate($key, associated_data)
        }

        /// Encrypts the next piece in place.
        ///
        /// # Errors
        /// [`Error::TooLong`] past the mode's limit.
        #[inline]
        pub fn encrypt(&mut self, piece: &mut [u8]) -> Result<(), Error> {
            let $sealer = self;
            $sealer.pieces.apply::<false>($key, piece.into())
        }

        /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
        ///
        /// # Errors
        /// Those of [`encrypt`](Self::encrypt), and [`Error::BufferTooSmall`] if `output` is too short.
        #[inline]
        pub fn encrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
            let $sealer = self;
            $sealer.pieces.apply::<false>($key, apart(input, output)?)
        }

        /// Ends the message.
        pub fn finish(self) -> Tag {
            let $sealer = &self;
            $sealer.pieces.tag($key)
        }
    };
}

impl GcmSealer<'_> {
    sealing!(|sealer| sealer.key);
}

impl<C: Encrypt> OwnedGcmSealer<C> {
    sealing!(|sealer| sealer.gcm.key());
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

impl<C: Encrypt + zeroize::ZeroizeOnDrop> zeroize::ZeroizeOnDrop for OwnedGcmSealer<C> {}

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
