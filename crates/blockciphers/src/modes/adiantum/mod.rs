//! Adiantum, by Crowley and Biggers (2018), with XChaCha and AES-256.

pub mod chacha;
pub mod nh;
pub mod poly1305;
mod vectors;

pub use vectors::Vectors;

use super::shared::apart;
use crate::arch::{Buffers, DataIndependentTiming, in_place};
use crate::backend::Backend;
use crate::bytes::{array, wipe};
use crate::checks::{check_at_least, check_at_most};
use crate::ciphers::{Rijndael, aes::AesShape};
use crate::engine::{Choice, Direction};
use crate::error::Error;
use crate::key::{Algorithm, Cipher, Decrypt, Encrypt};
use core::fmt;
use poly1305::Poly1305;

type Aes256 = Cipher<Rijndael<AesShape, 32, 14>>;

/// What ChaCha's 32-bit block counter can cover.
const MAX_LEN: u64 = 64 << 32;

/// Android's storage encryption for CPUs without AES instructions. It needs one AES block a sector.
///
/// Needs the feature `adiantum`.
///
/// A change anywhere in a sector changes all of its ciphertext, but tampering is not detected.
/// Sectors are 16 bytes or longer. Linux uses 32-byte tweaks that start with the sector number.
///
/// ```
/// use blockciphers::Adiantum;
///
/// # let key = [1; 32];
/// let adiantum = Adiantum::new(&key);
/// let mut sector = [0; 4096];
/// adiantum.encrypt(&7_u64.to_le_bytes(), &mut sector)?;
/// adiantum.decrypt(&7_u64.to_le_bytes(), &mut sector)?;
/// assert_eq!(sector, [0; 4096]);
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone)]
pub struct Adiantum {
    aes: Aes256,
    keys: AdiantumKeys,
}

/// Every key but AES's. They are wiped on drop.
#[derive(Clone)]
pub struct AdiantumKeys {
    vectors: Vectors,
    /// How many ChaCha has.
    rounds: usize,
    stream: [u8; 32],
    /// The start of that key's stream: room for AES's key, two keys for Poly1305, and NH's.
    derived: [u8; 64 + nh::KEY_LEN],
}

impl Adiantum {
    /// Derives the subkeys, for the fastest constant-time backend.
    #[inline]
    pub fn new(key: &[u8; 32]) -> Self {
        in_place(
            Aes256::fastest(),
            |choice| Self::blank(choice, 12),
            |adiantum| adiantum.set_key(key),
        )
    }

    /// As [`new`](Self::new), with XChaCha20 for XChaCha12. Linux calls it `xchacha20,aes-adiantum`.
    #[inline]
    pub fn with_20_rounds(key: &[u8; 32]) -> Self {
        in_place(
            Aes256::fastest(),
            |choice| Self::blank(choice, 20),
            |adiantum| adiantum.set_key(key),
        )
    }

    /// As [`new`](Self::new), with AES on the given backend. ChaCha12 and NH use that backend's
    /// vectors, the widest there are beside AES instructions, and none beside a portable backend.
    ///
    /// # Errors
    /// [`Error::BackendUnavailable`] if this CPU or this cipher lacks the backend.
    #[inline(always)]
    pub fn with_backend(key: &[u8; 32], backend: Backend) -> Result<Self, Error> {
        in_place(
            Choice::named(backend, <Rijndael<AesShape, 32, 14>>::ENGINES)?,
            |choice| Ok(Self::blank(choice, 12)),
            |result| result.iter_mut().for_each(|adiantum| adiantum.set_key(key)),
        )
    }

    #[inline(always)]
    fn blank(choice: Choice, rounds: usize) -> Self {
        Self { aes: Cipher::blank(choice), keys: AdiantumKeys::blank(choice.backend(), rounds) }
    }

    fn set_key(&mut self, key: &[u8; 32]) {
        self.keys.derive(key, |aes_key| self.aes.set_key(aes_key));
    }

    /// The backend that runs AES.
    pub fn backend(&self) -> Backend {
        self.aes.backend()
    }

    /// Encrypts one sector in place.
    ///
    /// # Errors
    /// [`Error::TooShort`] under 16 bytes, and [`Error::TooLong`] past the mode's limit.
    pub fn encrypt(&self, tweak: &[u8], data: &mut [u8]) -> Result<(), Error> {
        self.keys.apply::<false>(self.aes.forward(), tweak, data.into())
    }

