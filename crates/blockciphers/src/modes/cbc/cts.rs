//! CBC with ciphertext stealing.

use super::Cbc;
use crate::arch::{Buffers, xor};
use crate::block::MAX_BLOCK_LEN;
use crate::bytes::excess;
use crate::checks::check_at_least;
use crate::engine::{Forward, Inverse};
use crate::error::Error;
use crate::key::{Decrypt, Encrypt};
use crate::modes::shared::{Decrypting, Register, apart, chain};

/// Where the last two blocks of ciphertext stand, of which the earlier is cut short.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// CS1.
    Kept,
    /// CS3.
    Swapped,
}

impl<C: Encrypt> Cbc<C> {
    /// Ends the message without padding, by ciphertext stealing: CBC-CS3, as in Kerberos, where the last
    /// two blocks always swap. `data` is one block or longer, and holds at least those two.
    ///
    /// ```
    /// use blockciphers::{Aes128, Cbc};
    ///
    /// # let (key, iv) = ([1; 16], [2; 16]);
    /// let (cipher, mut name) = (Aes128::new(&key), *b"holiday-photo-01.jpg");
    /// Cbc::new(&cipher, &iv).encrypt_cts(&mut name)?;
    /// Cbc::new(&cipher, &iv).decrypt_cts(&mut name)?;
    /// assert_eq!(&name, b"holiday-photo-01.jpg");
    /// # Ok::<(), blockciphers::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooShort`] for less than one block.
    pub fn encrypt_cts(mut self, data: &mut [u8]) -> Result<(), Error> {
        self.encrypt_and_steal(Order::Swapped, data.into())
    }

    /// As [`encrypt_cts`](Self::encrypt_cts), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`encrypt_cts`](Self::encrypt_cts), and [`Error::BufferTooSmall`] if `output` is too short.
    pub fn encrypt_cts_into(mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.encrypt_and_steal(Order::Swapped, apart(input, output)?)
    }

    /// Ends the message in CBC-CS1, which is OpenSSL's `cbc-cts`. It is [`encrypt_cts`](Self::encrypt_cts) without
    /// the swap, so whole blocks come out as in plain CBC.
    ///
    /// # Errors
    /// [`Error::TooShort`] for less than one block.
    pub fn encrypt_cs1(mut self, data: &mut [u8]) -> Result<(), Error> {
        self.encrypt_and_steal(Order::Kept, data.into())
    }

    /// As [`encrypt_cs1`](Self::encrypt_cs1), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::TooShort`] for less than one block, and [`Error::BufferTooSmall`] if `output` is too short.
    pub fn encrypt_cs1_into(mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.encrypt_and_steal(Order::Kept, apart(input, output)?)
    }

    fn encrypt_and_steal(&mut self, order: Order, data: Buffers) -> Result<(), Error> {
        self.with(|previous, cipher, len| {
            encrypt_and_steal(cipher.forward(), previous.block(len), order, data)
        })
    }
}

impl<C: Decrypt> Cbc<C, Decrypting> {
    /// Undoes [`encrypt_cts`](Self::encrypt_cts) in place.
    ///
    /// # Errors
    /// [`Error::TooShort`] for less than one block.
    pub fn decrypt_cts(mut self, data: &mut [u8]) -> Result<(), Error> {
        self.decrypt_stolen(Order::Swapped, data.into())
    }

    /// As [`decrypt_cts`](Self::decrypt_cts), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`decrypt_cts`](Self::decrypt_cts), and [`Error::BufferTooSmall`] if `output` is too short.
    pub fn decrypt_cts_into(mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.decrypt_stolen(Order::Swapped, apart(input, output)?)
    }

    /// Ends a message that [`encrypt_cs1`](Cbc::encrypt_cs1) ended.
    ///
    /// # Errors
    /// [`Error::TooShort`] for less than one block.
    pub fn decrypt_cs1(mut self, data: &mut [u8]) -> Result<(), Error> {
        self.decrypt_stolen(Order::Kept, data.into())
    }

    /// As [`decrypt_cs1`](Self::decrypt_cs1), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::TooShort`] for less than one block, and [`Error::BufferTooSmall`] if `output` is too short.
    pub fn decrypt_cs1_into(mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.decrypt_stolen(Order::Kept, apart(input, output)?)
    }

    fn decrypt_stolen(&mut self, order: Order, data: Buffers) -> Result<(), Error> {
        self.with(|previous, cipher, len| {
            decrypt_stolen(cipher.inverse(), previous.block(len), order, data)
        })
    }
}

/// The bytes before the last two blocks, of which the second may be partial.
fn body_len(len: usize, block_len: usize) -> Result<usize, Error> {
    check_at_least(len, block_len)?;
    Ok((len - 1 - excess(len - 1, block_len)).checked_sub(block_len).unwrap_or(len))
}

pub fn encrypt_and_steal(
    cipher: Forward,
    previous: &mut [u8],
    order: Order,
    mut data: Buffers,
) -> Result<(), Error> {
    let len = previous.len();
    chain::encrypt(cipher, previous, data.take_up_to(body_len(data.len(), len)?));
    let end = data.copied();
    if let Some((whole, tail)) = end.split_at_mut_checked(len) {
        chain::encrypt(cipher, previous, whole.into());
        xor(previous, tail);
        cipher.blocks(&mut *previous);
        tail.copy_from_slice(&whole[..tail.len()]);
        whole.copy_from_slice(previous);
        if order == Order::Kept {
            swap_parts(end, len);
        }
    }
    Ok(())
}

pub fn decrypt_stolen(
    cipher: Inverse,
    previous: &mut [u8],
    order: Order,
    mut data: Buffers,
) -> Result<(), Error> {
    let len = previous.len();
    super::decrypt(cipher, previous, data.take_up_to(body_len(data.len(), len)?));
    let end = data.copied();
    if order == Order::Kept && !end.is_empty() {
        swap_parts(end, end.len() - len);
    }
    if let Some((whole, tail)) = end.split_at_mut_checked(len) {
        // The last block was padded with zeros, so its end decrypts to the ciphertext that was stolen.
        cipher.blocks(&mut *whole);
        let mixed = Register::<[u8; MAX_BLOCK_LEN]>::new(whole);
        whole[..tail.len()].copy_from_slice(tail);
        xor(tail, &mixed.0);
        super::decrypt(cipher, previous, whole.into());
    }
    Ok(())
}

/// As `rotate_left`, which would bring far more code than these few bytes need.
fn swap_parts(bytes: &mut [u8], middle: usize) {
    bytes[..middle].reverse();
    bytes[middle..].reverse();
    bytes.reverse();
}
