//! A mode chosen at run time.

use super::AnyCipher;
use super::chained::{Chained, Plain};
use crate::backend::Backend;
use crate::bytes::array;
use crate::catalogue::CipherInfo;
use crate::engine::Choice;
use crate::error::Error;
use crate::key::check_key_len;
use crate::mode::Mode;
use crate::modes::*;
use crate::padding::Padding;

/// Any cipher in any mode, for whole messages.
///
/// The IV is empty for ECB, empty or a [check value](KeyWrap::with_iv) for key wrap, the nonce for GCM, CCM and GCM-SIV, and the tweak for XTS,
/// Adiantum and HCTR2, whose message is one sector. Only [modes with a tag](Mode::has_tag) take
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
#[derive(Clone, Debug)]
pub struct AnyMode {
    pub(super) keyed: Keyed,
    cipher: &'static CipherInfo,
    pub(super) mode: Mode,
    pub(super) padding: Padding,
    backend: Backend,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box them on")]
pub(super) enum Keyed {
    /// A mode whose only key is the cipher.
    Plain(Plain, AnyCipher),
    Xts(Xts<AnyCipher>),
    Gcm(Gcm<AnyCipher>),
    Ccm(Ccm<AnyCipher>),
    GcmSiv(GcmSiv<AnyCipher>),
    KeyWrap(AnyCipher),
    Hctr2(Hctr2<AnyCipher>),
    Adiantum(Adiantum),
}

impl AnyMode {
    /// Expands a key. `padding` must be [`Padding::None`] unless the mode takes one.
    #[inline]
    pub fn new(
        cipher: &'static CipherInfo,
        mode: Mode,
        padding: Padding,
        key: &[u8],
        backend: Backend,
    ) -> Result<Self, Error> {
        Self::build(cipher, mode, padding, key, backend, Xts::try_new)
    }

    /// As [`new`](Self::new), but the halves of an XTS key [may be equal](Xts::for_decryption).
    #[inline]
    pub fn for_decryption(
        cipher: &'static CipherInfo,
        mode: Mode,
        padding: Padding,
        key: &[u8],
        backend: Backend,
    ) -> Result<Self, Error> {
        Self::build(cipher, mode, padding, key, backend, Xts::for_decryption)
    }

    #[inline]
    fn build(
        cipher: &'static CipherInfo,
        mode: Mode,
        padding: Padding,
        key: &[u8],
        backend: Backend,
        xts: fn(AnyCipher, AnyCipher) -> Result<Xts<AnyCipher>, Error>,
    ) -> Result<Self, Error> {
        mode.check_cipher(cipher)?;
        check_key_len(key, mode.key_len(cipher))?;
        if padding != Padding::None && !mode.takes_padding() {
            return Err(Error::Unsupported { mode, what: "padding" });
        }
        let choice = Choice::named(backend, cipher.engines)?;
        let ((key, tweak_key), backend) = (key.split_at(cipher.key_len()), choice.backend());
        let expand = |key| AnyCipher::expand(cipher, key, choice);
        let plain = |plain| Keyed::Plain(plain, expand(key));
        let keyed = match mode {
            Mode::Ecb => plain(Plain::Ecb),
            Mode::Cbc => plain(Plain::Cbc),
            Mode::CbcCts => plain(Plain::CbcCts),
            Mode::Cfb => plain(Plain::Cfb),
            Mode::Cfb8 => plain(Plain::Cfb8),
            Mode::Ofb => plain(Plain::Ofb),
            Mode::Ctr => plain(Plain::Ctr(Counting::BigEndian)),
            Mode::Ctr32 => plain(Plain::Ctr(Counting::Last32Bits)),
            Mode::CtrLe => plain(Plain::Ctr(Counting::LittleEndian)),
            Mode::Xts => Keyed::Xts(xts(expand(key), expand(tweak_key))?),
            Mode::Gcm => Keyed::Gcm(Gcm::try_new(expand(key))?),
            Mode::Ccm => Keyed::Ccm(Ccm::try_new(expand(key))?),
            Mode::GcmSiv => Keyed::GcmSiv(GcmSiv::try_new(expand(key))?),
            Mode::Kw | Mode::Kwp => Keyed::KeyWrap(expand(key)),
            Mode::Hctr2 => Keyed::Hctr2(Hctr2::try_new(expand(key))?),
            Mode::Adiantum => Keyed::Adiantum(Adiantum::with_backend(&array(key), backend)?),
        };
        Ok(Self { keyed, cipher, mode, padding, backend })
    }

