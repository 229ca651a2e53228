//! What stands in for an instruction set that the target does not have.

use crate::arch::{Buffers, Runs};
use crate::backend::Backend;

/// An instruction set that does not exist here.
#[derive(Clone, Copy)]
pub enum Absent {}

impl<K> Runs<K> for Absent {
    fn run(self, _: K, _: &[u8], _: Buffers) {
        match self {}
    }
}

#[allow(dead_code, reason = "each target lacks something else")]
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

    pub fn vector_len(self) -> usize {
        match self {}
    }

    pub fn vaes512(self) -> Option<Self> {
        match self {}
    }

    pub fn byte_multiplier(self) -> Option<Self> {
        match self {}
    }
}
