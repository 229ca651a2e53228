//! Output feedback.

use super::{Register, apart, check_iv, split_stream};
use crate::arch::Buffers;
use crate::bytes::{ByteArray, excess};
use crate::engine::{Chain, Forward};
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
        Self { cipher, keystream: Register::new(iv.as_ref()), unused: 0 }
    }

    /// As [`new`](Self::new), for an IV whose length is checked at run time.
    #[inline]
    pub fn try_new(cipher: C, iv: &[u8]) -> Result<Self, Error> {
        check_iv(&cipher, iv).map(|()| Self { cipher, keystream: Register::new(iv), unused: 0 })
    }

    /// Encrypts or decrypts in place.
    #[inline]
    pub fn apply_keystream(&mut self, data: &mut [u8]) {
        self.apply(data.into());
    }

    /// As [`apply_keystream`](Self::apply_keystream), from `input` to the start of `output`.
    #[inline]
    pub fn apply_keystream_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.apply(data))
    }

    #[inline]
    pub(crate) fn apply(&mut self, data: Buffers) {
        if self.unused == 0 && excess(data.len(), self.cipher.block_len()) == 0 {
            apply(self.cipher.forward(), self.keystream.block(&self.cipher), data);
        } else {
            self.apply_to_partial_blocks(data);
        }
    }

    #[inline(never)]
    fn apply_to_partial_blocks(&mut self, data: Buffers) {
        let (cipher, keystream) = (self.cipher.forward(), self.keystream.block(&self.cipher));
        let len = keystream.len();
        let [head, blocks, tail] = split_stream(data, self.unused, len);
        let start = len - self.unused;
        self.unused -= head.len();
        head.xor(&keystream[start..]);
        apply(cipher, keystream, blocks);
        if !tail.is_empty() {
            self.unused = len - tail.len();
            cipher.blocks(&mut *keystream);
            tail.xor(keystream);
        }
    }
}

#[inline(never)]
fn apply(cipher: Forward, keystream: &mut [u8], data: Buffers) {
    cipher.chain(Chain::Ofb, keystream, data, apply_blockwise);
}

#[inline(never)]
fn apply_blockwise(cipher: Forward, keystream: &mut [u8], mut data: Buffers) {
    while let Some(block) = data.take(keystream.len()) {
        cipher.blocks(&mut *keystream);
        block.xor(keystream);
    }
}
