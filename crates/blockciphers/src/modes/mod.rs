//! Modes of operation, each behind the feature of its name.
//!
//! A mode's public type is a thin generic shell around functions on a [`Direction`], which are compiled here. Those
//! run the mode's own kernel if the cipher is AES on AES instructions, and otherwise its plain form, which calls the
//! cipher on whole blocks.
//!
//! Each call that touches a secret holds a `DataIndependentTiming`, from the first function that all ways in share.
//!
//! [`Direction`]: crate::engine::Direction

#[macro_use]
pub mod shared;

#[cfg(feature = "adiantum")]
pub mod adiantum;
#[cfg(feature = "cbc")]
pub mod cbc;
#[cfg(feature = "ccm")]
pub mod ccm;
#[cfg(feature = "cfb")]
pub mod cfb;
#[cfg(feature = "cfb8")]
pub mod cfb8;
#[cfg(feature = "cmac")]
pub mod cmac;
#[cfg(feature = "ctr")]
pub mod ctr;
#[cfg(feature = "ecb")]
pub mod ecb;
#[cfg(feature = "gcm")]
pub mod gcm;
#[cfg(feature = "gcm-siv")]
pub mod gcm_siv;
#[cfg(feature = "hctr2")]
pub mod hctr2;
#[cfg(feature = "kw")]
pub mod key_wrap;
#[cfg(feature = "ofb")]
pub mod ofb;
#[cfg(feature = "ofb8")]
pub mod ofb8;
#[cfg(feature = "xts")]
pub mod xts;
