//! Room for a mode's secrets, which is wiped after use.

use crate::arch::{Buffers, Scratch};
use crate::block::ByteArray;
use crate::bytes::After;
use core::fmt;

/// Enough for the bitsliced kernels to reach their speed; less where stacks are tiny.
pub const SCRATCH_LEN: usize = if cfg!(target_os = "none") { 512 } else { 4096 };

/// Calls `work` on each chunk of `data`, which is whole blocks, with a scratch buffer as long. Out of line, so
/// that a caller that runs a kernel instead does not pay for the stack.
#[inline(never)]
pub fn with_scratch(block_len: usize, mut data: Buffers, mut work: impl FnMut(Buffers, &mut [u8])) {
    if data.is_empty() {
        return;
    }
    let mut scratch = Scratch::<u8, SCRATCH_LEN>::new();
    let blocks = SCRATCH_LEN >> block_len.next_power_of_two().trailing_zeros();
    let scratch = scratch.zeroed(data.len().min(blocks * block_len));
    while !data.is_empty() {
        let chunk = data.take_up_to(scratch.len());
        let len = chunk.len();
        work(chunk, &mut scratch[..len]);
    }
}

/// A block of a mode's state, wiped on drop. The alignment keeps a move from copying it in pieces,
/// which would stall the kernel's first load. So would sharing bytes with an error in a `Result`,
/// which is why the modes are `repr(C)` with their registers last.
#[derive(Clone)]
#[repr(align(16))]
pub struct Register<B: ByteArray>(pub B);

impl<B: ByteArray> Register<B> {
    #[inline(always)]
    pub fn new(block: &[u8]) -> Self {
        // A whole block is copied in one piece, however the compiler optimises.
        if let Some(&whole) = B::split(block).first() {
            return Self(whole);
        }
        let mut register = B::ZERO;
        register.as_mut()[..block.len()].copy_from_slice(block);
        Self(register)
    }

    #[inline(always)]
    pub fn block(&mut self, len: usize) -> &mut [u8] {
        self.0.as_mut().before_mut(len)
    }
}

impl<B: ByteArray> Drop for Register<B> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0 = B::ZERO;
        zeroize::optimization_barrier(&self.0);
    }
}

/// It shows nothing, so that a mode can derive `Debug`.
impl<B: ByteArray> fmt::Debug for Register<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
