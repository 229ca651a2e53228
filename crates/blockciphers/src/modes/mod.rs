//! Modes of operation.
//!
//! Each public type is a thin generic shell around functions on a [`Direction`], which are compiled
//! here. Those define the mode over the cipher's block kernel, and first offer the data to the
//! engine, which may have a kernel for the whole mode.
//!
//! [`Direction`]: crate::engine::Direction

mod adiantum;
mod authenticated;
mod batch;
mod cbc;
mod ccm;
mod cfb;
mod cfb8;
mod cmac;
mod ctr;
mod cts;
mod ecb;
mod gcm;
mod gcm_pieces;
mod gcm_siv;
mod hctr2;
mod key_wrap;
mod ofb;
mod padded;
mod transfer;
mod xts;

pub use adiantum::Adiantum;
#[cfg(feature = "__internals")]
pub use adiantum::nh_poly1305;
pub use authenticated::{Authenticated, Tag};
pub use cbc::Cbc;
pub use ccm::Ccm;
pub use cfb::Cfb;
pub use cfb8::Cfb8;
pub use cmac::Cmac;
pub use ctr::{Counting, Ctr};
pub use ecb::Ecb;
pub use gcm::Gcm;
pub use gcm_pieces::{GcmSealer, Pieces, UnverifiedGcmOpener};
pub use gcm_siv::GcmSiv;
pub use hctr2::Hctr2;
pub use key_wrap::KeyWrap;
pub use ofb::Ofb;
pub use transfer::{Transfer, apart, check_room};
pub use xts::Xts;

use crate::arch::{Buffers, Scratch};
use crate::bytes::{ByteArray, excess, wipe};
use crate::error::Error;
use crate::key::Encrypt;
use crate::mode::Mode;
use core::fmt;

/// Enough for the bitsliced kernels to reach their speed; less where stacks are tiny.
const SCRATCH_LEN: usize = if cfg!(target_os = "none") { 512 } else { 4096 };

/// Calls `work` on each chunk of `data`, which is whole blocks, with a scratch buffer as long.
#[inline(always)]
fn with_scratch(block_len: usize, mut data: Buffers, mut work: impl FnMut(Buffers, &mut [u8])) {
    let mut scratch = Scratch::<u8, SCRATCH_LEN>::new();
    let blocks = SCRATCH_LEN >> block_len.next_power_of_two().trailing_zeros();
    let scratch = scratch.filled(data.len().min(blocks * block_len), 0);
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

debug_without_state!(Cbc, Cfb, Cfb8, Cmac, Ctr, Gcm, Hctr2, Ofb);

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

impl Mode {
    /// Checks a cipher for the modes that are defined over AES alone, by its key's length if it is AES.
    pub(crate) fn check_aes(self, aes_key_len: Option<usize>) -> Result<(), Error> {
        let (allowed, what): (&[usize], _) = if self == Self::Adiantum {
            (&[32], "any cipher but aes-256")
        } else if self == Self::GcmSiv {
            (&[16, 32], "any cipher but aes-128 and aes-256")
        } else {
            (&[16, 24, 32], "any cipher but AES")
        };
        let is_allowed = aes_key_len.is_some_and(|len| allowed.contains(&len));
        if is_allowed { Ok(()) } else { Err(Error::Unsupported { mode: self, what }) }
    }
}

#[inline]
fn check_at_most(actual: u64, maximum: u64) -> Result<(), Error> {
    if actual <= maximum { Ok(()) } else { Err(Error::TooLong { maximum, actual }) }
}

#[inline]
pub fn check_at_least(actual: usize, minimum: usize) -> Result<(), Error> {
    if actual >= minimum { Ok(()) } else { Err(Error::TooShort { minimum, actual }) }
}

/// Splits a stream's next data into what the `unused` keystream covers, whole blocks, and a tail.
#[inline(always)]
fn split_stream(mut data: Buffers<'_>, unused: usize, block_len: usize) -> [Buffers<'_>; 3] {
    let head = data.take_up_to(unused);
    [head, data.take_up_to(data.len() - excess(data.len(), block_len)), data]
}

/// Runs a keystream of whole 16-byte blocks over data of any length.
#[inline(always)]
fn with_tail(mut data: Buffers, mut keystream: impl FnMut(Buffers)) {
    keystream(data.take_batches(16));
    if !data.is_empty() {
        let mut block = Register([0; 16]);
        keystream((&mut block.0).into());
        data.xor(&block.0);
    }
}
