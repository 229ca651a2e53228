//! A cipher chosen at run time.

use crate::arch::{DataIndependentTiming, Scratch, clear_registers, in_place};
use crate::backend::Backend;
use crate::block::MAX_BLOCK_LEN;
use crate::bytes::wipe;
use crate::catalogue::{CipherInfo, MAX_ROUND_KEYS_LEN};
use crate::checks::check_key_len;
use crate::engine::{Choice, Direction, Forward, Inverse};
use crate::error::Error;
use crate::key::{Decrypt, Encrypt, INTERNAL, Internal, Sealed};
use core::fmt;

/// Any cipher, with its round keys, which are wiped on drop. It is as fast as a typed
/// [`Cipher`](crate::Cipher) but takes 2.5 KB, and links every backend.
///
/// Needs the feature `all-modes`.
///
/// ```
/// use blockciphers::{AnyCipher, Backend, CipherInfo, Ctr};
///
/// let info = CipherInfo::from_name("AES-192").unwrap();
/// let cipher = AnyCipher::new(info, &[1; 24], Backend::Auto)?;
/// Ctr::try_new(&cipher, &[2; 16])?.apply_keystream(&mut [0; 100]);
/// # Ok::<(), blockciphers::Error>(())
/// ```
pub struct AnyCipher {
    encrypt: Keys,
    /// Empty inside a mode that never decrypts blocks.
    decrypt: Keys,
    pub(super) choice: Choice,
    info: &'static CipherInfo,
}

/// Round keys of any length, aligned for the kernels. Only those in use are ever written or wiped.
#[derive(Clone)]
#[repr(C, align(16))]
pub(super) struct Keys(pub Scratch<u8, MAX_ROUND_KEYS_LEN>);

impl Keys {
    #[inline(always)]
    pub fn empty() -> Self {
        Self(Scratch::new())
    }
}

impl AnyCipher {
    /// Expands a key, if it has the right length and the backend is available.
    ///
    /// # Errors
    /// [`Error::KeyLength`] if the key is not as long as the cipher's. [`Error::BackendUnavailable`] if this CPU
    /// or this cipher lacks the backend.
    #[inline]
    pub fn new(info: &'static CipherInfo, key: &[u8], backend: Backend) -> Result<Self, Error> {
        check_key_len(key, info.key_len())?;
        in_place(
            Choice::named(backend, info.engines)?,
            |choice| Ok(Self::blank(info, choice)),
            |result| result.iter_mut().for_each(|cipher| cipher.set_key(key, true)),
        )
    }

    /// Room for a key. It holds no secret yet, so it may be moved to where it will live. `choice` must be
    /// one of the engines in `info`.
    #[inline(always)]
    pub(super) fn blank(info: &'static CipherInfo, choice: Choice) -> Self {
        Self { encrypt: Keys::empty(), decrypt: Keys::empty(), choice, info }
    }

    /// The key has the right length. Without `decrypts`, the cipher gets no keys for decryption.
    pub(super) fn set_key(&mut self, key: &[u8], decrypts: bool) {
        let _timing = DataIndependentTiming::enable();
        let len = self.info.round_keys_len();
        let decrypt = self.decrypt.0.zeroed(if decrypts { len } else { 0 });
        self.choice.expand_key(key, self.encrypt.0.zeroed(len), decrypt);
        // Round keys are still in registers, and the compiler may later store any register as a struct's padding.
        clear_registers();
    }

    /// Makes all of the room count as in use, so that dropping wipes it. A blank that is moved into place brings
    /// whatever the stack held, which may be part of a key.
    pub(super) fn claim_unused_room(&mut self) {
        self.encrypt.0.zeroed(MAX_ROUND_KEYS_LEN);
        self.decrypt.0.zeroed(MAX_ROUND_KEYS_LEN);
    }

    pub(super) fn erase(&mut self) {
        wipe(self.encrypt.0.as_mut_slice());
        wipe(self.decrypt.0.as_mut_slice());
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
        Direction { choice: &self.choice, keys: self.encrypt.0.as_slice() }
    }

    #[inline]
    fn aes_key_len(&self) -> Option<usize> {
        self.info.aes_key_len()
    }

    #[inline(always)]
    fn blank_copy(&self, _: Internal) -> Self {
        // The compiler may fill the blank's unwritten bytes with anything. If it saw that `choice` came from `self`,
        // it could copy all of `self`, keys included.
        Self::blank(self.info, core::hint::black_box(self.choice))
    }

    fn copy_keys(&mut self, source: &Self, _: Internal) {
        self.encrypt.0.copy_from(source.encrypt.0.as_slice());
        self.decrypt.0.copy_from(source.decrypt.0.as_slice());
        clear_registers();
    }
}

impl Decrypt for AnyCipher {
    #[inline]
    fn inverse(&self) -> Inverse<'_> {
        Direction { choice: &self.choice, keys: self.decrypt.0.as_slice() }
    }
}

impl Clone for AnyCipher {
    fn clone(&self) -> Self {
        in_place(self, |cipher| cipher.blank_copy(INTERNAL), |copy| copy.copy_keys(self, INTERNAL))
    }
}

/// The keys wipe themselves.
impl Drop for AnyCipher {
    fn drop(&mut self) {
        clear_registers();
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
