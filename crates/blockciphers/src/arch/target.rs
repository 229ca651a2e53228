//! Targets with no vector backend.

use super::Runs;
use crate::Backend;

/// An instruction set that does not exist here.
#[derive(Clone, Copy)]
pub enum Absent {}

pub use {Absent as Hardware, Absent as Shuffles};

impl Absent {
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
}

impl<K> Runs<K> for Absent {
    fn run(self, _: K, _: &[u8], _: &mut [u8]) {
        match self {}
    }
}
