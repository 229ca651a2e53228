//! A cipher, mode, padding and backend, as C and Java name them.

use crate::status::Status;
use blockciphers::{Backend, CipherInfo, Mode, Padding};

#[derive(Clone, Copy)]
pub struct Recipe {
    pub cipher: &'static CipherInfo,
    pub mode: Mode,
    pub padding: Padding,
    pub backend: Backend,
    /// Zero leaves the mode's own.
    pub tag_len: usize,
}

impl Recipe {
    pub fn named([cipher, mode, padding, backend]: [&str; 4]) -> Result<Self, Status> {
        Ok(Self {
            cipher: cipher.parse().map_err(|_| Status::UnknownCipher)?,
            mode: mode.parse().map_err(|_| Status::UnknownMode)?,
            padding: padding.parse().map_err(|_| Status::UnknownPadding)?,
            backend: backend.parse().map_err(|_| Status::UnknownBackend)?,
            tag_len: 0,
        })
    }
}

/// Java holds a recipe as a number, whose top byte it sets to the tag's length.
#[cfg(feature = "jni")]
impl Recipe {
    pub fn to_number(self) -> Result<usize, Status> {
        fn index<T: PartialEq>(all: &[T], value: &T) -> usize {
            all.iter().position(|other| other == value).unwrap_or(all.len())
        }
        if self.backend != Backend::Auto && !self.cipher.backends().any(|b| b == self.backend) {
            return Err(Status::BackendUnavailable);
        }
        Ok(index(CipherInfo::all(), self.cipher)
            | index(Mode::ALL, &self.mode) << 8
            | index(Padding::ALL, &self.padding) << 14
            | index(Backend::ALL, &self.backend) << 18)
    }

    pub fn from_number(number: usize) -> Result<Self, Status> {
        Ok(Self {
            cipher: CipherInfo::all().get(number & 0xff).ok_or(Status::UnknownCipher)?,
            mode: *Mode::ALL.get(number >> 8 & 0x3f).ok_or(Status::UnknownMode)?,
            padding: *Padding::ALL.get(number >> 14 & 0xf).ok_or(Status::UnknownPadding)?,
            backend: Backend::ALL.get(number >> 18 & 0x3f).copied().unwrap_or(Backend::Auto),
            tag_len: number >> 24,
        })
    }
}
