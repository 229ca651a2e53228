//! The ciphers by name.

use crate::any::MAX_ROUND_KEYS_LEN;
use crate::bytes::ByteArray;
use crate::ciphers::Matrix;
use crate::engine::{Choice, Engine, Technique};
use crate::{Algorithm, Backend, Cipher};
use core::fmt;

static CATALOGUE: &[CipherInfo] = &[
    crate::Aes128::info("aes-128", Status::Standard),
    crate::Aes192::info("aes-192", Status::Standard),
    crate::Aes256::info("aes-256", Status::Standard),
    #[cfg(feature = "seed")]
    crate::Seed::info("seed", Status::Standard),
    #[cfg(feature = "rijndael")]
    crate::Rijndael192K128::info("rijndael192-k128", Status::Published),
    #[cfg(feature = "rijndael")]
    crate::Rijndael192K192::info("rijndael192-k192", Status::Published),
    #[cfg(feature = "rijndael")]
    crate::Rijndael192K256::info("rijndael192-k256", Status::Published),
    #[cfg(feature = "rijndael")]
    crate::Rijndael256K128::info("rijndael256-k128", Status::Published),
    #[cfg(feature = "rijndael")]
    crate::Rijndael256K192::info("rijndael256-k192", Status::Published),
    #[cfg(feature = "rijndael")]
    crate::Rijndael256K256::info("rijndael256-k256", Status::Published),
    #[cfg(feature = "research")]
    crate::research::AesK512::info("aes-k512", Status::Research),
    #[cfg(feature = "research")]
    crate::research::AesK1024::info("aes-k1024", Status::Research),
    #[cfg(feature = "research")]
    crate::research::Aes512K128::info("aes512-k128", Status::Insecure),
    #[cfg(feature = "research")]
    crate::research::Aes512K192::info("aes512-k192", Status::Insecure),
    #[cfg(feature = "research")]
    crate::research::Aes512K256::info("aes512-k256", Status::Insecure),
    #[cfg(feature = "research")]
    crate::research::Aes512K512::info("aes512-k512", Status::Research),
    #[cfg(feature = "research")]
    crate::research::Aes512K1024::info("aes512-k1024", Status::Research),
    #[cfg(feature = "research")]
    crate::research::BmcAes128::info("bmc-aes-128", Status::Research),
    #[cfg(feature = "research")]
    crate::research::BmcAes192::info("bmc-aes-192", Status::Research),
    #[cfg(feature = "research")]
    crate::research::BmcAes256::info("bmc-aes-256", Status::Research),
    #[cfg(feature = "research")]
    crate::research::Bmc192K128::info("bmc192-k128", Status::Research),
    #[cfg(feature = "research")]
    crate::research::Bmc192K192::info("bmc192-k192", Status::Research),
    #[cfg(feature = "research")]
    crate::research::Bmc192K256::info("bmc192-k256", Status::Research),
    #[cfg(feature = "research")]
    crate::research::Bmc256K128::info("bmc256-k128", Status::Research),
    #[cfg(feature = "research")]
    crate::research::Bmc256K192::info("bmc256-k192", Status::Research),
    #[cfg(feature = "research")]
    crate::research::Bmc256K256::info("bmc256-k256", Status::Research),
];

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
    pub(crate) engine: fn(Technique) -> &'static Engine,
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
            engine: A::engine,
        }
    }
}

impl CipherInfo {
    /// Every cipher that the enabled features provide.
    pub fn all() -> &'static [Self] {
        CATALOGUE
    }

    /// The cipher with this name, in either case.
    pub fn from_name(name: &str) -> Option<&'static Self> {
        CATALOGUE.iter().find(|info| info.name.eq_ignore_ascii_case(name))
    }

    /// The backends that this cipher has and this CPU runs.
    pub fn backends(&self) -> impl Iterator<Item = Backend> + Clone {
        Backend::available().filter(|&backend| Choice::named(backend, self.engine).is_ok())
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
