//! Modes of operation.
//!
//! Each public type is a thin generic shell around functions on a [`Direction`], which are compiled
//! here. Those run a fused kernel for AES on hardware, and otherwise call the cipher's block kernel
//! on a scratch buffer.
//!
//! [`Direction`]: crate::engine::Direction

pub mod adiantum;
mod any;
mod cbc;
mod cfb;
mod ctr;
mod ecb;
mod gcm;
mod ofb;
mod xts;

pub use adiantum::Adiantum;
pub use any::{AnyMode, Mode};
pub use cbc::Cbc;
pub use cfb::Cfb;
pub use ctr::Ctr;
pub use ecb::Ecb;
pub use gcm::{Gcm, Tag};
pub use ofb::Ofb;
pub use xts::Xts;

use crate::bytes::{ByteArray, wipe};
use crate::{Encrypt, Error};
use core::fmt;

/// Enough for the bitsliced kernels to reach their speed; less where stacks are tiny.
const SCRATCH_LEN: usize = if cfg!(target_os = "none") { 512 } else { 4096 };

/// Calls `work` on each chunk of `data`, which is whole blocks, with a scratch buffer as long.
#[inline(always)]
fn with_scratch(block_len: usize, data: &mut [u8], mut work: impl FnMut(&mut [u8], &mut [u8])) {
    let (mut small, mut large);
    // Short messages should not pay for clearing the large buffer.
    let scratch = if data.len() <= 256 {
        small = [0; 256];
        &mut small[..data.len()]
    } else {
        large = [0; SCRATCH_LEN];
        let blocks = SCRATCH_LEN / block_len.next_power_of_two();
        &mut large[..data.len().min(blocks * block_len)]
    };
    for chunk in data.chunks_mut(scratch.len().max(1)) {
        work(chunk, &mut scratch[..chunk.len()]);
    }
    wipe(scratch);
}

/// A block of a mode's state, wiped on drop. The alignment keeps a move from copying it in pieces,
/// which would stall the kernel's first load. So would sharing bytes with an error in a `Result`,
/// which is why the modes are `repr(C)` with their registers last.
#[derive(Clone)]
#[repr(align(16))]
struct Register<B: ByteArray>(B);

impl<B: ByteArray> Register<B> {
    #[inline]
    fn new(block: &[u8]) -> Self {
        let mut register = B::ZERO;
        register.as_mut()[..block.len()].copy_from_slice(block);
        Self(register)
    }

    #[inline]
    fn block(&mut self, cipher: &impl Encrypt) -> &mut [u8] {
        &mut self.0.as_mut()[..cipher.block_len()]
    }
}

impl<B: ByteArray> Drop for Register<B> {
    #[inline]
    fn drop(&mut self) {
        wipe(self.0.as_mut());
    }
}

/// `Debug` for modes that hold secrets beside their `cipher`.
macro_rules! debug_without_state {
    ($($mode:ident),*) => {$(
        impl<C: Encrypt + fmt::Debug> fmt::Debug for $mode<C> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($mode)).field("cipher", &self.cipher).finish_non_exhaustive()
            }
        }
    )*};
}

debug_without_state!(Cbc, Cfb, Ctr, Gcm, Ofb);

#[inline]
fn check_iv(cipher: &impl Encrypt, iv: &[u8]) -> Result<(), Error> {
    let (expected, actual) = (cipher.block_len(), iv.len());
    if expected == actual { Ok(()) } else { Err(Error::IvLength { expected, actual }) }
}

#[inline]
fn check_128_bit_block(cipher: &impl Encrypt) -> Result<(), Error> {
    match cipher.block_len() {
        16 => Ok(()),
        actual => Err(Error::BlockLength { expected: 16, actual }),
    }
}

#[inline]
fn check_at_most(actual: usize, maximum: u64) -> Result<(), Error> {
    let actual = actual as u64;
    if actual <= maximum { Ok(()) } else { Err(Error::TooLong { maximum, actual }) }
}

#[inline]
fn check_at_least(actual: usize, minimum: usize) -> Result<(), Error> {
    if actual >= minimum { Ok(()) } else { Err(Error::TooShort { minimum, actual }) }
}

/// Splits a stream's next data into what the `unused` keystream covers, whole blocks, and a tail.
#[inline(always)]
fn split_stream(data: &mut [u8], unused: usize, block_len: usize) -> [&mut [u8]; 3] {
    let (head, rest) = data.split_at_mut(unused.min(data.len()));
    let (blocks, tail) =
        rest.split_at_mut(rest.len() - crate::bytes::excess(rest.len(), block_len));
    [head, blocks, tail]
}
