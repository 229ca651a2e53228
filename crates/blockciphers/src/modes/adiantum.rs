//! Adiantum, by Crowley and Biggers (2018), with XChaCha12 and AES-256.

use super::{apart, check_at_least, check_at_most};
use crate::arch::Buffers;
use crate::backend::Backend;
use crate::bytes::{array, wipe};
use crate::ciphers::{Rijndael, aes::AesShape};
use crate::engine::Vectors;
use crate::error::Error;
use crate::kernels::hash::{nh, poly1305::Poly1305};
use crate::key::{Cipher, Encrypt};
use core::fmt;

type Aes256 = Cipher<Rijndael<AesShape, 32, 14>>;

/// What ChaCha's 32-bit block counter can cover.
const MAX_LEN: u64 = 64 << 32;

/// Android's storage encryption for CPUs without AES instructions. It needs one AES block a sector.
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
    vectors: Vectors,
    stream_key: [u8; 32],
    tweak_hash_key: [u8; 16],
    message_hash_key: [u8; 16],
    nh_key: [u8; nh::KEY_LEN],
}

impl Adiantum {
    /// Derives the subkeys, for the fastest constant-time backend.
    pub fn new(key: &[u8; 32]) -> Self {
        let mut subkeys = subkeys(key);
        Self::assemble(key, Aes256::new(&array(&subkeys)), &mut subkeys)
    }

    /// As [`new`](Self::new), with AES on the given backend. ChaCha12 and NH use that backend's
    /// vectors, the widest there are beside AES instructions, and none beside a portable backend.
    #[inline(always)]
    pub fn with_backend(key: &[u8; 32], backend: Backend) -> Result<Self, Error> {
        Aes256::with_backend(&[0; 32], backend)?;
        let mut subkeys = subkeys(key);
        Ok(Self::assemble(key, Aes256::with_backend(&array(&subkeys), backend)?, &mut subkeys))
    }

    fn assemble(key: &[u8; 32], aes: Aes256, subkeys: &mut [u8]) -> Self {
        let adiantum = Self {
            vectors: Vectors::beside(aes.forward()),
            aes,
            stream_key: *key,
            tweak_hash_key: array(&subkeys[32..]),
            message_hash_key: array(&subkeys[48..]),
            nh_key: array(&subkeys[64..]),
        };
        wipe(subkeys);
        adiantum
    }

    /// The backend that runs AES.
    pub fn backend(&self) -> Backend {
        self.aes.backend()
    }

    /// Encrypts one sector in place.
    pub fn encrypt(&self, tweak: &[u8], data: &mut [u8]) -> Result<(), Error> {
        self.apply(false, tweak, data.into())
    }

    /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
    #[inline]
    pub fn encrypt_into(&self, tweak: &[u8], input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.apply(false, tweak, apart(input, output)?)
    }

    /// Decrypts one sector in place.
    pub fn decrypt(&self, tweak: &[u8], data: &mut [u8]) -> Result<(), Error> {
        self.apply(true, tweak, data.into())
    }

    /// As [`decrypt`](Self::decrypt), from `input` to the start of `output`.
    #[inline]
    pub fn decrypt_into(&self, tweak: &[u8], input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.apply(true, tweak, apart(input, output)?)
    }

    pub(crate) fn apply(
        &self,
        decrypt: bool,
        tweak: &[u8],
        mut data: Buffers,
    ) -> Result<(), Error> {
        check_at_least(data.len(), 16)?;
        check_at_most(data.len() as u64, MAX_LEN)?;
        let (mut left, mut right) = (data.take_up_to(data.len() - 16), data);
        let mut header = Poly1305::new(&self.tweak_hash_key);
        header.absorb(8 * left.len() as u128, 1);
        header.update(tweak);
        let header = header.finish();

        let hash = header.wrapping_add(self.hash(left.source()));
        let before = u128::from_le_bytes(array(right.source())).wrapping_add(hash).to_le_bytes();
        let mut after = before;
        (if decrypt { Aes256::decrypt_block } else { Aes256::encrypt_block })(
            &self.aes, &mut after,
        );
        let mut nonce = [0; 24];
        nonce[..16].copy_from_slice(if decrypt { &before } else { &after });
        nonce[16] = 1;
        self.vectors.xchacha12(&self.stream_key, &nonce, left.reborrow());
        let hash = header.wrapping_add(self.hash(left.destination()));
        right
            .destination()
            .copy_from_slice(&u128::from_le_bytes(after).wrapping_sub(hash).to_le_bytes());
        Ok(())
    }

    fn hash(&self, message: &[u8]) -> u128 {
        nh_poly1305(self.vectors, &self.message_hash_key, &self.nh_key, message)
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
        let sums = vectors.nh(nh_key, chunk).map(u128::from);
        hash.absorb(sums[1] << 64 | sums[0], 1);
        hash.absorb(sums[3] << 64 | sums[2], 1);
    }
    hash.finish()
}

fn subkeys(key: &[u8; 32]) -> [u8; 64 + nh::KEY_LEN] {
    let (mut subkeys, nonce) = ([0; 64 + nh::KEY_LEN], array![24, |i| u8::from(i == 0)]);
    Vectors::fastest().xchacha12(key, &nonce, (&mut subkeys).into());
    subkeys
}

impl Drop for Adiantum {
    fn drop(&mut self) {
        wipe(&mut self.stream_key);
        wipe(&mut self.tweak_hash_key);
        wipe(&mut self.message_hash_key);
        wipe(&mut self.nh_key);
    }
}

impl fmt::Debug for Adiantum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Adiantum").field("backend", &self.backend()).finish_non_exhaustive()
    }
}
