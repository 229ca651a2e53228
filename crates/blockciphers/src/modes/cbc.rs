//! Cipher block chaining.

use super::{
    Decrypting, Encrypting, Register, Transfer, apart, check_iv, holding, padded, with_scratch,
};
use crate::arch::{Buffers, DataIndependentTiming, Scratch};
use crate::bytes::{ByteArray, check_whole_blocks, xor};
use crate::engine::{Forward, Inverse, Work};
use crate::error::Error;
use crate::key::{Decrypt, Encrypt};
use crate::padding::Padding;
use core::marker::PhantomData;

/// CBC, as in SP 800-38A. The IV must be unpredictable.
///
/// It does not detect tampering, and whoever can learn whether padding was valid can decrypt.
/// Verify a MAC first.
///
/// Each call continues the message, so a long one can go through in pieces of whole blocks. One value
/// either [encrypts](Encrypting) or decrypts.
///
/// ```
/// use blockciphers::{Aes128, Cbc, Padding};
///
/// # let (key, iv) = ([1; 16], [2; 16]);
/// let cipher = Aes128::new(&key);
/// let mut buffer = [0; 16];
/// buffer[..5].copy_from_slice(b"hello");
/// let ciphertext = Cbc::new(&cipher, &iv).encrypt_padded(&mut buffer, 5, Padding::Pkcs7)?;
/// assert_eq!(Cbc::new(&cipher, &iv).decrypt_padded(ciphertext, Padding::Pkcs7)?, b"hello");
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Cbc<C: Encrypt, D = Encrypting> {
    direction: PhantomData<D>,
    pub(super) cipher: C,
    pub(super) previous: Register<C::Buffer>,
}

impl<C: Encrypt, D> Cbc<C, D> {
    /// Takes a cipher or a reference to one.
    #[inline]
    pub fn new(cipher: C, iv: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        holding(&cipher, |cipher| Self {
            direction: PhantomData,
            cipher,
            previous: Register::new(iv.as_ref()),
        })
    }

    /// As [`new`](Self::new), for an IV whose length is checked at run time.
    ///
    /// # Errors
    /// [`Error::IvLength`] unless the IV is one block long.
    #[inline]
    pub fn try_new(cipher: C, iv: &[u8]) -> Result<Self, Error> {
        check_iv(&cipher, iv)?;
        holding(&cipher, |cipher| {
            Ok(Self { direction: PhantomData, cipher, previous: Register::new(iv) })
        })
    }
}

impl<C: Encrypt> Cbc<C, Encrypting> {
    /// Encrypts whole blocks in place.
    ///
    /// # Errors
    /// [`Error::PartialBlock`] unless the data is whole blocks.
    #[inline]
    pub fn encrypt(&mut self, data: &mut [u8]) -> Result<(), Error> {
        self.encrypt_buffers(data.into())
    }

    /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`encrypt`](Self::encrypt), and [`Error::BufferTooSmall`] if `output` is too short.
    #[inline]
    pub fn encrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.encrypt_buffers(apart(input, output)?)
    }

    /// Ends the message: pads and encrypts the first `len` bytes of `buffer`, and returns the result.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] without room for the padding. [`Error::PartialBlock`] for part of a block with
    /// no padding.
    pub fn encrypt_padded(
        mut self,
        buffer: &mut [u8],
        len: usize,
        padding: Padding,
    ) -> Result<&mut [u8], Error> {
        self.pad_and_encrypt(Transfer::in_place(buffer, len), padding)
    }

    /// As [`encrypt_padded`](Self::encrypt_padded), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] without room for the padding. [`Error::PartialBlock`] for part of a block with
    /// no padding.
    pub fn encrypt_padded_into<'a>(
        mut self,
        input: &[u8],
        output: &'a mut [u8],
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        self.pad_and_encrypt(Transfer::apart(input, output), padding)
    }

    #[inline]
    fn encrypt_buffers(&mut self, data: Buffers) -> Result<(), Error> {
        check_whole_blocks(data.len(), self.cipher.block_len())?;
        let _timing = DataIndependentTiming::enable();
        encrypt(self.cipher.forward(), self.previous.block(&self.cipher), data);
        Ok(())
    }

    #[inline]
    fn pad_and_encrypt<'a>(
        &mut self,
        message: Transfer<'_, 'a>,
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        let _timing = DataIndependentTiming::enable();
        pad_and_encrypt(&self.cipher, &mut self.previous, message, padding)
    }
}

impl<C: Decrypt> Cbc<C, Decrypting> {
    /// Decrypts whole blocks in place.
    ///
    /// # Errors
    /// [`Error::PartialBlock`] unless the data is whole blocks.
    #[inline]
    pub fn decrypt(&mut self, data: &mut [u8]) -> Result<(), Error> {
        self.decrypt_buffers(data.into())
    }

