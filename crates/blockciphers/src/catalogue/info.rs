//! A cipher's description as a value.

use crate::backend::Backend;
use crate::block::ByteArray;
use crate::checks::check_cipher;
use crate::ciphers::Matrix;
use crate::engine::{Choice, Engines};
use crate::error::Error;
use crate::key::{Algorithm, Cipher, Family};
use crate::mode::Mode;
use core::fmt;

/// Room for one direction of the catalogue's largest key, `aes512-k1024`.
pub const MAX_ROUND_KEYS_LEN: usize = 19 * 64;

/// How far a cipher can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// In a national or international standard.
    Standard,
    /// Published by the designers of AES, but not standardised.
    Published,
    /// From a research paper, with little or no analysis by others.
    Research,
    /// A research cipher that known attacks break.
    Insecure,
}

impl Status {
    /// The lower-case name.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Published => "published",
            Self::Research => "research",
            Self::Insecure => "insecure",
        }
    }
}

/// A cipher's description as a value, for listing it or making an [`AnyCipher`](crate::AnyCipher).
///
/// Needs the feature `all-modes`.
///
/// Two are equal if their names, statuses and descriptions all are.
///
/// ```
/// let aes = blockciphers::CipherInfo::from_name("aes-256").unwrap();
/// assert_eq!((aes.block_len(), aes.key_len(), aes.rounds()), (16, 32, 14));
/// ```
pub struct CipherInfo {
    name: &'static str,
    status: Status,
    rows: usize,
    block_len: usize,
    key_len: usize,
    rounds: usize,
    round_keys_len: usize,
    linear_layer: Option<(&'static [usize], Matrix)>,
    pub(crate) engines: Engines,
    pub(crate) family: Option<Family>,
}

impl<A: Algorithm> Cipher<A> {
    /// Describes this cipher under a name, so that a variant of your own can be used wherever the
    /// catalogue's are. It fails to build if the round keys take more than 1,216 bytes.
    pub const fn info(name: &'static str, status: Status) -> CipherInfo {
        const { assert!(A::ROUND_KEYS_LEN <= MAX_ROUND_KEYS_LEN, "too many rounds for AnyCipher") };
        CipherInfo {
            name,
            status,
            rows: A::ROWS,
            block_len: A::Block::LEN,
            key_len: A::Key::LEN,
            rounds: A::ROUNDS,
            round_keys_len: A::ROUND_KEYS_LEN,
            linear_layer: A::LINEAR_LAYER,
            engines: A::ENGINES,
            family: A::FAMILY,
        }
    }
}

impl CipherInfo {
    /// The same shape and name with another key length and round count, as a research cipher.
    ///
    /// `None` for SEED, and where [`Cipher::info`] would fail to build.
    ///
    /// ```
    /// let aes = blockciphers::CipherInfo::from_name("aes-128").unwrap();
    /// // What crypto-js makes of a 20-byte key.
    /// assert_eq!(aes.variant(20, 11).unwrap().rounds(), 11);
    /// ```
    pub fn variant(&self, key_len: usize, rounds: usize) -> Option<Self> {
        let round_keys_len = self.block_len.checked_mul(rounds.checked_add(1)?)?;
        let fits = (1..=round_keys_len).contains(&key_len) && round_keys_len <= MAX_ROUND_KEYS_LEN;
        (self.family.is_some() && fits && rounds > 0 && key_len.is_multiple_of(self.rows))
            .then_some(Self { status: Status::Research, key_len, rounds, round_keys_len, ..*self })
    }

    #[inline]
    pub(crate) fn aes_key_len(&self) -> Option<usize> {
        self.family?.aes_key_len(self.key_len, self.rounds)
    }

    /// The backends that this cipher has and this CPU runs.
    pub fn backends(&self) -> impl Iterator<Item = Backend> + Clone {
        Backend::available().filter(|&backend| Choice::named(backend, self.engines).is_ok())
    }

    /// The name, such as `aes-128`.
    #[inline]
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// How far the cipher can be trusted.
    #[inline]
    pub const fn status(&self) -> Status {
        self.status
    }

    /// Rows of bytes in the state.
    #[inline]
    pub const fn rows(&self) -> usize {
        self.rows
    }

    /// Columns of bytes in the state.
    #[inline]
    pub const fn columns(&self) -> usize {
        self.block_len / self.rows
    }

    /// The length of a block in bytes.
    #[inline]
    pub const fn block_len(&self) -> usize {
        self.block_len
    }

    /// The length of a key in bytes.
    #[inline]
    pub const fn key_len(&self) -> usize {
        self.key_len
    }

    /// The number of rounds.
    #[inline]
    pub const fn rounds(&self) -> usize {
        self.rounds
    }

    /// The bytes of round keys for one direction.
    #[inline]
    pub const fn round_keys_len(&self) -> usize {
        self.round_keys_len
    }

    /// The offsets of ShiftRows and the matrix of MixColumns. SEED has neither.
    #[inline]
    pub const fn linear_layer(&self) -> Option<(&'static [usize], Matrix)> {
        self.linear_layer
    }
}

impl fmt::Debug for CipherInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CipherInfo").field("name", &self.name).finish_non_exhaustive()
    }
}

impl fmt::Display for CipherInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl PartialEq for CipherInfo {
    fn eq(&self, other: &Self) -> bool {
        let parts = |info: &Self| {
            (info.name, info.status, info.block_len, info.key_len, info.rounds, info.linear_layer)
        };
        parts(self) == parts(other)
    }
}

impl Eq for CipherInfo {}

impl Mode {
    /// Checks that the mode is defined for a cipher. Its description decides, not its name.
    ///
    /// # Errors
    /// [`Error::BlockLength`] or [`Error::Unsupported`] if it is not.
    pub fn check_cipher(self, cipher: &CipherInfo) -> Result<(), Error> {
        check_cipher(self, cipher.block_len, cipher.aes_key_len())
    }

    /// The length of a key: the cipher's, or twice that for XTS.
    pub const fn key_len(self, cipher: &CipherInfo) -> usize {
        cipher.key_len * if matches!(self, Self::Xts) { 2 } else { 1 }
    }

    /// The length of an IV, nonce or tweak. GCM, CCM, Adiantum and HCTR2 accept others besides this
    /// usual one.
    pub const fn iv_len(self, cipher: &CipherInfo) -> usize {
        if let Some(len) = self.rules().2 { len } else { cipher.block_len }
    }
}
