//! Electronic codebook.

use super::shared::{Holder, Transfer, apart, holding, padded};
use crate::arch::{Buffers, DataIndependentTiming};
use crate::checks::check_whole_blocks;
use crate::error::Error;
use crate::key::{Decrypt, Encrypt};
use crate::padding::Padding;

/// Each block on its own. **Equal blocks show through**, so use it only to build other modes or to
/// read old data.
///
/// Needs the feature `ecb`.
///
/// ```
/// use blockciphers::{Aes128, Ecb};
///
/// let mut data = [0; 32];
/// Ecb::new(Aes128::new(&[1; 16])).encrypt(&mut data)?;
/// assert_eq!(data[..16], data[16..]);
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ecb<C> {
    cipher: C,
}

holder!(Ecb<C>);

impl<C: Encrypt> Ecb<C> {
    /// Takes a cipher or a reference to one.
    #[inline]
    pub fn new(cipher: C) -> Self {
        holding(&cipher, |cipher| Self { cipher })
    }

    /// Encrypts whole blocks in place.
    ///
    /// # Errors
    /// [`Error::PartialBlock`] unless the data is whole blocks.
    #[inline]
    pub fn encrypt(&self, data: &mut [u8]) -> Result<(), Error> {
        self.encrypt_buffers(data.into())
    }

    /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`encrypt`](Self::encrypt), and [`Error::BufferTooSmall`] if `output` is too short.
    #[inline]
    pub fn encrypt_into(&self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.encrypt_buffers(apart(input, output)?)
    }

    /// Pads and encrypts the first `len` bytes of `buffer`, and returns the ciphertext.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] without room for the padding. [`Error::PartialBlock`] for part of a block with
    /// no padding.
    pub fn encrypt_padded<'a>(
        &self,
        buffer: &'a mut [u8],
        len: usize,
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        self.pad_and_encrypt(Transfer::in_place(buffer, len), padding)
    }

    /// As [`encrypt_padded`](Self::encrypt_padded), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] without room for the padding. [`Error::PartialBlock`] for part of a block with
    /// no padding.
    pub fn encrypt_padded_into<'a>(
        &self,
        input: &[u8],
        output: &'a mut [u8],
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        self.pad_and_encrypt(Transfer::apart(input, output), padding)
    }

    pub(crate) fn pad_and_encrypt<'a>(
        &self,
        message: Transfer<'_, 'a>,
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        let _timing = DataIndependentTiming::enable();
        let cipher = self.cipher.forward();
        padded::encrypt(message, padding, self.cipher.block_len(), |data| cipher.blocks(data))
    }

    #[inline]
    pub(crate) fn encrypt_buffers(&self, data: Buffers) -> Result<(), Error> {
        let _timing = DataIndependentTiming::enable();
        check_whole_blocks(data.len(), self.cipher.block_len())
            .map(|()| self.cipher.forward().blocks(data))
    }
}

impl<C: Decrypt> Ecb<C> {
    /// Decrypts whole blocks in place.
    ///
    /// # Errors
    /// [`Error::PartialBlock`] unless the data is whole blocks.
    #[inline]
    pub fn decrypt(&self, data: &mut [u8]) -> Result<(), Error> {
        self.decrypt_buffers(data.into())
    }

    /// As [`decrypt`](Self::decrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`decrypt`](Self::decrypt), and [`Error::BufferTooSmall`] if `output` is too short.
    #[inline]
    pub fn decrypt_into(&self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.decrypt_buffers(apart(input, output)?)
    }

    /// Decrypts in place, and returns the message without its padding.
    ///
    /// # Errors
    /// [`Error::PartialBlock`] unless the data is whole blocks. [`Error::BadPadding`] if the result does not end
    /// in this padding.
    pub fn decrypt_padded<'a>(
        &self,
        data: &'a mut [u8],
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        self.decrypt_and_unpad(Transfer::whole(data), padding)
    }

    /// As [`decrypt_padded`](Self::decrypt_padded), into an `output` with room for the message.
    ///
    /// # Errors
    /// Those of [`decrypt_padded`](Self::decrypt_padded), and [`Error::BufferTooSmall`] if `output` is too
    /// short.
    pub fn decrypt_padded_into<'a>(
        &self,
        input: &[u8],
        output: &'a mut [u8],
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        self.decrypt_and_unpad(Transfer::apart(input, output), padding)
    }

    #[inline]
    pub(crate) fn decrypt_buffers(&self, data: Buffers) -> Result<(), Error> {
        let _timing = DataIndependentTiming::enable();
        check_whole_blocks(data.len(), self.cipher.block_len())
            .map(|()| self.cipher.inverse().blocks(data))
    }

    pub(crate) fn decrypt_and_unpad<'a>(
        &self,
        message: Transfer<'_, 'a>,
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        let _timing = DataIndependentTiming::enable();
        let cipher = self.cipher.inverse();
        padded::decrypt(&self.cipher, message, None, padding, |data| cipher.blocks(data))
    }
}
