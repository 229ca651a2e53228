//! What a new file can choose.

use crate::error::{Error, check_range};
use blockciphers::CipherInfo;

/// How to encrypt a file. The default suits most uses.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// From the catalogue. `aes-256`, the default, runs in GCM, and any other in CTR with HMAC.
    pub cipher: &'static CipherInfo,
    /// Whether to encrypt with a cipher that known attacks break. Decryption never asks.
    pub allow_insecure: bool,
    /// Plaintext bytes in a segment: 1 KiB to 16 MiB.
    pub segment_len: u32,
    /// Argon2id's memory in KiB: from 8 for each lane up to 2 GiB.
    pub memory_kib: u32,
    /// Argon2id's passes: 1 to 16.
    pub passes: u32,
    /// Argon2id's lanes: 1 to 16.
    pub lanes: u32,
}

impl Default for Settings {
    /// Argon2id has RFC 9106's second recommended setting.
    fn default() -> Self {
        let cipher = CipherInfo::from_name("aes-256").expect("AES is always in the catalogue");
        Self {
            cipher,
            allow_insecure: false,
            segment_len: 1 << 20,
            memory_kib: 64 << 10,
            passes: 3,
            lanes: 4,
        }
    }
}

impl Settings {
    /// Whether key derivation takes more memory or more time.
    pub(crate) fn costs_more_than(&self, other: &Self) -> bool {
        self.memory_kib > other.memory_kib
            || self.memory_kib * self.passes > other.memory_kib * other.passes
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let name = self.cipher.name();
        if !CipherInfo::from_name(name).is_some_and(|known| core::ptr::eq(known, self.cipher)) {
            return Err(Error::UnknownCipher(name.into()));
        }
        check_range("the segment size", self.segment_len.into(), 1 << 10, 16 << 20)?;
        check_range("key derivation's passes", self.passes.into(), 1, 16)?;
        check_range("key derivation's lanes", self.lanes.into(), 1, 16)?;
        check_range(
            "key derivation's memory in KiB",
            self.memory_kib.into(),
            8 * u64::from(self.lanes),
            2 << 20,
        )
    }
}
