//! A mode chosen at run time.

use super::chained::AnyChained;
use super::cipher::AnyCipher;
use super::subkeys::Subkeys;
use crate::arch::{DataIndependentTiming, in_place};
use crate::backend::Backend;
use crate::bytes::array;
use crate::catalogue::CipherInfo;
use crate::checks::{check_iv_len, check_key_len, check_room, check_tag_choice};
use crate::engine::Choice;
use crate::error::Error;
use crate::key::{Decrypt, Encrypt};
use crate::mode::Mode;
use crate::modes::gcm::{GcmKey, XaesKey};
use crate::modes::shared::{Authenticated, Transfer, layouts};
use crate::modes::{cbc::Cbc, ccm::Ccm, gcm_siv::GcmSiv, key_wrap::KeyWrap};
use crate::padding::Padding;
use core::fmt;

/// Any cipher in any mode, for whole messages.
///
/// Needs the feature `all-modes`.
///
/// The IV is empty for ECB, empty or a [check value](KeyWrap::with_iv) for key wrap, the nonce for a mode with a
/// tag, and the tweak for XTS, Adiantum and HCTR2, whose message is one sector. Only [modes with a tag](Mode::has_tag) take
/// associated data, and their ciphertext ends with that tag. [`AnyStream`](crate::AnyStream) takes a
/// message in pieces.
///
/// ```
/// use blockciphers::{AnyMode, Backend, CipherInfo, Mode, Padding};
///
/// # let (key, nonce) = ([1; 16], [2; 12]);
/// let cipher = CipherInfo::from_name("aes-128").unwrap();
/// let gcm = AnyMode::new(cipher, Mode::Gcm, Padding::None, &key, Backend::Auto)?;
/// let mut buffer = [7; 64];
/// let len = gcm.encrypt(&nonce, b"", &mut buffer, 5)?.len();
/// assert_eq!(gcm.decrypt(&nonce, b"", &mut buffer[..len])?, [7; 5]);
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone)]
pub struct AnyMode {
    pub(super) cipher: AnyCipher,
    pub(super) subkeys: Subkeys,
    pub(super) mode: Mode,
    pub(super) padding: Padding,
    pub(super) tag_len: usize,
}

impl AnyMode {
    /// Expands a key. `padding` must be [`Padding::None`] unless the mode takes one.
    ///
    /// # Errors
    /// [`Error::BlockLength`] or [`Error::Unsupported`] if the mode is not defined for the cipher or the
    /// padding. [`Error::KeyLength`] or [`Error::EqualKeys`] for a bad key. [`Error::BackendUnavailable`] if
    /// this CPU or this cipher lacks the backend.
    #[inline]
    pub fn new(
        cipher: &'static CipherInfo,
        mode: Mode,
        padding: Padding,
        key: &[u8],
        backend: Backend,
    ) -> Result<Self, Error> {
        Self::build(cipher, mode, padding, key, backend, false)
    }

    /// As [`new`](Self::new), but the halves of an XTS key [may be equal](crate::Xts::for_decryption).
    ///
    /// # Errors
    /// Those of [`new`](Self::new), but for [`Error::EqualKeys`].
    #[inline]
    pub fn for_decryption(
        cipher: &'static CipherInfo,
        mode: Mode,
        padding: Padding,
        key: &[u8],
        backend: Backend,
    ) -> Result<Self, Error> {
        Self::build(cipher, mode, padding, key, backend, true)
    }

