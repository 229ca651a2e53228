//! Cipher feedback, a byte at a time.

use super::{Decrypting, Encrypting, Register, SCRATCH_LEN, apart, check_iv, holding};
use crate::arch::{Buffers, DataIndependentTiming, Scratch};
use crate::bytes::{ByteArray, MAX_BLOCK_LEN};
use crate::engine::Forward;
use crate::error::Error;
use crate::key::Encrypt;
use core::marker::PhantomData;

/// CFB with 8-bit feedback, as in SP 800-38A. It is what mcrypt and .NET mean by "CFB".
///
/// Every byte costs a block. The IV must be unpredictable, and tampering is not detected. Each call
/// continues the stream. One value either [encrypts](Encrypting) or decrypts.
///
/// ```
/// use blockciphers::{Aes128Enc, Cfb8};
///
/// # let (key, iv) = ([1; 16], [2; 16]);
/// let (cipher, mut data) = (Aes128Enc::new(&key), *b"any length");
/// Cfb8::new(&cipher, &iv).encrypt(&mut data);
/// Cfb8::new(&cipher, &iv).decrypt(&mut data);
/// assert_eq!(&data, b"any length");
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Cfb8<C: Encrypt, D = Encrypting> {
    direction: PhantomData<D>,
    pub(super) cipher: C,
    /// The last block of ciphertext.
    window: Register<C::Buffer>,
}

impl<C: Encrypt, D> Cfb8<C, D> {
    /// Takes a cipher or a reference to one.
    #[inline]
    pub fn new(cipher: C, iv: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        holding(&cipher, |cipher| Self {
            direction: PhantomData,
            cipher,
            window: Register::new(iv.as_ref()),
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
            Ok(Self { direction: PhantomData, cipher, window: Register::new(iv) })
        })
    }

    fn apply<const DECRYPT: bool>(&mut self, data: Buffers) {
        let _timing = DataIndependentTiming::enable();
        apply::<DECRYPT>(self.cipher.forward(), self.window.block(&self.cipher), data);
    }
}

impl<C: Encrypt> Cfb8<C, Encrypting> {
    /// Encrypts in place.
    pub fn encrypt(&mut self, data: &mut [u8]) {
        self.apply::<false>(data.into());
    }

    /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] if `output` is shorter than `input`.
    pub fn encrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.apply::<false>(data))
    }
}

impl<C: Encrypt> Cfb8<C, Decrypting> {
    /// Decrypts in place.
    pub fn decrypt(&mut self, data: &mut [u8]) {
        self.apply::<true>(data.into());
    }

    /// As [`decrypt`](Self::decrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] if `output` is shorter than `input`.
    pub fn decrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.apply::<true>(data))
    }
}

pub(super) fn apply<const DECRYPT: bool>(cipher: Forward, window: &mut [u8], data: Buffers) {
    (if DECRYPT { decrypt } else { feed_back::<false> })(cipher, window, data.copied());
}

/// Each byte takes a block, and then joins the window: as ciphertext in CFB8, or in OFB8 as its `KEYSTREAM`.
pub(super) fn feed_back<const KEYSTREAM: bool>(
    cipher: Forward,
    window: &mut [u8],
    data: &mut [u8],
) {
    let mut output = Register([0; MAX_BLOCK_LEN]);
    if let Ok(window) = <&mut [u8; 16]>::try_from(&mut *window) {
        // The window is shifted as one number and stored whole. Stored byte by byte, it would defeat store
        // forwarding when the kernel loads it.
        let mut bits = u128::from_le_bytes(*window);
        for byte in data {
            cipher.blocks(Buffers::apart(window, &mut output.0));
            *byte ^= output.0[0];
            bits = bits >> 8 | u128::from(if KEYSTREAM { output.0[0] } else { *byte }) << 120;
            *window = crate::arch::whole_block(bits);
        }
        return;
    }
    for byte in data {
        cipher.blocks(Buffers::apart(window, &mut output.0));
        *byte ^= output.0[0];
        window.copy_within(1.., 0);
        window[window.len() - 1] = if KEYSTREAM { output.0[0] } else { *byte };
    }
}

/// Every window is ciphertext that is already known, so many go through the cipher at once.
#[inline(never)]
fn decrypt(cipher: Forward, window: &mut [u8], data: &mut [u8]) {
    let (len, mut scratch) = (window.len(), Scratch::<u8, SCRATCH_LEN>::new());
    let count = SCRATCH_LEN / len.next_power_of_two().max(16);
    let blocks = scratch.filled(data.len().min(count) * len, 0);
    let mut ciphertext = [0; MAX_BLOCK_LEN + SCRATCH_LEN / 16];
    for chunk in data.chunks_mut(count) {
        let (blocks, ciphertext) =
            (&mut blocks[..chunk.len() * len], &mut ciphertext[..len + chunk.len()]);
        ciphertext[..len].copy_from_slice(window);
        ciphertext[len..].copy_from_slice(chunk);
        window.copy_from_slice(&ciphertext[chunk.len()..]);
        // The common length gets loops in which it is a constant.
        match len {
            16 => decrypt_windows(cipher, 16, ciphertext, blocks, chunk),
            _ => decrypt_windows(cipher, len, ciphertext, blocks, chunk),
        }
    }
}

#[inline(always)]
fn decrypt_windows(
    cipher: Forward,
    len: usize,
    ciphertext: &[u8],
    blocks: &mut [u8],
    data: &mut [u8],
) {
    for (block, window) in blocks.chunks_exact_mut(len).zip(ciphertext.windows(len)) {
        block.copy_from_slice(window);
    }
    cipher.blocks(&mut *blocks);
    for (byte, block) in data.iter_mut().zip(blocks.chunks_exact(len)) {
        *byte ^= block[0];
    }
}
