//! What to measure.

use anyhow::{Result, ensure};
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
    /// Compute a CMAC, whatever the mode
    Mac,
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Encrypt => "encrypt",
            Self::Decrypt => "decrypt",
            Self::KeySetup => "key-setup",
            Self::Mac => "mac",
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
    /// The bytes in one message; zero for key set-up.
    pub bytes: usize,
    /// The messages in one call.
    pub batch: usize,
    /// Whether the input and the output are two buffers.
    pub separate_buffers: bool,
    /// The bytes of associated data, in a mode with a tag.
    pub aad_bytes: usize,
    /// Whether a peer does the job with ChaCha20-Poly1305, in place of the cipher and the mode.
    pub(crate) is_chacha: bool,
}

impl Case {
    /// A case for `blockciphers` on its default backend. ECB and CBC round `bytes` up to whole blocks.
    pub fn new(cipher: &'static CipherInfo, mode: Mode, op: Op, bytes: usize) -> Self {
        let (mode, bytes) = match op {
            Op::KeySetup => (mode, 0),
            Op::Mac => (Mode::Cbc, bytes),
            _ if mode.takes_padding() => (mode, bytes.next_multiple_of(cipher.block_len())),
            Op::Encrypt | Op::Decrypt => (mode, bytes),
        };
        let backend = Backend::Auto;
        Self {
            implementation: OURS,
            cipher,
            backend,
            mode,
            op,
            bytes,
            batch: 1,
            separate_buffers: false,
            aad_bytes: 0,
            is_chacha: false,
        }
    }

    /// Checks that the mode is defined for the cipher and takes messages of this length.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { cipher, mode, bytes, .. } = *self;
        (if self.op == Op::Mac { Mode::Ccm } else { mode }).check_cipher(cipher)?;
        let (least, most, step) = match mode {
            _ if matches!(self.op, Op::KeySetup | Op::Mac) => (0, usize::MAX, 1),
            Mode::Ecb | Mode::Cbc => (0, usize::MAX, cipher.block_len()),
            Mode::Xts => (16, 16 << 20, 1),
            Mode::Adiantum | Mode::Adiantum20 | Mode::Hctr2 | Mode::CbcCts | Mode::CbcCs1 => {
                (cipher.block_len(), usize::MAX, 1)
            }
            Mode::Ccm => (0, (16 << 20) - 1, 1),
            Mode::Kw => (16, usize::MAX, 8),
            Mode::Kwp => (1, usize::MAX, 1),
            _ => (0, usize::MAX, 1),
        };
        ensure!(
            (least..=most).contains(&bytes) && bytes.is_multiple_of(step),
            "{mode} does not take {bytes} bytes"
        );
        ensure!(self.aad_bytes == 0 || mode.has_tag(), "{mode} takes no associated data");
        let total = bytes.saturating_add(16).checked_mul(self.batch).filter(|_| self.batch > 0);
        ensure!(
            total.is_some_and(|total| total <= isize::MAX as usize / 2 + 17),
            "a batch is empty or too large"
        );
        Ok(())
    }

    pub(crate) fn is_in_catalogue(&self) -> bool {
        CipherInfo::from_name(self.cipher.name()) == Some(self.cipher)
    }

    pub(crate) fn mode_name(&self) -> &'static str {
        match self.op {
            Op::Mac => "cmac",
            _ if self.is_chacha => "poly1305",
            _ => self.mode.name(),
        }
    }

    pub(crate) fn cipher_name(&self) -> &'static str {
        if self.is_chacha { "chacha20" } else { self.cipher.name() }
    }

    /// Sealing the same message with ChaCha20-Poly1305, by each implementation that may be here.
    pub(crate) fn chacha_rivals(self) -> [Self; 2] {
        let rival = Self {
            cipher: cipher("aes-256"),
            mode: Mode::Gcm,
            op: Op::Encrypt,
            is_chacha: true,
            ..self
        };
        ["rustcrypto", "openssl"].map(|peer| rival.by(peer))
    }

    /// Key wrap changes a message's length, and GCM-SIV could not open its own output again.
    pub(crate) fn is_apart(&self) -> bool {
        let must_be =
            matches!((self.mode, self.op), (Mode::Kw | Mode::Kwp, _) | (Mode::GcmSiv, Op::Decrypt));
        (self.separate_buffers || must_be) && matches!(self.op, Op::Encrypt | Op::Decrypt)
    }

    /// The lengths of one message's input and output, without a tag.
    pub(crate) fn lengths(&self) -> (usize, usize) {
        let padded = self.bytes.next_multiple_of(8);
        match (self.mode, self.op) {
            (Mode::Kw | Mode::Kwp, Op::Encrypt) => (self.bytes, padded + 8),
            (Mode::Kw | Mode::Kwp, Op::Decrypt) => (padded + 8, padded),
            _ => (self.bytes, self.bytes),
        }
    }

    /// From one message of a batch to the next.
    pub(crate) fn stride(&self) -> usize {
        self.lengths().0.max(self.lengths().1).max(1)
    }

    /// In the buffer that a call is given, any separate inputs come first.
    pub(crate) fn output_start(&self) -> usize {
        if self.is_apart() { (self.batch * self.stride()).next_multiple_of(64) } else { 0 }
    }

    pub(crate) fn buffer_len(&self) -> usize {
        if self.bytes == 0 && !self.is_apart() && self.batch == 1 {
            0
        } else {
            self.output_start() + self.batch * self.stride()
        }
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
        let Self { implementation, backend, op, bytes, .. } = self;
        let cipher = self.cipher_name();
        write!(
            f,
            "{implementation} {cipher} {} {op} of {bytes} bytes on {backend}",
            self.mode_name()
        )
    }
}

/// A cipher that this program's own code names.
pub fn cipher(name: &str) -> &'static CipherInfo {
    CipherInfo::from_name(name).unwrap_or_else(|| panic!("{name} is not in the catalogue"))
}
