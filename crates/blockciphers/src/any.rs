//! A cipher chosen at run time.

use crate::bytes::{MAX_BLOCK_LEN, Sealed, wipe};
use crate::engine::{Choice, Direction, Forward, Inverse};
use crate::key::check_key_len;
use crate::{Backend, CipherInfo, Decrypt, Encrypt, Error};
use core::fmt;

/// Room for one direction of the catalogue's largest key, `aes512-k1024`.
pub const MAX_ROUND_KEYS_LEN: usize = 19 * 64;

/// Any cipher, with its round keys, which are wiped on drop. It is as fast as a typed
/// [`Cipher`](crate::Cipher) but takes 2.5 KB, and links every backend.
///
/// ```
/// use blockciphers::{AnyCipher, Backend, CipherInfo, Ctr};
///
/// let info = CipherInfo::from_name("AES-192").unwrap();
/// let cipher = AnyCipher::new(info, &[1; 24], Backend::Auto)?;
/// Ctr::try_new(&cipher, &[2; 16])?.apply_keystream(&mut [0; 100]);
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone)]
#[repr(C, align(16))]
pub struct AnyCipher {
    keys: [[u8; MAX_ROUND_KEYS_LEN]; 2],
    choice: Choice,
    info: &'static CipherInfo,
}

impl AnyCipher {
    /// Expands a key, if it has the right length and the backend is available.
    pub fn new(info: &'static CipherInfo, key: &[u8], backend: Backend) -> Result<Self, Error> {
        check_key_len(key, info.key_len())?;
        let choice = Choice::named(backend, info.engine)?;
        let mut cipher = Self { keys: [[0; MAX_ROUND_KEYS_LEN]; 2], choice, info };
        let ([encrypt, decrypt], len) = (&mut cipher.keys, info.round_keys_len());
        choice.expand_key(key, &mut encrypt[..len], &mut decrypt[..len]);
        Ok(cipher)
    }

    /// Which cipher this is.
    pub fn info(&self) -> &'static CipherInfo {
        self.info
    }

    /// The backend that runs. Never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.choice.backend()
    }
}

impl Sealed for AnyCipher {}

impl Encrypt for AnyCipher {
    type Block = [u8];
    type Buffer = [u8; MAX_BLOCK_LEN];

    #[inline]
    fn block_len(&self) -> usize {
        self.info.block_len()
    }

    #[inline]
    fn forward(&self) -> Forward<'_> {
        Direction { choice: &self.choice, keys: &self.keys[0][..self.info.round_keys_len()] }
    }
}

impl Decrypt for AnyCipher {
    #[inline]
    fn inverse(&self) -> Inverse<'_> {
        Direction { choice: &self.choice, keys: &self.keys[1][..self.info.round_keys_len()] }
    }
}

impl Drop for AnyCipher {
    fn drop(&mut self) {
        self.keys.iter_mut().for_each(|keys| wipe(&mut keys[..self.info.round_keys_len()]));
    }
}

impl zeroize::ZeroizeOnDrop for AnyCipher {}

impl fmt::Debug for AnyCipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyCipher")
            .field("cipher", &self.info.name())
            .field("backend", &self.backend())
            .finish_non_exhaustive()
    }
}
