//! What to measure.

use blockciphers::{Backend, CipherInfo, Mode};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The name of this project's library among the implementations.
pub const OURS: &str = "blockciphers";

/// What a timed call does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Op {
    /// Set the IV and encrypt in place, with the key already expanded
    Encrypt,
    /// The same, decrypting
    Decrypt,
    /// Expand the keys that the mode needs, without dropping them
    KeySetup,
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Encrypt => "encrypt",
            Self::Decrypt => "decrypt",
            Self::KeySetup => "key-setup",
        })
    }
}

/// One operation of one implementation.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Case {
    /// `blockciphers`, a peer such as `openssl`, or a paper's own version.
    pub implementation: &'static str,
    /// The cipher.
    pub cipher: &'static CipherInfo,
    /// The backend to ask `blockciphers` for. Others choose their own.
    pub backend: Backend,
    /// The mode.
    pub mode: Mode,
    /// The operation.
    pub op: Op,
    /// The bytes in one call; zero for key set-up.
    pub bytes: usize,
}

impl Case {
    /// A case for `blockciphers` on its default backend. ECB and CBC round `bytes` up to whole blocks.
    pub fn new(cipher: &'static CipherInfo, mode: Mode, op: Op, bytes: usize) -> Self {
        let bytes = match op {
            Op::KeySetup => 0,
            _ if mode.takes_padding() => bytes.next_multiple_of(cipher.block_len()),
            _ => bytes,
        };
        Self { implementation: OURS, cipher, backend: Backend::Auto, mode, op, bytes }
    }

    /// The same case on another backend.
    pub fn on(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The same case for another implementation.
    pub fn by(self, implementation: &'static str) -> Self {
        Self { implementation, backend: Backend::Auto, ..self }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { implementation, cipher, backend, mode, op, bytes } = self;
        write!(f, "{implementation} {} {mode} {op} of {bytes} bytes on {backend}", cipher.name())
    }
}

/// A cipher that this program's own code names.
pub fn cipher(name: &str) -> &'static CipherInfo {
    CipherInfo::from_name(name).unwrap_or_else(|| panic!("{name} is not in the catalogue"))
}
