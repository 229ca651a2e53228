//! A mode chosen at run time.

use super::{Adiantum, Cbc, Cfb, Ctr, Ecb, Gcm, Ofb, Xts, check_at_least};
use crate::bytes::array;
use crate::key::check_key_len;
use crate::{AnyCipher, Backend, CipherInfo, Error, Padding};
use core::fmt;

/// The name of a mode of operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// See [`Ecb`].
    Ecb,
    /// See [`Cbc`].
    Cbc,
    /// See [`Cfb`].
    Cfb,
    /// See [`Ofb`].
    Ofb,
    /// See [`Ctr`].
    Ctr,
    /// See [`Xts`].
    Xts,
    /// See [`Gcm`].
    Gcm,
    /// See [`Adiantum`].
    Adiantum,
}

impl Mode {
    /// Every mode.
    pub const ALL: &[Self] = &[
        Self::Ecb,
        Self::Cbc,
        Self::Cfb,
        Self::Ofb,
        Self::Ctr,
        Self::Xts,
        Self::Gcm,
        Self::Adiantum,
    ];

    /// The lower-case name, such as `gcm`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ecb => "ecb",
            Self::Cbc => "cbc",
            Self::Cfb => "cfb",
            Self::Ofb => "ofb",
            Self::Ctr => "ctr",
            Self::Xts => "xts",
            Self::Gcm => "gcm",
            Self::Adiantum => "adiantum",
        }
    }

    /// The mode with this name, in either case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|mode| mode.name().eq_ignore_ascii_case(name))
    }

    /// Checks that the mode is defined for a cipher.
    pub fn check_cipher(self, cipher: &CipherInfo) -> Result<(), Error> {
        match self {
            Self::Xts | Self::Gcm if cipher.block_len() != 16 => {
                Err(Error::BlockLength { expected: 16, actual: cipher.block_len() })
            }
            Self::Adiantum if cipher.name() != "aes-256" => {
                Err(Error::Unsupported { mode: self, what: "any cipher but aes-256" })
            }
            _ => Ok(()),
        }
    }

    /// The length of a key: the cipher's, or twice that for XTS.
    pub const fn key_len(self, cipher: &CipherInfo) -> usize {
        cipher.key_len() * if matches!(self, Self::Xts) { 2 } else { 1 }
    }

    /// The length of an IV, nonce or tweak. GCM and Adiantum accept others besides this usual one.
    pub const fn iv_len(self, cipher: &CipherInfo) -> usize {
        match self {
            Self::Ecb => 0,
            Self::Gcm => 12,
            Self::Adiantum => 32,
            _ => cipher.block_len(),
        }
    }

    /// Whether the mode needs whole blocks, and so takes a [`Padding`].
    pub const fn takes_padding(self) -> bool {
        matches!(self, Self::Ecb | Self::Cbc)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Any cipher in any mode, for whole messages.
///
/// The IV is empty for ECB, the nonce for GCM, and the tweak for XTS and Adiantum, whose message is
/// one sector. Only GCM takes associated data, and its ciphertext ends with a 16-byte tag.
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
    keyed: Keyed,
    cipher: &'static CipherInfo,
    mode: Mode,
    padding: Padding,
    backend: Backend,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box them on")]
enum Keyed {
    Plain(AnyCipher),
    Xts(Xts<AnyCipher>),
    Gcm(Gcm<AnyCipher>),
    Adiantum(Adiantum),
}

const TAG_LEN: usize = 16;

impl AnyMode {
    /// Expands a key. `padding` must be [`Padding::None`] unless the mode takes one.
    pub fn new(
        cipher: &'static CipherInfo,
        mode: Mode,
        padding: Padding,
        key: &[u8],
        backend: Backend,
    ) -> Result<Self, Error> {
        mode.check_cipher(cipher)?;
        check_key_len(key, mode.key_len(cipher))?;
        if padding != Padding::None && !mode.takes_padding() {
            return Err(Error::Unsupported { mode, what: "padding" });
        }
        let (key, tweak_key) = key.split_at(cipher.key_len());
        let expanded = AnyCipher::new(cipher, key, backend)?;
        let backend = expanded.backend();
        let keyed = match (mode, key.first_chunk()) {
            (Mode::Xts, _) => {
                Keyed::Xts(Xts::try_new(expanded, AnyCipher::new(cipher, tweak_key, backend)?)?)
            }
            (Mode::Gcm, _) => Keyed::Gcm(Gcm::try_new(expanded)?),
            (Mode::Adiantum, Some(key)) => Keyed::Adiantum(Adiantum::with_backend(key, backend)?),
            _ => Keyed::Plain(expanded),
        };
        Ok(Self { keyed, cipher, mode, padding, backend })
    }

    /// The backend that runs. Never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The length of a `len`-byte message's ciphertext, unless that overflows.
    pub fn ciphertext_len(&self, len: usize) -> Option<usize> {
        match self.mode {
            Mode::Gcm => len.checked_add(TAG_LEN),
            _ => self.padding.padded_len(len, self.cipher.block_len()),
        }
    }

    /// Encrypts the first `len` bytes of `buffer` in place, and returns the ciphertext.
    pub fn encrypt<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        buffer: &'a mut [u8],
        len: usize,
    ) -> Result<&'a mut [u8], Error> {
        self.check_unused(iv, associated_data)?;
        let (needed, actual) = (self.ciphertext_len(len).unwrap_or(usize::MAX), buffer.len());
        let data = buffer.get_mut(..needed).ok_or(Error::BufferTooSmall { needed, actual })?;
        match &self.keyed {
            Keyed::Plain(cipher) => match self.mode {
                Mode::Ecb => return Ecb::new(cipher).encrypt_padded(data, len, self.padding),
                Mode::Cbc => {
                    return Cbc::try_new(cipher, iv)?.encrypt_padded(data, len, self.padding);
                }
                Mode::Cfb => Cfb::try_new(cipher, iv)?.encrypt(data),
                _ => self.apply_keystream(cipher, iv, data)?,
            },
            Keyed::Xts(xts) => xts.encrypt_sector(sector_number(iv)?, data)?,
            Keyed::Gcm(gcm) => {
                let (message, tag) = data.split_at_mut(len);
                tag.copy_from_slice(&gcm.seal(iv, associated_data, message)?);
            }
            Keyed::Adiantum(adiantum) => adiantum.encrypt(iv, data)?,
        }
        Ok(data)
    }

    /// Decrypts in place, and returns the message.
    pub fn decrypt<'a>(
        &self,
        iv: &[u8],
        associated_data: &[u8],
        data: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.check_unused(iv, associated_data)?;
        match &self.keyed {
            Keyed::Plain(cipher) => match self.mode {
                Mode::Ecb => return Ecb::new(cipher).decrypt_padded(data, self.padding),
                Mode::Cbc => return Cbc::try_new(cipher, iv)?.decrypt_padded(data, self.padding),
                Mode::Cfb => Cfb::try_new(cipher, iv)?.decrypt(data),
                _ => self.apply_keystream(cipher, iv, data)?,
            },
            Keyed::Xts(xts) => xts.decrypt_sector(sector_number(iv)?, data)?,
            Keyed::Gcm(gcm) => {
                check_at_least(data.len(), TAG_LEN)?;
                let (message, tag) = data.split_at_mut(data.len() - TAG_LEN);
                return gcm.open(iv, associated_data, message, tag).map(|()| message);
            }
            Keyed::Adiantum(adiantum) => adiantum.decrypt(iv, data)?,
        }
        Ok(data)
    }

    fn apply_keystream(&self, cipher: &AnyCipher, iv: &[u8], data: &mut [u8]) -> Result<(), Error> {
        match self.mode {
            Mode::Ofb => Ofb::try_new(cipher, iv)?.apply_keystream(data),
            _ => Ctr::try_new(cipher, iv)?.apply_keystream(data),
        }
        Ok(())
    }

    /// Ignoring these would let a caller believe that they protect something.
    fn check_unused(&self, iv: &[u8], associated_data: &[u8]) -> Result<(), Error> {
        let mode = self.mode;
        if mode == Mode::Ecb && !iv.is_empty() {
            Err(Error::Unsupported { mode, what: "an IV" })
        } else if mode != Mode::Gcm && !associated_data.is_empty() {
            Err(Error::Unsupported { mode, what: "associated data" })
        } else {
            Ok(())
        }
    }
}

fn sector_number(tweak: &[u8]) -> Result<u128, Error> {
    match tweak.len() {
        16 => Ok(u128::from_le_bytes(array(tweak))),
        actual => Err(Error::IvLength { expected: 16, actual }),
    }
}
