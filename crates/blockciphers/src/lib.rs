//! Fast block ciphers and the modes that people deploy, constant-time by default, without `std` or
//! allocation.
//!
//! With the features `alloc` and `getrandom`, the library draws the key and each nonce:
//!
//! ```
//! # #[cfg(all(feature = "alloc", feature = "getrandom"))] {
//! use blockciphers::{Aes256, Xaes256Gcm};
//!
//! let key = Aes256::generate_key()?;
//! let cipher = Xaes256Gcm::new(&key);
//! let sealed = cipher.seal_combined(b"users.email", b"ada@example.org")?;
//! assert_eq!(cipher.open_combined(b"users.email", &sealed)?, b"ada@example.org");
//! # }
//! # Ok::<(), blockciphers::Error>(())
//! ```
//!
//! Without them, [`Xaes256Gcm::seal`] works in place, under a nonce of yours.
//!
//! | For | Use |
//! | --- | --- |
//! | Messages | [`Xaes256Gcm`]; [`Gcm`] where a protocol counts the nonces; [`GcmSiv`] if one might repeat. They detect tampering |
//! | Disk sectors | [`Xts`], or [`Adiantum`] on CPUs without AES instructions |
//! | File names | [`Hctr2`] |
//! | Keys | [`KeyWrap`] |
//! | Existing formats | [`Ccm`], [`Cmac`], [`Cbc`], [`Ctr`], [`Cfb`], [`Cfb8`], [`Ofb`], [`Ofb8`], [`Ecb`], with a [`Padding`] if need be |
//! | Code that is generic over the cipher | [`BlockCipher`] |
//! | A cipher or mode named at run time | [`CipherInfo`], [`AnyCipher`], [`AnyMode`] and [`AnyStream`] |
//! | A variant of your own, or a round step by step | [`describe`] |
//!
//! Every mode works in place, and its `_into` methods read one buffer and write another.
//!
//! A key picks the fastest constant-time [`Backend`] when it is made. No build flags are needed.
//! The code has had no outside audit.
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `gcm`, `gcm-siv`, `ccm`, `cmac`, `kw`, `xts`, `adiantum`, `hctr2`, `ecb`, `cbc`, `ctr`, `cfb`, `cfb8`, `ofb`, `ofb8` | yes | That mode, with its variants. `gcm` has XAES too |
//! | `all-modes` | yes | All of them, with [`CipherInfo`] and the `Any…` types |
//! | `rijndael` | yes | Rijndael with 192- and 256-bit blocks |
//! | `seed` | yes | SEED |
//! | `research` | no | Long-key AES, AES-512 and BMC-AES, which must not protect data |
//! | `alloc` | no | `open_combined`, and the `Vec` calls of RustCrypto's traits |
//! | `getrandom` | no | `generate_key`, `seal_combined` if there is `alloc`, and RustCrypto's `Generate` |
//! | `std` | no | `alloc`, and [`Error`] converts to `std::io::Error`. On Unix and Windows, `getrandom` converts it too |
//! | `cipher` | no | RustCrypto's `cipher` traits for every cipher, and for CTR |
//! | `aead` | no | RustCrypto's `aead` traits for the modes with a tag |
//! | `digest` | no | RustCrypto's `Mac` for CMAC |
#![no_std]
#![warn(clippy::missing_errors_doc)]
#![cfg_attr(
    not(all(feature = "all-modes", feature = "research", feature = "seed")),
    allow(
        dead_code,
        unused_imports,
        unused_macros,
        reason = "shared code that the chosen features do not use"
    )
)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(blockciphers_emit_armv7, feature(arm_target_feature, stdarch_arm_neon_intrinsics))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", all(feature = "getrandom", any(unix, windows))))]
extern crate std;

#[macro_use]
mod unroll;
#[macro_use]
mod arch;

#[cfg(feature = "all-modes")]
mod any;
#[cfg(vectors = "armv7")]
mod armv7;
mod backend;
mod block;
mod bytes;
mod catalogue;
mod checks;
mod ciphers;
mod engine;
mod error;
mod field;
mod kernels;
mod key;
mod mode;
mod modes;
mod names;
mod padding;
mod rustcrypto;
mod word;

