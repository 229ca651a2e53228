//! Output feedback.

use super::{Keystream, Register, apart, check_iv, continue_stream, holding};
use crate::arch::{Buffers, DataIndependentTiming};
use crate::bytes::{ByteArray, excess};
use crate::engine::{Forward, Work};
use crate::error::Error;
use crate::key::Encrypt;

/// OFB, as in SP 800-38A.
///
/// No IV may be used twice with one key, and tampering is not detected. Each call continues the
/// stream, from any byte.
///
/// ```
/// use blockciphers::{Aes128Enc, Ofb};
///
/// # let (key, iv) = ([1; 16], [2; 16]);
/// let (cipher, mut data) = (Aes128Enc::new(&key), *b"any length");
/// Ofb::new(&cipher, &iv).apply_keystream(&mut data);
/// Ofb::new(&cipher, &iv).apply_keystream(&mut data);
/// assert_eq!(&data, b"any length");
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Ofb<C: Encrypt> {
    pub(super) cipher: C,
    /// How many bytes at the end of `keystream` are still to be used.
    unused: usize,
    keystream: Register<C::Buffer>,
}

impl<C: Encrypt> Ofb<C> {
    /// Takes a cipher or a reference to one.
    #[inline]
    pub fn new(cipher: C, iv: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        holding(&cipher, |cipher| Self { cipher, keystream: Register::new(iv.as_ref()), unused: 0 })
    }

    /// As [`new`](Self::new), for an IV whose length is checked at run time.
    ///
    /// # Errors
    /// [`Error::IvLength`] unless the IV is one block long.
    #[inline]
    pub fn try_new(cipher: C, iv: &[u8]) -> Result<Self, Error> {
        check_iv(&cipher, iv)?;
        holding(&cipher, |cipher| Ok(Self { cipher, keystream: Register::new(iv), unused: 0 }))
    }

    /// Encrypts or decrypts in place.
    #[inline]
    pub fn apply_keystream(&mut self, data: &mut [u8]) {
        self.apply(data.into());
    }

    /// As [`apply_keystream`](Self::apply_keystream), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] if `output` is shorter than `input`.
    #[inline]
    pub fn apply_keystream_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.apply(data))
    }

    #[inline]
    fn apply(&mut self, data: Buffers) {
        let _timing = DataIndependentTiming::enable();
        apply(self.cipher.forward(), self.keystream.block(&self.cipher), &mut self.unused, data);
    }
}

#[inline(always)]
pub(super) fn apply(cipher: Forward, keystream: &mut [u8], unused: &mut usize, data: Buffers) {
    if *unused == 0 && excess(data.len(), keystream.len()) == 0 {
        whole_blocks(cipher, keystream, data);
    } else {
        apply_to_partial_blocks(cipher, keystream, unused, data);
    }
}

#[inline(never)]
fn apply_to_partial_blocks(
    cipher: Forward,
    keystream: &mut [u8],
    unused: &mut usize,
    data: Buffers,
) {
    let len = keystream.len();
    continue_stream(Stream { cipher, keystream }, len, unused, data);
}

struct Stream<'a> {
    cipher: Forward<'a>,
    keystream: &'a mut [u8],
}

impl Keystream for Stream<'_> {
    #[inline(always)]
    fn whole_blocks(&mut self, data: Buffers) {
        whole_blocks(self.cipher, self.keystream, data);
    }

    #[inline(always)]
    fn refill(&mut self) {
        self.cipher.blocks(&mut *self.keystream);
    }

    #[inline(always)]
    fn mix(&mut self, start: usize, data: Buffers) {
        data.xor(&self.keystream[start..]);
    }
}

#[inline(never)]
fn whole_blocks(cipher: Forward, keystream: &mut [u8], data: Buffers) {
    cipher.offer(Work::Ofb, keystream, data, apply_blockwise);
}

#[inline(never)]
fn apply_blockwise(cipher: Forward, keystream: &mut [u8], mut data: Buffers) {
    while let Some(block) = data.take(keystream.len()) {
        cipher.blocks(&mut *keystream);
        block.xor(keystream);
    }
}
