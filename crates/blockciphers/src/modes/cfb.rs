//! Cipher feedback.

use super::{
    Decrypting, Encrypting, Keystream, Register, apart, cbc, check_iv, continue_stream, holding,
    with_scratch,
};
use crate::arch::{Buffers, DataIndependentTiming};
use crate::bytes::{ByteArray, excess, xor};
use crate::engine::{Forward, Work};
use crate::error::Error;
use crate::key::Encrypt;
use core::marker::PhantomData;

/// CFB with whole-block feedback (CFB128 for AES), as in SP 800-38A.
///
/// The IV must be unpredictable, and tampering is not detected. Each call continues the stream, from
/// any byte. One value either [encrypts](Encrypting) or decrypts.
///
/// ```
/// use blockciphers::{Aes128Enc, Cfb};
///
/// # let (key, iv) = ([1; 16], [2; 16]);
/// let (cipher, mut data) = (Aes128Enc::new(&key), *b"any length");
/// Cfb::new(&cipher, &iv).encrypt(&mut data);
/// Cfb::new(&cipher, &iv).decrypt(&mut data);
/// assert_eq!(&data, b"any length");
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Cfb<C: Encrypt, D = Encrypting> {
    direction: PhantomData<D>,
    pub(super) cipher: C,
    unused: usize,
    feedback: Register<C::Buffer>,
}

impl<C: Encrypt, D> Cfb<C, D> {
    /// Takes a cipher or a reference to one.
    #[inline]
    pub fn new(cipher: C, iv: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        holding(&cipher, |cipher| Self {
            direction: PhantomData,
            cipher,
            feedback: Register::new(iv.as_ref()),
            unused: 0,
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
            Ok(Self { direction: PhantomData, cipher, feedback: Register::new(iv), unused: 0 })
        })
    }

    #[inline]
    fn apply<const DECRYPT: bool>(&mut self, data: Buffers) {
        let _timing = DataIndependentTiming::enable();
        apply::<DECRYPT>(
            self.cipher.forward(),
            self.feedback.block(&self.cipher),
            &mut self.unused,
            data,
        );
    }
}

impl<C: Encrypt> Cfb<C, Encrypting> {
    /// Encrypts in place.
    #[inline]
    pub fn encrypt(&mut self, data: &mut [u8]) {
        self.apply::<false>(data.into());
    }

    /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] if `output` is shorter than `input`.
    #[inline]
    pub fn encrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.apply::<false>(data))
    }
}

impl<C: Encrypt> Cfb<C, Decrypting> {
    /// Decrypts in place.
    #[inline]
    pub fn decrypt(&mut self, data: &mut [u8]) {
        self.apply::<true>(data.into());
    }

    /// As [`decrypt`](Self::decrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] if `output` is shorter than `input`.
    #[inline]
    pub fn decrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.apply::<true>(data))
    }
}

/// `feedback` is ciphertext, and then `unused` bytes of keystream.
#[inline(always)]
pub(super) fn apply<const DECRYPT: bool>(
    cipher: Forward,
    feedback: &mut [u8],
    unused: &mut usize,
    data: Buffers,
) {
    if *unused == 0 && excess(data.len(), feedback.len()) == 0 {
        Stream::<DECRYPT> { cipher, feedback }.whole_blocks(data);
    } else {
        apply_to_partial_blocks::<DECRYPT>(cipher, feedback, unused, data);
    }
}

#[inline(never)]
fn apply_to_partial_blocks<const DECRYPT: bool>(
    cipher: Forward,
    feedback: &mut [u8],
    unused: &mut usize,
    data: Buffers,
) {
    let len = feedback.len();
    continue_stream(Stream::<DECRYPT> { cipher, feedback }, len, unused, data);
}

struct Stream<'a, const DECRYPT: bool> {
    cipher: Forward<'a>,
    feedback: &'a mut [u8],
}

impl<const DECRYPT: bool> Keystream for Stream<'_, DECRYPT> {
    #[inline(always)]
    fn whole_blocks(&mut self, data: Buffers) {
        (if DECRYPT { decrypt } else { encrypt })(self.cipher, self.feedback, data);
    }

    #[inline(always)]
    fn refill(&mut self) {
        self.cipher.blocks(&mut *self.feedback);
    }

    #[inline(always)]
    fn mix(&mut self, start: usize, data: Buffers) {
        exchange::<DECRYPT>(data, &mut self.feedback[start..]);
    }
}

/// XORs `data` with the keystream, and leaves the ciphertext in the keystream's place.
#[inline]
pub(super) fn exchange<const DECRYPT: bool>(data: Buffers, keystream: &mut [u8]) {
    for (byte, feedback) in data.copied().iter_mut().zip(keystream) {
        let (input, output) = (*byte, *byte ^ *feedback);
        (*byte, *feedback) = (output, if DECRYPT { input } else { output });
    }
}

#[inline(never)]
fn encrypt(cipher: Forward, feedback: &mut [u8], data: Buffers) {
    cipher.offer(Work::CfbEncrypt, feedback, data, encrypt_blockwise);
}

#[inline(never)]
fn decrypt(cipher: Forward, feedback: &mut [u8], data: Buffers) {
    cipher.offer(Work::CfbDecrypt, feedback, data, decrypt_buffered);
}

#[inline(never)]
fn encrypt_blockwise(cipher: Forward, feedback: &mut [u8], mut data: Buffers) {
    while let Some(mut block) = data.take(feedback.len()) {
        cipher.blocks(&mut *feedback);
        xor(feedback, block.source());
        block.destination().copy_from_slice(feedback);
    }
}

#[inline(never)]
fn decrypt_buffered(cipher: Forward, feedback: &mut [u8], data: Buffers) {
    with_scratch(feedback.len(), data, |chunk, keystream| {
        cbc::shift_in(feedback, chunk.source(), keystream);
        cipher.blocks(&mut *keystream);
        chunk.xor(keystream);
    });
}
