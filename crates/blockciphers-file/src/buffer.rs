//! Room for one segment.

use std::io::{self, ErrorKind, Read};

/// Only the part that was used is wiped on drop, so a short file never touches the rest of its pages.
pub struct Buffer {
    bytes: Vec<u8>,
    used: usize,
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

    /// Reads until `filled` has reached `len` or the input ends. After an error, it can go on from there.
    pub fn fill(
        &mut self,
        input: &mut impl Read,
        filled: &mut usize,
        len: usize,
    ) -> io::Result<()> {
        // Until the input has said how much it wrote, any of it may hold plaintext.
        let used = self.used;
        fill(input, self.start(len), filled)?;
        self.used = used.max(*filled);
        Ok(())
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.bytes[..self.used].fill(0);
        zeroize::optimization_barrier(&self.bytes[..self.used]);
    }
}

/// As [`Buffer::fill`], into all of `bytes`.
pub fn fill(input: &mut impl Read, bytes: &mut [u8], filled: &mut usize) -> io::Result<()> {
    while *filled < bytes.len() {
        match input.read(&mut bytes[*filled..]) {
            Ok(0) => break,
            Ok(count) => *filled += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
