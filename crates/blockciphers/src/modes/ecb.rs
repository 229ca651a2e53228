//! Electronic codebook.

use super::Register;
use crate::bytes::check_whole_blocks;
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
        let len = unpadded_len(&self.cipher, data, &[], padding)?;
        self.decrypt(data).map(|()| &mut data[..len])
    }
}

/// Decrypts a copy of the last block, XORed with `mask`, so that bad padding leaves `data` whole.
pub(super) fn unpadded_len<C: Decrypt>(
    cipher: &C,
    data: &[u8],
    mask: &[u8],
    padding: Padding,
) -> Result<usize, Error> {
    check_whole_blocks(data.len(), cipher.block_len())?;
    let Some(last) = data.rchunks_exact(cipher.block_len()).next() else {
        return padding.filler_len(&[]);
    };
    let mut copy = Register::<C::Buffer>::new(last);
    let block = copy.block(cipher);
    cipher.inverse().blocks(block);
    crate::bytes::xor(block, mask);
    Ok(data.len() - padding.filler_len(block)?)
}
