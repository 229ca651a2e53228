//! What stands in for an instruction set that the target does not have.

use crate::arch::{Buffers, Runs};

/// An instruction set that does not exist here.
#[derive(Clone, Copy)]
pub enum Absent {}

impl<K> Runs<K> for Absent {
    fn run(self, _: K, _: &[u8], _: Buffers) {
        match self {}
    }
}