    /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`encrypt`](Self::encrypt), and [`Error::BufferTooSmall`] if `output` is too short.
    #[inline]
    pub fn encrypt_into(&self, tweak: &[u8], input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.keys.apply::<false>(self.aes.forward(), tweak, apart(input, output)?)
    }

    /// Decrypts one sector in place.
    ///
    /// # Errors
    /// [`Error::TooShort`] under 16 bytes, and [`Error::TooLong`] past the mode's limit.
    pub fn decrypt(&self, tweak: &[u8], data: &mut [u8]) -> Result<(), Error> {
        self.keys.apply::<true>(self.aes.inverse(), tweak, data.into())
    }

    /// As [`decrypt`](Self::decrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`decrypt`](Self::decrypt), and [`Error::BufferTooSmall`] if `output` is too short.
    #[inline]
    pub fn decrypt_into(&self, tweak: &[u8], input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.keys.apply::<true>(self.aes.inverse(), tweak, apart(input, output)?)
    }
}

impl AdiantumKeys {
    #[inline(always)]
    pub fn blank(backend: Backend, rounds: usize) -> Self {
        Self {
            vectors: Vectors::of(backend),
            rounds,
            stream: [0; 32],
            derived: [0; 64 + nh::KEY_LEN],
        }
    }

    /// Fills blank keys from a key of 32 bytes, and shows `expand` the key for AES.
    pub fn derive(&mut self, key: &[u8], expand: impl FnOnce(&[u8])) {
        let (_timing, nonce) =
            (DataIndependentTiming::enable(), const { const_array![0; 24, |i| (i == 0) as u8] });
        self.stream.copy_from_slice(key);
        self.vectors.xchacha(self.rounds, &self.stream, &nonce, (&mut self.derived).into());
        expand(&self.derived[..32]);
        wipe(&mut self.derived[..32]);
    }

    pub fn apply<const DECRYPT: bool>(
        &self,
        aes: Direction<DECRYPT>,
        tweak: &[u8],
        data: Buffers,
    ) -> Result<(), Error> {
        self.apply_with(DECRYPT, &|block| aes.blocks(block), tweak, data)
    }

    fn apply_with(
        &self,
        decrypt: bool,
        aes: &dyn Fn(&mut [u8; 16]),
        tweak: &[u8],
        mut data: Buffers,
    ) -> Result<(), Error> {
        let _timing = DataIndependentTiming::enable();
        check_at_least(data.len(), 16)?;
        check_at_most(data.len() as u64, MAX_LEN)?;
        let (mut left, mut right) = (data.take_up_to(data.len() - 16), data);
        let mut header = Poly1305::new(&self.derived[32..]);
        header.absorb(8 * left.len() as u128, 1);
        header.update(tweak);
        let header = header.finish();

        let hash = header.wrapping_add(self.hash(left.source()));
        let before = u128::from_le_bytes(array(right.source())).wrapping_add(hash).to_le_bytes();
        let mut after = before;
        aes(&mut after);
        let mut nonce = [0; 24];
        nonce[..16].copy_from_slice(if decrypt { &before } else { &after });
        nonce[16] = 1;
        self.vectors.xchacha(self.rounds, &self.stream, &nonce, left.reborrow());
        let hash = header.wrapping_add(self.hash(left.destination()));
        right
            .destination()
            .copy_from_slice(&u128::from_le_bytes(after).wrapping_sub(hash).to_le_bytes());
        Ok(())
    }

    fn hash(&self, message: &[u8]) -> u128 {
        let Some(nh_key) = self.derived.last_chunk() else { unreachable!() };
        nh_poly1305(self.vectors, &self.derived[48..], nh_key, message)
    }
}

/// Poly1305 of the NH of each chunk.
pub fn nh_poly1305(
    vectors: Vectors,
    key: &[u8],
    nh_key: &[u8; nh::KEY_LEN],
    message: &[u8],
) -> u128 {
    let mut hash = Poly1305::new(key);
    for chunk in message.chunks(nh::CHUNK_LEN) {
        let sums = vectors.nh(nh_key, chunk);
        each!(2, |i| hash.absorb(u128::from(sums[2 * i + 1]) << 64 | u128::from(sums[2 * i]), 1));
    }
    hash.finish()
}

impl Drop for AdiantumKeys {
    fn drop(&mut self) {
        wipe(&mut self.stream);
        wipe(&mut self.derived);
    }
}

impl zeroize::ZeroizeOnDrop for Adiantum {}

impl fmt::Debug for Adiantum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Adiantum").field("backend", &self.backend()).finish_non_exhaustive()
    }
}
