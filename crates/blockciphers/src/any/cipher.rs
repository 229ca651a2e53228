//! A cipher chosen at run time.

use crate::arch::in_place;
use crate::backend::Backend;
use crate::bytes::{MAX_BLOCK_LEN, wipe};
use crate::catalogue::{CipherInfo, MAX_ROUND_KEYS_LEN};
use crate::engine::{Choice, Direction, Forward, Inverse};
use crate::error::Error;
use crate::key::{Decrypt, Encrypt, Sealed, check_key_len};
use core::fmt;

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
    #[inline]
    pub fn new(info: &'static CipherInfo, key: &[u8], backend: Backend) -> Result<Self, Error> {
        check_key_len(key, info.key_len())?;
        Ok(Self::expand(info, key, Choice::named(backend, info.engines)?))
    }

    /// The key has the right length, and the choice is among the cipher's engines.
    #[inline]
    pub(super) fn expand(info: &'static CipherInfo, key: &[u8], choice: Choice) -> Self {
        in_place(
            choice,
            |choice| Self { keys: [[0; MAX_ROUND_KEYS_LEN]; 2], choice, info },
            |cipher| {
                let ([encrypt, decrypt], len) = (&mut cipher.keys, info.round_keys_len());
                choice.expand_key(key, &mut encrypt[..len], &mut decrypt[..len]);
            },
        )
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

    #[inline]
    fn aes_key_len(&self) -> Option<usize> {
        self.info.aes_key_len()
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
