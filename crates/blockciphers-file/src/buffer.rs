//! Room for one segment.

use crate::Error;
use alloc::vec::Vec;
use core::fmt;

/// It grows within its first allocation, so a short file never touches the rest of its pages. It is wiped on drop.
pub struct Buffer(Vec<u8>);

impl Buffer {
    pub fn new(capacity: usize) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(capacity).map_err(|_| Error::OutOfMemory)?;
        Ok(Self(bytes))
    }

    /// The first `len` bytes.
    pub fn start(&mut self, len: usize) -> &mut [u8] {
        self.0.resize(self.0.len().max(len), 0);
        &mut self.0[..len]
    }

    /// Reads once, from `filled` up to at most `len`, and says whether the input may have more.
    #[cfg(feature = "std")]
    pub fn read_more(
        &mut self,
        input: &mut impl std::io::Read,
        filled: &mut usize,
        len: usize,
    ) -> std::io::Result<bool> {
        let end = len.min(self.0.len().max(4 * *filled + (16 << 10)));
        match input.read(&mut self.start(end)[*filled..]) {
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => Ok(true),
            read => read.inspect(|count| *filled += count).map(|count| count > 0),
        }
    }
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffer").finish_non_exhaustive()
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.0.fill(0);
        zeroize::optimization_barrier(&self.0[..]);
    }
}
