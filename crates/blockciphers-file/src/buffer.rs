//! Room for one segment.

use alloc::{vec, vec::Vec};

/// Only the part that was used is wiped on drop, so a short file never touches the rest of its pages.
pub struct Buffer {
    bytes: Vec<u8>,
    pub used: usize,
}

impl Buffer {
    pub fn new(len: usize) -> Self {
        Self { bytes: vec![0; len], used: 0 }
    }

    /// The first `len` bytes.
    pub fn start(&mut self, len: usize) -> &mut [u8] {
        self.used = self.used.max(len);
        &mut self.bytes[..len]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.bytes[..self.used].fill(0);
        zeroize::optimization_barrier(&self.bytes[..self.used]);
    }
}