    /// As [`new`](Self::new), but inside `slot`, which after a failure is `None`.
    ///
    /// A move in Rust copies a value and leaves the old bytes behind, and `?` or `Box::new` is a move. So
    /// to leave no copy of a key, put the slot where the key will live, and set it to `None` at the end.
    ///
    /// ```
    /// use blockciphers::{AnyMode, Backend, Mode, Padding};
    ///
    /// # let key = [1; 16];
    /// let mut slot = Box::new(None);
    /// let gcm = AnyMode::new_in(&mut slot, "seed".parse()?, Mode::Gcm, Padding::None, &key, Backend::Auto)?;
    /// assert_eq!(gcm.ciphertext_len(5), Some(21));
    /// # Ok::<(), blockciphers::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`new`](Self::new).
    #[inline]
    pub fn new_in<'a>(
        slot: &'a mut Option<Self>,
        cipher: &'static CipherInfo,
        mode: Mode,
        padding: Padding,
        key: &[u8],
        backend: Backend,
    ) -> Result<&'a mut Self, Error> {
        *slot = None;
        let choice = choose(cipher, mode, padding, key, backend)?;
        if Self::put_blank(slot, cipher, choice, mode, padding).set_key(key) {
            *slot = None;
        }
        slot.as_mut().ok_or(Error::EqualKeys)
    }

    #[inline]
    fn build(
        cipher: &'static CipherInfo,
        mode: Mode,
        padding: Padding,
        key: &[u8],
        backend: Backend,
        may_be_equal: bool,
    ) -> Result<Self, Error> {
        in_place(
            choose(cipher, mode, padding, key, backend)?,
            |choice| Ok(Self::blank(cipher, choice, mode, padding)),
            |result| {
                if result.as_mut().is_ok_and(|keyed| keyed.set_key(key)) && !may_be_equal {
                    *result = Err(Error::EqualKeys);
                }
            },
        )
    }

    #[inline(always)]
    fn blank(cipher: &'static CipherInfo, choice: Choice, mode: Mode, padding: Padding) -> Self {
        let (subkeys, tag_len) = (Subkeys::None, if mode.has_tag() { 16 } else { 0 });
        Self { cipher: AnyCipher::blank(cipher, choice), subkeys, mode, padding, tag_len }
    }

    /// Out of line, so that any temporary is gone before the key schedule needs the stack.
    #[inline(never)]
    fn put_blank<'a>(
        slot: &'a mut Option<Self>,
        cipher: &'static CipherInfo,
        choice: Choice,
        mode: Mode,
        padding: Padding,
    ) -> &'a mut Self {
        slot.get_or_insert_with(|| Self::blank(cipher, choice, mode, padding))
    }

    /// Fills a blank. Returns whether the halves of an XTS key are equal.
    #[inline(never)]
    fn set_key(&mut self, key: &[u8]) -> bool {
        let _timing = DataIndependentTiming::enable();
        self.subkeys.set(self.mode, &mut self.cipher, key)
    }

    /// Sets the length of a tag in bytes, for [GCM](crate::Gcm::with_tag_len) and [CCM](Ccm::with_tag_len).
    /// It starts as 16.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the mode has no choice of tag, and [`Error::TagLength`] if it has none of this
    /// length.
    pub fn set_tag_len(&mut self, tag_len: usize) -> Result<(), Error> {
        if !self.mode.has_tag() {
            return Err(Error::Unsupported { mode: self.mode, what: "a choice of tag length" });
        }
        check_tag_choice(tag_len, self.mode.tag_lens()).map(|()| self.tag_len = tag_len)
    }

    /// The cipher.
    pub fn cipher(&self) -> &'static CipherInfo {
        self.cipher.info()
    }

    /// The mode.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The padding.
    pub fn padding(&self) -> Padding {
        self.padding
    }

    /// The backend that runs. Never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.cipher.backend()
    }

    /// The length of a `len`-byte message's ciphertext, unless that overflows.
    #[inline]
    pub fn ciphertext_len(&self, len: usize) -> Option<usize> {
        match self.mode {
            Mode::Kw | Mode::Kwp => self.key_wrap(&[]).ok()?.wrapped_len(len),
            _ => self.padding.padded_len(len, self.cipher.block_len())?.checked_add(self.tag_len),
        }
    }

    /// Encrypts the first `len` bytes of `buffer` in place, and returns the ciphertext.
    ///
    /// # Errors
    /// Those of the mode's own type. [`Error::Unsupported`] for an IV or associated data that the mode has no
    /// use for, and [`Error::BufferTooSmall`] without room for the result.
    #[inline]
    pub fn encrypt<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        buffer: &'a mut [u8],
        len: usize,
    ) -> Result<&'a mut [u8], Error> {
        self.apply::<false>(iv, associated_data, Transfer::in_place(buffer, len))
    }

    /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`encrypt`](Self::encrypt).
    #[inline]
    pub fn encrypt_into<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        input: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.apply::<false>(iv, associated_data, Transfer::apart(input, output))
    }

    /// Decrypts in place, and returns the message.
    ///
    /// # Errors
    /// Those of the mode's own type, such as [`Error::Authentication`] and [`Error::BadPadding`].
    /// [`Error::Unsupported`] for an IV or associated data that the mode has no use for.
    #[inline]
    pub fn decrypt<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        data: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.apply::<true>(iv, associated_data, Transfer::whole(data))
    }

    /// As [`decrypt`](Self::decrypt), from `input` to the start of `output`. That needs room only for
    /// the message, or in KWP for the message and its padding.
    ///
    /// # Errors
    /// Those of [`decrypt`](Self::decrypt), and [`Error::BufferTooSmall`] if `output` is too short.
    #[inline]
    pub fn decrypt_into<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        input: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.apply::<true>(iv, associated_data, Transfer::apart(input, output))
    }

    /// As [`Cbc::encrypt_batch`], if the mode is CBC. The messages are already [padded](Padding::pad).
    ///
    /// # Errors
    /// [`Error::Unsupported`] unless the mode is CBC. [`Error::IvLength`] or [`Error::PartialBlock`] for a bad
    /// message.
    #[inline]
    pub fn encrypt_batch(&self, messages: &mut [(&[u8], &mut [u8])]) -> Result<(), Error> {
        if self.mode != Mode::Cbc {
            return Err(Error::Unsupported { mode: self.mode, what: "a batch of messages" });
        }
        Cbc::encrypt_batch(&self.cipher, messages)
    }

    #[inline(never)]
    fn apply<'a, const DECRYPT: bool>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        message: Transfer<'_, 'a>,
    ) -> Result<&'a mut [u8], Error> {
        let (cipher, mode) = (&self.cipher, self.mode);
        // Ignoring it would let a caller believe that it is protected.
        if !associated_data.is_empty() && !mode.has_tag() {
            return Err(Error::Unsupported { mode, what: "associated data" });
        } else if !DECRYPT {
            check_room(message.output, self.ciphertext_len(message.len).unwrap_or(usize::MAX))?;
        }
        let _timing = DataIndependentTiming::enable();
        let forward = cipher.forward();
        match (&self.subkeys, mode) {
            (Subkeys::Gcm(hash_key), _) => with_tag::<DECRYPT>(
                &GcmKey::new(forward, hash_key, self.tag_len),
                iv,
                associated_data,
                message,
            ),
            (Subkeys::Xaes(subkey), _) => with_tag::<DECRYPT>(
                &XaesKey { cipher: forward, subkey },
                iv,
                associated_data,
                message,
            ),
            (Subkeys::Xts(tweak), _) => message.same_length(|data| match DECRYPT {
                true => tweak.beside(cipher).decrypt(cipher.inverse(), sector_number(iv)?, data),
                false => tweak.beside(cipher).encrypt(forward, sector_number(iv)?, data),
            }),
            (Subkeys::Hctr2(keys), _) => message.same_length(|data| match DECRYPT {
                true => keys.apply(forward, cipher.inverse(), iv, data),
                false => keys.apply(forward, forward, iv, data),
            }),
            (Subkeys::Adiantum(keys), _) => message.same_length(|data| match DECRYPT {
                true => keys.apply(cipher.inverse(), iv, data),
                false => keys.apply(forward, iv, data),
            }),
            (_, Mode::Ccm) => with_tag::<DECRYPT>(
                &Ccm::try_new(cipher)?.with_tag_len(self.tag_len)?,
                iv,
                associated_data,
                message,
            ),
            (_, Mode::GcmSiv) => {
                with_tag::<DECRYPT>(&GcmSiv { cipher }, iv, associated_data, message)
            }
            (_, Mode::Kw | Mode::Kwp) if DECRYPT => self.key_wrap(iv)?.decrypt(message),
            (_, Mode::Kw | Mode::Kwp) => self.key_wrap(iv)?.encrypt(message),
            _ => match &mut AnyChained::new(mode, cipher, iv) {
                Ok(chained) => chained.end::<DECRYPT>(cipher, message, self.padding),
                Err(error) => Err(*error),
            },
        }
    }

    fn key_wrap(&self, iv: &[u8]) -> Result<KeyWrap<&AnyCipher>, Error> {
        let wrap = KeyWrap::try_new(&self.cipher)?;
        let wrap = if self.mode == Mode::Kwp { wrap.padded() } else { wrap };
        if iv.is_empty() { Ok(wrap) } else { wrap.with_iv(iv) }
    }
}