    /// Sets the length of a tag in bytes, for [GCM](Gcm::with_tag_len) and [CCM](Ccm::with_tag_len).
    /// It starts as 16.
    pub fn set_tag_len(&mut self, tag_len: usize) -> Result<(), Error> {
        if let Keyed::Gcm(gcm) = &mut self.keyed {
            gcm.set_tag_len(tag_len)
        } else if let Keyed::Ccm(ccm) = &mut self.keyed {
            ccm.set_tag_len(tag_len)
        } else if self.mode == Mode::GcmSiv && tag_len == 16 {
            Ok(())
        } else {
            Err(Error::Unsupported { mode: self.mode, what: "a choice of tag length" })
        }
    }

    /// The backend that runs. Never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The length of a `len`-byte message's ciphertext, unless that overflows.
    pub fn ciphertext_len(&self, len: usize) -> Option<usize> {
        match &self.keyed {
            Keyed::Plain(..) => self.padding.padded_len(len, self.cipher.block_len()),
            Keyed::Gcm(gcm) => len.checked_add(gcm.tag_len()),
            Keyed::Ccm(ccm) => len.checked_add(ccm.tag_len()),
            Keyed::GcmSiv(siv) => len.checked_add(siv.tag_len()),
            Keyed::KeyWrap(cipher) => self.key_wrap(cipher, &[]).ok()?.wrapped_len(len),
            Keyed::Xts(_) | Keyed::Hctr2(_) | Keyed::Adiantum(_) => Some(len),
        }
    }

