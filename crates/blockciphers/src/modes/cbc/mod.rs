//! Cipher block chaining.

mod batch;
mod cts;
#[cfg(target_pointer_width = "64")]
mod lanes;

pub use cts::{Order, decrypt_stolen, encrypt_and_steal};

use super::shared::feedback_kernels::{CBC, FeedbackDecrypt};
use super::shared::{
    Chained, Chaining, Decrypting, Encrypting, Register, Transfer, apart, chain, padded,
    with_scratch,
};
use crate::arch::{Buffers, Runs, xor};
use crate::block::ByteArray;
use crate::checks::check_whole_blocks;
use crate::engine::Inverse;
use crate::error::Error;
use crate::kernels::vector::sliced::Inputs;
use crate::key::{Decrypt, Encrypt};
use crate::padding::Padding;

/// CBC, as in SP 800-38A. The IV must be unpredictable.
///
/// Needs the feature `cbc`.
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
pub type Cbc<C, D = Encrypting> = Chained<C, BlockChaining, D>;

/// Remembers the last block of ciphertext.
pub enum BlockChaining {}

impl Chaining for BlockChaining {
    const NAME: &'static str = "Cbc";
    type State<B: ByteArray> = Register<B>;

    #[inline(always)]
    fn start<B: ByteArray>(iv: &[u8]) -> Self::State<B> {
        Register::new(iv)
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
        self.with(|previous, cipher, _| {
            pad_and_encrypt(cipher, previous, Transfer::in_place(buffer, len), padding)
        })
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
        self.with(|previous, cipher, _| {
            pad_and_encrypt(cipher, previous, Transfer::apart(input, output), padding)
        })
    }

    #[inline]
    fn encrypt_buffers(&mut self, data: Buffers) -> Result<(), Error> {
        check_whole_blocks(data.len(), self.cipher.block_len())?;
        self.with(|previous, cipher, len| {
            chain::encrypt(cipher.forward(), previous.block(len), data)
        });
        Ok(())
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
        self.with(|previous, cipher, _| {
            decrypt_and_unpad(cipher, previous, Transfer::whole(data), padding)
        })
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
        self.with(|previous, cipher, _| {
            decrypt_and_unpad(cipher, previous, Transfer::apart(input, output), padding)
        })
    }

    #[inline]
    fn decrypt_buffers(&mut self, data: Buffers) -> Result<(), Error> {
        check_whole_blocks(data.len(), self.cipher.block_len())?;
        self.with(|previous, cipher, len| decrypt(cipher.inverse(), previous.block(len), data));
        Ok(())
    }
}

#[inline(always)]
pub fn pad_and_encrypt<'a, C: Encrypt>(
    cipher: &C,
    previous: &mut Register<C::Buffer>,
    message: Transfer<'_, 'a>,
    padding: Padding,
) -> Result<&'a mut [u8], Error> {
    let previous = previous.block(cipher.block_len());
    padded::encrypt(message, padding, previous.len(), |data| {
        chain::encrypt(cipher.forward(), previous, data)
    })
}

#[inline(always)]
pub fn decrypt_and_unpad<'a, C: Decrypt>(
    cipher: &C,
    previous: &mut Register<C::Buffer>,
    message: Transfer<'_, 'a>,
    padding: Padding,
) -> Result<&'a mut [u8], Error> {
    let iv = previous.0;
    padded::decrypt(cipher, message, Some(iv.as_ref()), padding, |data| {
        decrypt(cipher.inverse(), previous.block(cipher.block_len()), data)
    })
}

#[inline(never)]
pub fn decrypt(cipher: Inverse, previous: &mut [u8], data: Buffers) {
    if let Some((unit, previous)) = cipher.fused(previous) {
        return unit.run(FeedbackDecrypt::<CBC>(previous), cipher.keys, data);
    }
    let rest = cipher.sliced(Inputs::CbcDecrypt, previous, data);
    with_scratch(previous.len(), rest, |mut chunk, before| {
        chain::shift_in(previous, chunk.source(), before);
        cipher.blocks(chunk.reborrow());
        xor(chunk.destination(), before);
    });
}