impl fmt::Debug for AnyMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyMode")
            .field("cipher", &self.cipher)
            .field("mode", &self.mode)
            .field("padding", &self.padding)
            .finish_non_exhaustive()
    }
}

/// Checks that the parts fit together, and picks the engine.
#[inline]
fn choose(
    cipher: &CipherInfo,
    mode: Mode,
    padding: Padding,
    key: &[u8],
    backend: Backend,
) -> Result<Choice, Error> {
    mode.check_cipher(cipher)?;
    check_key_len(key, mode.key_len(cipher))?;
    if padding != Padding::None && !mode.allows_padding() {
        return Err(Error::Unsupported { mode, what: "padding" });
    }
    Choice::named(backend, cipher.engines)
}

#[inline(always)]
fn with_tag<'a, const OPEN: bool>(
    mode: &impl Authenticated,
    nonce: &[u8],
    associated_data: &[u8],
    message: Transfer<'_, 'a>,
) -> Result<&'a mut [u8], Error> {
    if OPEN {
        layouts::open_attached(mode, nonce, associated_data, message)
    } else {
        layouts::seal_attached(mode, nonce, associated_data, message)
    }
}

fn sector_number(tweak: &[u8]) -> Result<u128, Error> {
    check_iv_len(tweak, 16..=16).map(|()| u128::from_le_bytes(array(tweak)))
}
