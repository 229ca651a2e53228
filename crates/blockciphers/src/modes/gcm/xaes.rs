//! XAES-256-GCM, as C2SP specifies it: GCM under a key that is derived from the first half of a longer nonce.

use super::GcmKey;
use crate::arch::{Buffers, DataIndependentTiming, in_place, whole_block};
use crate::backend::Backend;
use crate::bytes::zero_padded;
use crate::checks::check_iv_len;
use crate::ciphers::{Rijndael, aes::AesShape};
use crate::engine::{Choice, Direction, Forward, HashKey};
use crate::error::Error;
use crate::field::double_128;
use crate::key::{Algorithm, Encrypt, EncryptOnly, INTERNAL};
use crate::modes::shared::{Authenticated, Register, Tag, Transfer, apart, layouts};

type Aes256Enc = EncryptOnly<Rijndael<AesShape, 32, 14>>;

/// AES-256-GCM with nonces of 24 bytes, which are safe to draw at random for a key's whole life. Tags have 16 bytes.
///
/// Needs the feature `gcm`.
///
/// A nonce must still never be used twice with one key. Each message derives a key of its own, which costs about as
/// much as a kilobyte of [`Gcm`](super::Gcm).
///
/// ```
/// # #[cfg(all(feature = "alloc", feature = "getrandom"))] {
/// use blockciphers::{Aes256, Xaes256Gcm};
///
/// let cipher = Xaes256Gcm::new(&*Aes256::generate_key()?);
/// let sealed = cipher.seal_combined(b"users.email", b"ada@example.org")?;
/// assert_eq!(cipher.open_combined(b"users.email", &sealed)?, b"ada@example.org");
/// # }
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Debug)]
pub struct Xaes256Gcm {
    cipher: Aes256Enc,
    subkey: Register<[u8; 16]>,
}

impl Xaes256Gcm {
    /// Expands a key for the fastest constant-time backend.
    #[inline]
    pub fn new(key: &[u8; 32]) -> Self {
        in_place(Aes256Enc::fastest(), Self::blank, |xaes| xaes.set_key(key))
    }

    /// As [`new`](Self::new), on the given backend.
    ///
    /// # Errors
    /// [`Error::BackendUnavailable`] if this CPU lacks it.
    #[inline(always)]
    pub fn with_backend(key: &[u8; 32], backend: Backend) -> Result<Self, Error> {
        in_place(
            Choice::named(backend, <Rijndael<AesShape, 32, 14>>::ENGINES)?,
            |choice| Ok(Self::blank(choice)),
            |result| result.iter_mut().for_each(|xaes| xaes.set_key(key)),
        )
    }

    #[inline(always)]
    fn blank(choice: Choice) -> Self {
        Self { cipher: Aes256Enc::blank(choice), subkey: Register([0; 16]) }
    }

    fn set_key(&mut self, key: &[u8; 32]) {
        self.cipher.set_key(key);
        XaesKey::prepare(self.cipher.forward(), &mut self.subkey);
    }

    /// The backend that runs.
    pub fn backend(&self) -> Backend {
        self.cipher.backend()
    }

    seal_and_open!(24, "One key may seal 2⁸⁰ messages, which no program will reach.");

    #[inline(always)]
    fn key(&self) -> XaesKey<'_> {
        XaesKey { cipher: self.cipher.forward(), subkey: &self.subkey }
    }
}

impl Clone for Xaes256Gcm {
    fn clone(&self) -> Self {
        let start = |cipher: &Aes256Enc| Self {
            cipher: cipher.blank_copy(INTERNAL),
            subkey: Register([0; 16]),
        };
        in_place(&self.cipher, start, |copy| {
            copy.cipher.copy_keys(&self.cipher, INTERNAL);
            copy.subkey.0 = self.subkey.0;
        })
    }
}

impl zeroize::ZeroizeOnDrop for Xaes256Gcm {}

authenticated_by_key!(Xaes256Gcm);

/// XAES over keys that live elsewhere.
#[derive(Clone, Copy)]
pub struct XaesKey<'a> {
    pub cipher: Forward<'a>,
    /// CMAC's `K1`.
    pub subkey: &'a Register<[u8; 16]>,
}

impl XaesKey<'_> {
    /// Fills a subkey of zeros.
    pub fn prepare(cipher: Forward, subkey: &mut Register<[u8; 16]>) {
        let _timing = DataIndependentTiming::enable();
        cipher.blocks(&mut subkey.0);
        subkey.0 = double_128(u128::from_be_bytes(subkey.0)).to_be_bytes();
    }

    /// Derives the key for a nonce, and returns the half of the nonce that is left for GCM. The key is two CMACs, each
    /// of one block: a counter in 16 bits, the label `X`, a zero, and the nonce's first half.
    pub fn derive<'n>(
        self,
        nonce: &'n [u8],
        key: &mut Register<[u8; 32]>,
    ) -> Result<&'n [u8], Error> {
        check_iv_len(nonce, 24..=24)?;
        let common = u128::from_le_bytes(self.subkey.0)
            ^ (zero_padded(&nonce[..12]) << 32 | u128::from(b'X') << 16);
        key.0[..16].copy_from_slice(&whole_block(common ^ 1 << 8));
        key.0[16..].copy_from_slice(&whole_block(common ^ 2 << 8));
        self.cipher.blocks(&mut key.0);
        Ok(&nonce[12..])
    }

    /// Lends the GCM for a nonce, prepared for so many bytes of associated data and message.
    #[inline(always)]
    fn with_gcm<T>(
        self,
        nonce: &[u8],
        lengths: [usize; 2],
        work: impl FnOnce(GcmKey, &[u8]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let _timing = DataIndependentTiming::enable();
        let (mut key, mut round_keys, mut hash_key) =
            (Register([0; 32]), Register([0; 15 * 16]), HashKey::ZERO);
        let nonce = self.derive(nonce, &mut key)?;
        self.cipher.choice.expand_key(&key.0, &mut round_keys.0, &mut []);
        let cipher = Direction { choice: self.cipher.choice, keys: &round_keys.0 };
        GcmKey::prepare(
            cipher,
            &mut hash_key,
            lengths[0].div_ceil(16) + lengths[1].div_ceil(16) + 1,
        );
        work(GcmKey::new(cipher, &hash_key, 16), nonce)
    }
}

impl Authenticated for XaesKey<'_> {
    #[inline]
    fn tag_len(&self) -> usize {
        16
    }

    fn seal_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
    ) -> Result<Tag, Error> {
        let lengths = [associated_data.len(), data.len()];
        self.with_gcm(nonce, lengths, |gcm, nonce| gcm.seal_buffers(nonce, associated_data, data))
    }

    fn open_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
        tag: &[u8],
    ) -> Result<(), Error> {
        let lengths = [associated_data.len(), data.len()];
        self.with_gcm(nonce, lengths, |gcm, nonce| {
            gcm.open_buffers(nonce, associated_data, data, tag)
        })
    }
}
