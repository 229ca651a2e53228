//! Modes of operation.
//!
//! Each public type is a thin generic shell around functions on a [`Direction`], which are compiled
//! here. Those define the mode over the cipher's block kernel, and first offer the data to the
//! engine, which may have a kernel for the whole mode.
//!
//! [`Direction`]: crate::engine::Direction

#[macro_use]
mod authenticated;

mod adiantum;
mod batch;
mod cbc;
mod ccm;
mod cfb;
mod cfb8;
mod chained;
mod cmac;
#[cfg(feature = "alloc")]
mod combined;
mod counter;
mod ctr;
mod cts;
mod ecb;
mod gcm;
mod gcm_blocks;
mod gcm_pieces;
mod gcm_siv;
mod hctr2;
mod holding;
mod key_wrap;
mod ofb;
mod ofb8;
mod padded;
mod shared;
mod transfer;
mod xts;

#[cfg(feature = "__internals")]
pub use adiantum::nh_poly1305;
pub use adiantum::{Adiantum, AdiantumKeys};
pub use authenticated::{Authenticated, Tag, check_tag_choice};
pub use cbc::Cbc;
pub use ccm::Ccm;
pub use cfb::Cfb;
pub use cfb8::Cfb8;
pub use chained::Chained;
pub use cmac::Cmac;
pub use ctr::{Ctr, Ctr32};
pub use ecb::Ecb;
pub use gcm::{Gcm, GcmKey};
pub use gcm_pieces::{GcmSealer, OwnedGcmSealer, Pieces, UnverifiedGcmOpener};
pub use gcm_siv::GcmSiv;
pub use hctr2::{Hctr2, Hctr2Keys};
pub use key_wrap::KeyWrap;
pub use ofb::Ofb;
pub use ofb8::Ofb8;
pub use shared::{Decrypting, Encrypting, check_at_least};
pub use transfer::{Transfer, apart, check_room};
pub use xts::{Xts, XtsKeys};

use holding::{holding, holding_prepared};
use shared::*;
