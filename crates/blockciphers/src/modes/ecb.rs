//! Electronic codebook.

use super::Register;
use crate::bytes::{check_whole_blocks, xor};
use crate::{Decrypt, Encrypt, Error, Padding};

/// Each block on its own. **Equal blocks show through**, so use it only to build other modes or to
/// read old data.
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

impl<C: Encrypt> Ecb<C> {
    /// Takes a cipher or a reference to one.
    pub fn new(cipher: C) -> Self {
        Self { cipher }
    }

    /// Encrypts whole blocks in place.
    #[inline]
    pub fn encrypt(&self, data: &mut [u8]) -> Result<(), Error> {
        check_whole_blocks(data.len(), self.cipher.block_len())?;
        self.cipher.forward().blocks(data);
        Ok(())
    }

    /// Pads and encrypts the first `len` bytes of `buffer`, and returns the ciphertext.
    pub fn encrypt_padded<'a>(
        &self,
        buffer: &'a mut [u8],
        len: usize,
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        let padded = padding.pad(buffer, len, self.cipher.block_len())?;
        self.encrypt(padded).map(|()| padded)
    }
}

impl<C: Decrypt> Ecb<C> {
    /// Decrypts whole blocks in place.
    #[inline]
    pub fn decrypt(&self, data: &mut [u8]) -> Result<(), Error> {
        check_whole_blocks(data.len(), self.cipher.block_len())?;
        self.cipher.inverse().blocks(data);
        Ok(())
    }

    /// Decrypts in place, and returns the message without its padding.
    pub fn decrypt_padded<'a>(
        &self,
        data: &'a mut [u8],
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        let (body, len) = unpad(&self.cipher, data, None, padding)?;
        self.decrypt(body).map(|()| &mut data[..len])
    }
}

/// Decrypts the last block alone, chained to the one before if there is an `iv`, so that bad padding
/// leaves `data` whole. Returns the blocks still to be decrypted, and the message's length.
pub(super) fn unpad<'a, C: Decrypt>(
    cipher: &C,
    data: &'a mut [u8],
    iv: Option<&[u8]>,
    padding: Padding,
) -> Result<(&'a mut [u8], usize), Error> {
    let (len, block_len) = (data.len(), cipher.block_len());
    check_whole_blocks(len, block_len)?;
    if len == 0 || padding == Padding::None {
        return padding.filler_len(&[]).map(|_| (data, len));
    }
    let (body, last) = data.split_at_mut(len - block_len);
    let mut copy = Register::<C::Buffer>::new(last);
    let block = copy.block(cipher);
    cipher.inverse().blocks(block);
    if let Some(iv) = iv {
        xor(block, body.rchunks_exact(block_len).next().unwrap_or(iv));
    }
    let filler_len = padding.filler_len(block)?;
    last.copy_from_slice(block);
    Ok((body, len - filler_len))
}
