//! What most modes need: scratch space, a block of state, and checks of lengths.

use crate::arch::{Buffers, Scratch};
use crate::bytes::{ByteArray, excess, wipe};
use crate::error::{Error, check_iv_len};
use crate::key::Encrypt;
use crate::mode::Mode;
use core::fmt;

/// The direction of a [`Cbc`](super::Cbc), [`Cfb`](super::Cfb) or [`Cfb8`](super::Cfb8) that encrypts.
///
/// Such a mode remembers its last block, so it serves one message in one direction. The compiler infers
/// which from the first call, and refuses the other:
///
/// ```compile_fail,E0599
/// let mut cbc = blockciphers::Cbc::new(blockciphers::Aes128::new(&[1; 16]), &[2; 16]);
/// cbc.encrypt(&mut [0; 16]);
/// cbc.decrypt(&mut [0; 16]);
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Encrypting {}

/// As [`Encrypting`], for one that decrypts.
#[derive(Clone, Copy, Debug)]
pub enum Decrypting {}

/// Enough for the bitsliced kernels to reach their speed; less where stacks are tiny.
pub const SCRATCH_LEN: usize = if cfg!(target_os = "none") { 512 } else { 4096 };

/// Calls `work` on each chunk of `data`, which is whole blocks, with a scratch buffer as long.
#[inline(always)]
pub fn with_scratch(block_len: usize, mut data: Buffers, mut work: impl FnMut(Buffers, &mut [u8])) {
    if data.is_empty() {
        return;
    }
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
pub struct Register<B: ByteArray>(pub B);

impl<B: ByteArray> Register<B> {
    #[inline]
    pub fn new(block: &[u8]) -> Self {
        let mut register = B::ZERO;
        register.as_mut()[..block.len()].copy_from_slice(block);
        Self(register)
    }

    #[inline]
    pub fn block(&mut self, cipher: &impl Encrypt) -> &mut [u8] {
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
    ($($mode:ident$(<$direction:ident>)?),*) => {$(
        impl<C: Encrypt + fmt::Debug, $($direction)?> fmt::Debug for super::$mode<C, $($direction)?> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($mode)).field("cipher", &self.cipher).finish_non_exhaustive()
            }
        }
    )*};
}

debug_without_state!(Cbc<D>, Cfb<D>, Cfb8<D>, Cmac, Ctr, Ctr32, Gcm, Hctr2, Ofb, Ofb8);

#[inline]
pub fn check_iv(cipher: &impl Encrypt, iv: &[u8]) -> Result<(), Error> {
    check_iv_len(iv, cipher.block_len()..=cipher.block_len())
}

#[inline]
pub fn check_128_bit_block(cipher: &impl Encrypt) -> Result<(), Error> {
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
pub fn check_at_most(actual: u64, maximum: u64) -> Result<(), Error> {
    if actual <= maximum { Ok(()) } else { Err(Error::TooLong { maximum, actual }) }
}

#[inline]
pub fn check_at_least(actual: usize, minimum: usize) -> Result<(), Error> {
    if actual >= minimum { Ok(()) } else { Err(Error::TooShort { minimum, actual }) }
}

/// Splits a stream's next data into what the `unused` keystream covers, whole blocks, and a tail.
#[inline(always)]
pub fn split_stream(mut data: Buffers<'_>, unused: usize, block_len: usize) -> [Buffers<'_>; 3] {
    let head = data.take_up_to(unused);
    [head, data.take_up_to(data.len() - excess(data.len(), block_len)), data]
}

/// How a stream mode goes on from any byte.
pub trait Keystream {
    /// Runs whole blocks, starting at a block's edge.
    fn whole_blocks(&mut self, data: Buffers);
    /// Makes the next block of keystream.
    fn refill(&mut self);
    /// Runs bytes that lie inside the current block of keystream, from `start`.
    fn mix(&mut self, start: usize, data: Buffers);
}

/// Runs data of any length. `unused` is how much of the current block of keystream is left.
#[inline(always)]
pub fn continue_stream(
    mut stream: impl Keystream,
    block_len: usize,
    unused: &mut usize,
    mut data: Buffers,
) {
    let (start, head) = (block_len - *unused, data.take_up_to(*unused));
    *unused -= head.len();
    stream.mix(start, head);
    stream.whole_blocks(data.take_up_to(data.len() - excess(data.len(), block_len)));
    if !data.is_empty() {
        *unused = block_len - data.len();
        stream.refill();
        stream.mix(0, data);
    }
}

/// Runs a keystream of whole 16-byte blocks over data of any length.
#[inline(always)]
pub fn with_tail(mut data: Buffers, mut keystream: impl FnMut(Buffers)) {
    keystream(data.take_batches(16));
    if !data.is_empty() {
        let mut block = Register([0; 16]);
        keystream((&mut block.0).into());
        data.xor(&block.0);
    }
}