pub mod describe;
#[cfg(feature = "research")]
pub mod research;

#[cfg(feature = "aead")]
pub use aead;
#[cfg(feature = "cipher")]
pub use cipher;
#[cfg(feature = "digest")]
pub use digest;
/// What [`Cipher::generate_key`] returns a key in.
#[cfg(feature = "getrandom")]
pub use zeroize::Zeroizing;

#[cfg(feature = "all-modes")]
pub use any::{AnyCipher, AnyMode, AnyStream, Purpose};
pub use arch::{DataIndependentTiming, erase_traces};
pub use backend::Backend;
#[cfg(feature = "seed")]
pub use catalogue::Seed;
pub use catalogue::{Aes128, Aes128Enc, Aes192, Aes192Enc, Aes256, Aes256Enc};
#[cfg(feature = "all-modes")]
pub use catalogue::{CipherInfo, Status};
#[cfg(feature = "rijndael")]
pub use catalogue::{
    Rijndael192K128, Rijndael192K192, Rijndael192K256, Rijndael256K128, Rijndael256K192,
    Rijndael256K256,
};
pub use error::Error;
pub use key::{BlockCipher, Cipher, Decrypt, Encrypt, EncryptOnly};
pub use mode::Mode;
#[cfg(feature = "adiantum")]
pub use modes::adiantum::Adiantum;
#[cfg(feature = "cbc")]
pub use modes::cbc::Cbc;
#[cfg(feature = "ccm")]
pub use modes::ccm::Ccm;
#[cfg(feature = "cfb")]
pub use modes::cfb::Cfb;
#[cfg(feature = "cfb8")]
pub use modes::cfb8::Cfb8;
#[cfg(feature = "cmac")]
pub use modes::cmac::Cmac;
#[cfg(feature = "ctr")]
pub use modes::ctr::{Ctr, Ctr32};
#[cfg(feature = "ecb")]
pub use modes::ecb::Ecb;
#[cfg(feature = "gcm")]
pub use modes::gcm::{Gcm, GcmSealer, OwnedGcmSealer, UnverifiedGcmOpener, Xaes256Gcm};
#[cfg(feature = "gcm-siv")]
pub use modes::gcm_siv::GcmSiv;
#[cfg(feature = "hctr2")]
pub use modes::hctr2::Hctr2;
#[cfg(feature = "kw")]
pub use modes::key_wrap::KeyWrap;
#[cfg(feature = "ofb")]
pub use modes::ofb::Ofb;
#[cfg(feature = "ofb8")]
pub use modes::ofb8::Ofb8;
pub use modes::shared::{Chained, Decrypting, Encrypting, Tag};
#[cfg(feature = "xts")]
pub use modes::xts::Xts;
pub use padding::Padding;

/// For this repository's checks: building blocks that have published vectors or limits of their own.
#[cfg(feature = "__internals")]
#[doc(hidden)]
pub mod __internals {
    pub use crate::ciphers::seed::SBOXES as SEED_SBOXES;
    pub use crate::modes::adiantum::{Vectors, nh_poly1305, poly1305::Poly1305};
    pub use crate::modes::gcm::key::check_lengths as check_gcm_lengths;

    /// POLYVAL of whole blocks, on the multiplier that the cipher's backend has.
    pub fn polyval(beside: &crate::AnyCipher, mut key: [u8; 16], blocks: &[u8]) -> [u8; 16] {
        use crate::engine::{HashKey, Hasher};
        let (cipher, mut hash_key, mut hash) =
            (crate::Encrypt::forward(beside), HashKey::ZERO, [0; 16]);
        hash_key.set::<false>(cipher, &mut key, usize::MAX);
        Hasher::<false> { cipher, key: &hash_key }.absorb(&mut hash, blocks);
        hash
    }
}

#[cfg(all(doctest, feature = "alloc", feature = "getrandom"))]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
