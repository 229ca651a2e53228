//! The ciphers by name.

use super::*;
use crate::error::Error;
#[cfg(feature = "research")]
use crate::research;

static CATALOGUE: &[CipherInfo] = &[
    Aes128::info("aes-128", Status::Standard),
    Aes192::info("aes-192", Status::Standard),
    Aes256::info("aes-256", Status::Standard),
    #[cfg(feature = "seed")]
    Seed::info("seed", Status::Standard),
    #[cfg(feature = "rijndael")]
    Rijndael192K128::info("rijndael192-k128", Status::Published),
    #[cfg(feature = "rijndael")]
    Rijndael192K192::info("rijndael192-k192", Status::Published),
    #[cfg(feature = "rijndael")]
    Rijndael192K256::info("rijndael192-k256", Status::Published),
    #[cfg(feature = "rijndael")]
    Rijndael256K128::info("rijndael256-k128", Status::Published),
    #[cfg(feature = "rijndael")]
    Rijndael256K192::info("rijndael256-k192", Status::Published),
    #[cfg(feature = "rijndael")]
    Rijndael256K256::info("rijndael256-k256", Status::Published),
    #[cfg(feature = "research")]
    research::AesK512::info("aes-k512", Status::Research),
    #[cfg(feature = "research")]
    research::AesK1024::info("aes-k1024", Status::Research),
    #[cfg(feature = "research")]
    research::Aes512K128::info("aes512-k128", Status::Insecure),
    #[cfg(feature = "research")]
    research::Aes512K192::info("aes512-k192", Status::Insecure),
    #[cfg(feature = "research")]
    research::Aes512K256::info("aes512-k256", Status::Insecure),
    #[cfg(feature = "research")]
    research::Aes512K512::info("aes512-k512", Status::Research),
    #[cfg(feature = "research")]
    research::Aes512K1024::info("aes512-k1024", Status::Research),
    #[cfg(feature = "research")]
    research::BmcAes128::info("bmc-aes-128", Status::Research),
    #[cfg(feature = "research")]
    research::BmcAes192::info("bmc-aes-192", Status::Research),
    #[cfg(feature = "research")]
    research::BmcAes256::info("bmc-aes-256", Status::Research),
    #[cfg(feature = "research")]
    research::Bmc192K128::info("bmc192-k128", Status::Research),
    #[cfg(feature = "research")]
    research::Bmc192K192::info("bmc192-k192", Status::Research),
    #[cfg(feature = "research")]
    research::Bmc192K256::info("bmc192-k256", Status::Research),
    #[cfg(feature = "research")]
    research::Bmc256K128::info("bmc256-k128", Status::Research),
    #[cfg(feature = "research")]
    research::Bmc256K192::info("bmc256-k192", Status::Research),
    #[cfg(feature = "research")]
    research::Bmc256K256::info("bmc256-k256", Status::Research),
];

impl CipherInfo {
    /// Every cipher that the enabled features provide.
    pub const fn all() -> &'static [Self] {
        CATALOGUE
    }

    /// The cipher with this name, in either case.
    pub fn from_name(name: &str) -> Option<&'static Self> {
        CATALOGUE.iter().find(|info| info.name().eq_ignore_ascii_case(name))
    }
}

impl core::str::FromStr for &'static CipherInfo {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        CipherInfo::from_name(name).ok_or(Error::UnknownName { kind: "cipher" })
    }
}
