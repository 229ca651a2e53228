//! Output feedback, a byte at a time.

use super::{Register, apart, cfb8, check_iv, holding};
use crate::arch::{Buffers, DataIndependentTiming};
use crate::bytes::ByteArray;
use crate::error::Error;
use crate::key::Encrypt;

/// OFB with 8-bit feedback, which is what mcrypt means by "OFB". Use it only to read such data: its keystream
/// repeats far sooner than [`Ofb`](super::Ofb)'s, and an IV of equal bytes can make it constant.
///
/// Every byte costs a block, and tampering is not detected. Each call continues the stream.
///
/// ```
/// use blockciphers::{Aes128Enc, Ofb8};
///
/// # let (key, iv) = ([1; 16], [2; 16]);
/// let (cipher, mut data) = (Aes128Enc::new(&key), *b"any length");
/// Ofb8::new(&cipher, &iv).apply_keystream(&mut data);
/// Ofb8::new(&cipher, &iv).apply_keystream(&mut data);
/// assert_eq!(&data, b"any length");
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Ofb8<C: Encrypt> {
    pub(super) cipher: C,
    /// The last block's worth of keystream.
    window: Register<C::Buffer>,
}

impl<C: Encrypt> Ofb8<C> {
    /// Takes a cipher or a reference to one.
    #[inline]
    pub fn new(cipher: C, iv: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        holding(&cipher, |cipher| Self { cipher, window: Register::new(iv.as_ref()) })
    }

    /// As [`new`](Self::new), for an IV whose length is checked at run time.
    ///
    /// # Errors
    /// [`Error::IvLength`] unless the IV is one block long.
    #[inline]
    pub fn try_new(cipher: C, iv: &[u8]) -> Result<Self, Error> {
        check_iv(&cipher, iv)?;
        holding(&cipher, |cipher| Ok(Self { cipher, window: Register::new(iv) }))
    }

    /// Encrypts or decrypts in place.
    pub fn apply_keystream(&mut self, data: &mut [u8]) {
        self.apply(data.into());
    }

    /// As [`apply_keystream`](Self::apply_keystream), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] if `output` is shorter than `input`.
    pub fn apply_keystream_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.apply(data))
    }

    fn apply(&mut self, data: Buffers) {
        let _timing = DataIndependentTiming::enable();
        cfb8::feed_back::<true>(
            self.cipher.forward(),
            self.window.block(&self.cipher),
            data.copied(),
        );
    }
}
