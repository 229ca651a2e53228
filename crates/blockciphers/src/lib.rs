//! Fast block ciphers and the modes that people deploy, constant-time by default, without `std` or
//! allocation.
//!
//! ```
//! use blockciphers::{Aes256Enc, Gcm};
//!
//! # let (key, nonce) = ([7; 32], [9; 12]);
//! let gcm = Gcm::new(Aes256Enc::new(&key));
//! let mut message = *b"attack at dawn";
//! // Never use a nonce twice with one key.
//! let tag = gcm.seal(&nonce, b"header", &mut message)?;
//! gcm.open(&nonce, b"header", &mut message, &tag)?;
//! assert_eq!(&message, b"attack at dawn");
//! # Ok::<(), blockciphers::Error>(())
//! ```
//!
//! | For | Use |
//! | --- | --- |
//! | Messages | [`Gcm`], the only mode here that detects tampering |
//! | Disk sectors | [`Xts`], or [`Adiantum`] on CPUs without AES instructions |
//! | Existing formats | [`Cbc`], [`Ctr`], [`Cfb`], [`Ofb`], [`Ecb`], with a [`Padding`] if need be |
//! | A cipher or mode named at run time | [`CipherInfo`], [`AnyCipher`] and [`AnyMode`] |
//! | A variant of your own | [`describe`] |
//!
//! A key picks the fastest constant-time [`Backend`] when it is made. No build flags are needed.
//! The code has had no outside audit.
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `rijndael` | yes | Rijndael with 192- and 256-bit blocks |
//! | `seed` | yes | SEED |
//! | `research` | no | Long-key AES, AES-512 and BMC-AES, which must not protect data |
//! | `cipher` | no | RustCrypto's `cipher` traits for every cipher |
//! | `aead` | no | RustCrypto's `aead` traits for GCM |
#![no_std]
#![allow(
    clippy::needless_range_loop,
    clippy::modulo_one,
    clippy::erasing_op,
    clippy::identity_op,
    clippy::absurd_extreme_comparisons,
    reason = "kernels index several arrays by one unrolled constant"
)]
#![cfg_attr(
    not(all(feature = "research", feature = "rijndael", feature = "seed")),
    allow(dead_code, unused_imports, reason = "some building blocks serve only optional ciphers")
)]
#![cfg_attr(blockciphers_emit_armv7, feature(arm_target_feature, stdarch_arm_neon_intrinsics))]
#![cfg_attr(
    not(any(
        all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
    )),
    allow(dead_code, unused_imports, unused_macros, reason = "the vector kernels have no caller")
)]

#[macro_use]
mod unroll;

mod any;
mod arch;
mod backend;
mod bytes;
mod catalogue;
mod ciphers;
mod engine;
mod error;
mod field;
mod kernels;
mod key;
mod modes;
mod padding;
#[cfg(any(feature = "cipher", feature = "aead"))]
mod rustcrypto;
mod word;

pub mod describe;

pub use any::AnyCipher;
pub use backend::Backend;
pub use catalogue::{CipherInfo, Status};
pub use ciphers::Algorithm;
pub use ciphers::aes::{Aes128, Aes128Enc, Aes192, Aes192Enc, Aes256, Aes256Enc};
#[cfg(feature = "research")]
pub use ciphers::research;
#[cfg(feature = "rijndael")]
pub use ciphers::rijndael::{
    Rijndael192K128, Rijndael192K192, Rijndael192K256, Rijndael256K128, Rijndael256K192,
    Rijndael256K256,
};
#[cfg(feature = "seed")]
pub use ciphers::seed::Seed;
pub use error::Error;
pub use key::{Cipher, Decrypt, Encrypt, EncryptOnly};
pub use modes::{Adiantum, AnyMode, Cbc, Cfb, Ctr, Ecb, Gcm, Mode, Ofb, Tag, Xts};
pub use padding::Padding;

/// Building blocks that have published vectors of their own.
#[cfg(feature = "__internals")]
#[doc(hidden)]
pub mod __internals {
    pub use crate::ciphers::seed::SBOXES as SEED_SBOXES;
    pub use crate::modes::adiantum::{nh, nh_poly1305, xchacha12};

    pub fn vectors(backend: crate::Backend) -> Option<crate::arch::Shuffles> {
        crate::arch::Unit::detect(backend)?.shuffles()
    }
}