    /// As [`decrypt`](Self::decrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`decrypt`](Self::decrypt), and [`Error::BufferTooSmall`] if `output` is too short.
    #[inline]
    pub fn decrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.decrypt_buffers(apart(input, output)?)
    }

    /// Ends the message: decrypts in place, and returns what is left without the padding.
    ///
    /// # Errors
    /// [`Error::PartialBlock`] unless the data is whole blocks. [`Error::BadPadding`] if the result does not end
    /// in this padding.
    pub fn decrypt_padded(mut self, data: &mut [u8], padding: Padding) -> Result<&mut [u8], Error> {
        self.decrypt_and_unpad(Transfer::whole(data), padding)
    }

    /// As [`decrypt_padded`](Self::decrypt_padded), into an `output` with room for the message.
    ///
    /// # Errors
    /// Those of [`decrypt_padded`](Self::decrypt_padded), and [`Error::BufferTooSmall`] if `output` is too
    /// short.
    pub fn decrypt_padded_into<'a>(
        mut self,
        input: &[u8],
        output: &'a mut [u8],
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        self.decrypt_and_unpad(Transfer::apart(input, output), padding)
    }

    #[inline]
    fn decrypt_buffers(&mut self, data: Buffers) -> Result<(), Error> {
        check_whole_blocks(data.len(), self.cipher.block_len())?;
        let _timing = DataIndependentTiming::enable();
        decrypt(self.cipher.inverse(), self.previous.block(&self.cipher), data);
        Ok(())
    }

    #[inline]
    fn decrypt_and_unpad<'a>(
        &mut self,
        message: Transfer<'_, 'a>,
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        let _timing = DataIndependentTiming::enable();
        decrypt_and_unpad(&self.cipher, &mut self.previous, message, padding)
    }
}

#[inline(always)]
pub(super) fn pad_and_encrypt<'a, C: Encrypt>(
    cipher: &C,
    previous: &mut Register<C::Buffer>,
    message: Transfer<'_, 'a>,
    padding: Padding,
) -> Result<&'a mut [u8], Error> {
    let previous = previous.block(cipher);
    padded::encrypt(message, padding, previous.len(), |data| {
        encrypt(cipher.forward(), previous, data)
    })
}

#[inline(always)]
pub(super) fn decrypt_and_unpad<'a, C: Decrypt>(
    cipher: &C,
    previous: &mut Register<C::Buffer>,
    message: Transfer<'_, 'a>,
    padding: Padding,
) -> Result<&'a mut [u8], Error> {
    let iv = previous.0;
    padded::decrypt(cipher, message, Some(iv.as_ref()), padding, |data| {
        decrypt(cipher.inverse(), previous.block(cipher), data)
    })
}

#[inline(never)]
pub(super) fn encrypt(cipher: Forward, previous: &mut [u8], data: Buffers) {
    cipher.offer(Work::Cbc, previous, data, encrypt_blockwise);
}

#[inline(never)]
pub(super) fn decrypt(cipher: Inverse, previous: &mut [u8], data: Buffers) {
    cipher.offer(Work::Cbc, previous, data, decrypt_buffered);
}

#[inline(never)]
fn encrypt_blockwise(cipher: Forward, previous: &mut [u8], data: Buffers) {
    // The common length gets a loop in which it is a constant.
    match <&mut [u8; 16]>::try_from(&mut *previous) {
        Ok(previous) => encrypt_each_block(cipher, previous, data),
        Err(_) => encrypt_each_block(cipher, previous, data),
    }
}

#[inline(always)]
fn encrypt_each_block(cipher: Forward, previous: &mut [u8], mut data: Buffers) {
    let mut last = None;
    while let Some(mut block) = data.take(previous.len()) {
        block.reborrow().xor(last.unwrap_or(&*previous));
        let block = block.into_destination();
        cipher.blocks(&mut *block);
        last = Some(&*block);
    }
    if let Some(last) = last {
        previous.copy_from_slice(last);
    }
}

#[inline(never)]
fn decrypt_buffered(cipher: Inverse, previous: &mut [u8], data: Buffers) {
    let block_len = previous.len();
    with_scratch(block_len, data, |mut chunk, before| {
        shift_in(previous, chunk.source(), before);
        cipher.blocks(chunk.reborrow());
        xor(chunk.destination(), before);
    });
}

/// Fills `before` with the block before each of `blocks`, and moves `previous` on to their last.
#[inline(always)]
pub(super) fn shift_in(previous: &mut [u8], blocks: &[u8], before: &mut [u8]) {
    let (all_but_last, last) = blocks.split_at(blocks.len() - previous.len());
    let (first, others) = before.split_at_mut(previous.len());
    first.copy_from_slice(previous);
    others.copy_from_slice(all_but_last);
    previous.copy_from_slice(last);
}

/// The CBC-MAC inside CMAC and CCM: encrypts whole blocks, and keeps only the last.
#[inline(never)]
pub(super) fn absorb(cipher: Forward, mac: &mut [u8; 16], blocks: &[u8]) {
    let mut scratch = Scratch::<u8, 512>::new();
    let discarded = scratch.filled(blocks.len().min(512), 0);
    for chunk in blocks.chunks(512) {
        encrypt(cipher, mac, Buffers::apart(chunk, discarded));
    }
}
