//! Targets with no vector backend.

use crate::backend::Backend;

#[path = "absent.rs"]
mod absent;

pub use absent::{Absent as Hardware, Absent as Shuffles};
pub type ByteMultiplier = absent::Absent;
pub type Vaes512 = absent::Absent;

impl absent::Absent {
    pub const ADDS_KEY_FIRST: bool = false;

    #[inline]
    pub fn fastest() -> Option<Self> {
        None
    }

    #[inline]
    pub fn detect(_: Backend) -> Option<Self> {
        None
    }

    pub fn backend(self) -> Backend {
        match self {}
    }

    pub fn vector_len(self) -> usize {
        match self {}
    }

    pub fn vaes512(self) -> Option<Vaes512> {
        match self {}
    }

    pub fn byte_multiplier(self) -> Option<ByteMultiplier> {
        match self {}
    }
}