    /// Encrypts the first `len` bytes of `buffer` in place, and returns the ciphertext.
    #[inline]
    pub fn encrypt<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        buffer: &'a mut [u8],
        len: usize,
    ) -> Result<&'a mut [u8], Error> {
        self.encrypt_message(iv, associated_data, Transfer::in_place(buffer, len))
    }

    /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
    #[inline]
    pub fn encrypt_into<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        input: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.encrypt_message(iv, associated_data, Transfer::apart(input, output))
    }

    /// Decrypts in place, and returns the message.
    #[inline]
    pub fn decrypt<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        data: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.decrypt_message(iv, associated_data, Transfer::whole(data))
    }

    /// As [`decrypt`](Self::decrypt), from `input` to the start of `output`. That needs room only for
    /// the message, or in KWP for the message and its padding.
    #[inline]
    pub fn decrypt_into<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        input: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.decrypt_message(iv, associated_data, Transfer::apart(input, output))
    }

    /// As [`Cbc::encrypt_batch`], if the mode is CBC. The messages are already [padded](Padding::pad).
    #[inline]
    pub fn encrypt_batch(&self, messages: &mut [(&[u8], &mut [u8])]) -> Result<(), Error> {
        let Keyed::Plain(Plain::Cbc, cipher) = &self.keyed else {
            return Err(Error::Unsupported { mode: self.mode, what: "a batch of messages" });
        };
        Cbc::encrypt_batch(cipher, messages)
    }

    #[inline]
    fn encrypt_message<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        message: Transfer<'_, 'a>,
    ) -> Result<&'a mut [u8], Error> {
        self.check_unused(iv, associated_data)?;
        check_room(message.output, self.ciphertext_len(message.len).unwrap_or(usize::MAX))?;
        match &self.keyed {
            Keyed::Plain(plain, cipher) => {
                let mut chained = Chained::new(*plain, cipher, iv)?;
                chained.end::<false>(message, self.padding)
            }
            Keyed::Xts(xts) => message.same_length(|data| xts.encrypt(sector_number(iv)?, data)),
            Keyed::Gcm(gcm) => seal(gcm, iv, associated_data, message),
            Keyed::Ccm(ccm) => seal(ccm, iv, associated_data, message),
            Keyed::GcmSiv(siv) => seal(siv, iv, associated_data, message),
            Keyed::KeyWrap(cipher) => self.key_wrap(cipher, iv)?.encrypt(message),
            Keyed::Hctr2(hctr2) => message.same_length(|data| hctr2.encrypt_buffers(iv, data)),
            Keyed::Adiantum(adiantum) => {
                message.same_length(|data| adiantum.apply(false, iv, data))
            }
        }
    }

    #[inline]
    fn decrypt_message<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        message: Transfer<'_, 'a>,
    ) -> Result<&'a mut [u8], Error> {
        self.check_unused(iv, associated_data)?;
        match &self.keyed {
            Keyed::Plain(plain, cipher) => {
                let mut chained = Chained::new(*plain, cipher, iv)?;
                chained.end::<true>(message, self.padding)
            }
            Keyed::Xts(xts) => message.same_length(|data| xts.decrypt(sector_number(iv)?, data)),
            Keyed::Gcm(gcm) => open(gcm, iv, associated_data, message),
            Keyed::Ccm(ccm) => open(ccm, iv, associated_data, message),
            Keyed::GcmSiv(siv) => open(siv, iv, associated_data, message),
            Keyed::KeyWrap(cipher) => self.key_wrap(cipher, iv)?.decrypt(message),
            Keyed::Hctr2(hctr2) => message.same_length(|data| hctr2.decrypt_buffers(iv, data)),
            Keyed::Adiantum(adiantum) => message.same_length(|data| adiantum.apply(true, iv, data)),
        }
    }

    fn key_wrap<'a>(
        &self,
        cipher: &'a AnyCipher,
        iv: &[u8],
    ) -> Result<KeyWrap<&'a AnyCipher>, Error> {
        let wrap = KeyWrap::try_new(cipher)?;
        let wrap = if self.mode == Mode::Kwp { wrap.padded() } else { wrap };
        if iv.is_empty() { Ok(wrap) } else { wrap.with_iv(iv) }
    }

    /// Ignoring these would let a caller believe that they protect something.
    #[inline]
    pub(super) fn check_unused(&self, iv: &[u8], associated_data: &[u8]) -> Result<(), Error> {
        let mode = self.mode;
        if !iv.is_empty() && mode == Mode::Ecb {
            Err(Error::Unsupported { mode, what: "an IV" })
        } else if !associated_data.is_empty() && !mode.has_tag() {
            Err(Error::Unsupported { mode, what: "associated data" })
        } else {
            Ok(())
        }
    }
}

/// The output has room for the message and its tag.
fn seal<'a>(
    mode: &impl Authenticated,
    nonce: &[u8],
    associated_data: &[u8],
    mut message: Transfer<'_, 'a>,
) -> Result<&'a mut [u8], Error> {
    let len = message.len;
    let tag = mode.seal_buffers(nonce, associated_data, message.part(0..len))?;
    let sealed = &mut message.output[..len + tag.len()];
    sealed[len..].copy_from_slice(&tag);
    Ok(sealed)
}

fn open<'a>(
    mode: &impl Authenticated,
    nonce: &[u8],
    associated_data: &[u8],
    mut message: Transfer<'_, 'a>,
) -> Result<&'a mut [u8], Error> {
    check_at_least(message.len, mode.tag_len())?;
    let (len, mut tag) = (message.len - mode.tag_len(), [0; 16]);
    let tag = &mut tag[..mode.tag_len()];
    tag.copy_from_slice(&message.input()[len..]);
    check_room(message.output, len)?;
    mode.open_buffers(nonce, associated_data, message.part(0..len), tag)?;
    Ok(&mut message.output[..len])
}

fn sector_number(tweak: &[u8]) -> Result<u128, Error> {
    match tweak.len() {
        16 => Ok(u128::from_le_bytes(array(tweak))),
        actual => Err(Error::IvLength { expected: 16, actual }),
    }
}
