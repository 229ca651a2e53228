//! Adiantum, by Crowley and Biggers (2018), with XChaCha12 and AES-256.

use super::{check_at_least, check_at_most};
use crate::arch::{Runs, Shuffles, Unit};
use crate::bytes::{array, wipe};
use crate::kernels::chacha::{ChaCha12, extended_state};
use crate::kernels::hash::nh::{self, Nh};
use crate::kernels::hash::poly1305::Poly1305;
use crate::{Aes256, Backend, Encrypt, Error};
use core::fmt;
use zeroize::Zeroize;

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
    vectors: Option<Shuffles>,
    stream_key: [u8; 32],
    tweak_hash_key: [u8; 16],
    message_hash_key: [u8; 16],
    nh_key: [u8; nh::KEY_LEN],
}

impl Adiantum {
    /// Derives the subkeys, for the fastest constant-time backend.
    pub fn new(key: &[u8; 32]) -> Self {
        let mut subkeys = subkeys(key, Shuffles::fastest());
        Self::assemble(key, Aes256::new(&array(&subkeys)), &mut subkeys)
    }

    /// As [`new`](Self::new), with AES on the given backend. ChaCha12 and NH use that backend's
    /// vectors, the widest there are beside AES instructions, and none beside a portable backend.
    #[inline(always)]
    pub fn with_backend(key: &[u8; 32], backend: Backend) -> Result<Self, Error> {
        Aes256::with_backend(&[0; 32], backend)?;
        let mut subkeys = subkeys(key, Shuffles::fastest());
        Ok(Self::assemble(key, Aes256::with_backend(&array(&subkeys), backend)?, &mut subkeys))
    }

    fn assemble(key: &[u8; 32], aes: Aes256, subkeys: &mut [u8]) -> Self {
        let adiantum = Self {
            vectors: aes.forward().unit().and_then(Unit::shuffles),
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
        self.apply(tweak, data, |middle| {
            self.aes.encrypt_block(middle);
            *middle
        })
    }

    /// Decrypts one sector in place.
    pub fn decrypt(&self, tweak: &[u8], data: &mut [u8]) -> Result<(), Error> {
        self.apply(tweak, data, |middle| {
            let encrypted = *middle;
            self.aes.decrypt_block(middle);
            encrypted
        })
    }

    /// `cipher` transforms the middle block in place, and returns its encrypted side.
    fn apply(
        &self,
        tweak: &[u8],
        data: &mut [u8],
        cipher: impl Fn(&mut [u8; 16]) -> [u8; 16],
    ) -> Result<(), Error> {
        check_at_least(data.len(), 16)?;
        check_at_most(data.len(), MAX_LEN)?;
        let (left, right) = data.split_at_mut(data.len() - 16);
        let mut header = Poly1305::new(&self.tweak_hash_key);
        header.absorb(8 * left.len() as u128, 1);
        header.update(tweak);
        let header = header.finish();

        let hash = header.wrapping_add(self.hash(left));
        let mut middle = u128::from_le_bytes(array(right)).wrapping_add(hash).to_le_bytes();
        let mut nonce = [0; 24];
        nonce[..16].copy_from_slice(&cipher(&mut middle));
        nonce[16] = 1;
        xchacha12(self.vectors, &self.stream_key, &nonce, left);
        let hash = header.wrapping_add(self.hash(left));
        right.copy_from_slice(&u128::from_le_bytes(middle).wrapping_sub(hash).to_le_bytes());
        Ok(())
    }

    fn hash(&self, message: &[u8]) -> u128 {
        nh_poly1305(self.vectors, &self.message_hash_key, &self.nh_key, message)
    }
}

/// Poly1305 of the NH of each chunk.
pub fn nh_poly1305(
    vectors: Option<Shuffles>,
    key: &[u8],
    nh_key: &[u8; nh::KEY_LEN],
    message: &[u8],
) -> u128 {
    let mut hash = Poly1305::new(key);
    for chunk in message.chunks(nh::CHUNK_LEN) {
        let sums = nh(vectors, nh_key, chunk).map(u128::from);
        hash.absorb(sums[1] << 64 | sums[0], 1);
        hash.absorb(sums[3] << 64 | sums[2], 1);
    }
    hash.finish()
}

fn subkeys(key: &[u8; 32], vectors: Option<Shuffles>) -> [u8; 64 + nh::KEY_LEN] {
    let mut subkeys = [0; 64 + nh::KEY_LEN];
    xchacha12(vectors, key, &const { const_array![0; 24, |i| (i == 0) as u8] }, &mut subkeys);
    subkeys
}

/// XORs `data` with the stream.
pub fn xchacha12(vectors: Option<Shuffles>, key: &[u8; 32], nonce: &[u8; 24], data: &mut [u8]) {
    let mut state = extended_state(key, nonce);
    match vectors {
        Some(vectors) => vectors.run(ChaCha12(&state), &[], data),
        None => ChaCha12(&state).run_portable(data),
    }
    state.zeroize();
}

/// NH of at most one chunk, padded with zeros to whole units.
pub fn nh(vectors: Option<Shuffles>, key: &[u8; nh::KEY_LEN], chunk: &[u8]) -> [u64; 4] {
    let mut sums = [0; 4];
    let mut add = |offset, units: &[u8]| {
        let kernel = Nh { key, offset, sums: &mut sums };
        match vectors {
            Some(vectors) => vectors.run(kernel, units, &mut []),
            None => kernel.run_portable(units),
        }
    };
    let (units, tail) = chunk.split_at(chunk.len() - chunk.len() % 16);
    add(0, units);
    if !tail.is_empty() {
        add(units.len(), &crate::bytes::zero_padded(tail));
    }
    sums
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
