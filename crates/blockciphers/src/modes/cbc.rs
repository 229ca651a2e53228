//! Cipher block chaining.

use super::{Register, check_iv, ecb, with_scratch};
use crate::arch::{Runs, Unit};
use crate::bytes::{ByteArray, check_whole_blocks, xor};
use crate::engine::{Forward, Inverse};
use crate::kernels::fused::{CBC, FeedbackDecrypt, Serial};
use crate::kernels::vector::CbcEncrypt;
use crate::{Decrypt, Encrypt, Error, Padding};

/// CBC, as in SP 800-38A. The IV must be unpredictable.
///
/// It does not detect tampering, and whoever can learn whether padding was valid can decrypt.
/// Verify a MAC first.
///
/// Each call continues the message, so a long one can go through in pieces of whole blocks.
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
pub struct Cbc<C: Encrypt> {
    pub(super) cipher: C,
    previous: Register<C::Buffer>,
}

impl<C: Encrypt> Cbc<C> {
    /// Takes a cipher or a reference to one.
    #[inline]
    pub fn new(cipher: C, iv: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        Self { cipher, previous: Register::new(iv.as_ref()) }
    }

    /// As [`new`](Self::new), for an IV whose length is checked at run time.
    #[inline]
    pub fn try_new(cipher: C, iv: &[u8]) -> Result<Self, Error> {
        check_iv(&cipher, iv).map(|()| Self { cipher, previous: Register::new(iv) })
    }

    /// Encrypts whole blocks in place.
    #[inline]
    pub fn encrypt(&mut self, data: &mut [u8]) -> Result<(), Error> {
        check_whole_blocks(data.len(), self.cipher.block_len())?;
        encrypt(self.cipher.forward(), self.previous.block(&self.cipher), data);
        Ok(())
    }

    /// Ends the message: pads and encrypts the first `len` bytes of `buffer`, and returns the result.
    pub fn encrypt_padded(
        mut self,
        buffer: &mut [u8],
        len: usize,
        padding: Padding,
    ) -> Result<&mut [u8], Error> {
        let padded = padding.pad(buffer, len, self.cipher.block_len())?;
        self.encrypt(padded).map(|()| padded)
    }
}

impl<C: Decrypt> Cbc<C> {
    /// Decrypts whole blocks in place.
    #[inline]
    pub fn decrypt(&mut self, data: &mut [u8]) -> Result<(), Error> {
        check_whole_blocks(data.len(), self.cipher.block_len())?;
        decrypt(self.cipher.inverse(), self.previous.block(&self.cipher), data);
        Ok(())
    }

    /// Ends the message: decrypts in place, and returns what is left without the padding.
    pub fn decrypt_padded(mut self, data: &mut [u8], padding: Padding) -> Result<&mut [u8], Error> {
        let (body, len) = ecb::unpad(&self.cipher, data, Some(self.previous.0.as_ref()), padding)?;
        self.decrypt(body).map(|()| &mut data[..len])
    }
}

#[inline(never)]
fn encrypt(cipher: Forward, previous: &mut [u8], data: &mut [u8]) {
    match (cipher.aes_unit(), previous.first_chunk_mut()) {
        (Some(Unit::Hardware(isa)), Some(previous)) => {
            isa.run(Serial::<CBC>(previous), cipher.keys, data)
        }
        (Some(Unit::Shuffles(isa)), Some(previous)) => {
            isa.run(CbcEncrypt(previous), cipher.keys, data)
        }
        _ => encrypt_blockwise(cipher, previous, data),
    }
}

#[inline(never)]
fn decrypt(cipher: Inverse, previous: &mut [u8], data: &mut [u8]) {
    match (cipher.fused(), previous.first_chunk_mut()) {
        (Some(hardware), Some(previous)) => {
            hardware.run(FeedbackDecrypt::<CBC>(previous), cipher.keys, data)
        }
        _ => decrypt_buffered(cipher, previous, data),
    }
}

#[inline(never)]
fn encrypt_blockwise(cipher: Forward, previous: &mut [u8], data: &mut [u8]) {
    let mut last = None;
    for block in data.chunks_exact_mut(previous.len()) {
        xor(block, last.unwrap_or(&*previous));
        cipher.blocks(block);
        last = Some(&*block);
    }
    if let Some(last) = last {
        previous.copy_from_slice(last);
    }
}

#[inline(never)]
fn decrypt_buffered(cipher: Inverse, previous: &mut [u8], data: &mut [u8]) {
    let block_len = previous.len();
    with_scratch(block_len, data, |chunk, ciphertext| {
        ciphertext.copy_from_slice(chunk);
        cipher.blocks(chunk);
        xor(chunk, previous);
        xor(&mut chunk[block_len..], ciphertext);
        previous.copy_from_slice(&ciphertext[ciphertext.len() - block_len..]);
    });
}
