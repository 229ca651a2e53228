//! Cipher feedback.

use super::{Register, apart, cbc, check_iv, split_stream, with_scratch};
use crate::arch::Buffers;
use crate::bytes::{ByteArray, excess, xor};
use crate::engine::{Chain, Forward};
use crate::error::Error;
use crate::key::Encrypt;

/// CFB with whole-block feedback (CFB128 for AES), as in SP 800-38A.
///
/// The IV must be unpredictable, and tampering is not detected. Each call continues the stream, from
/// any byte.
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
pub struct Cfb<C: Encrypt> {
    pub(super) cipher: C,
    unused: usize,
    /// Ciphertext, and then `unused` bytes of keystream.
    feedback: Register<C::Buffer>,
}

impl<C: Encrypt> Cfb<C> {
    /// Takes a cipher or a reference to one.
    #[inline]
    pub fn new(cipher: C, iv: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        Self { cipher, feedback: Register::new(iv.as_ref()), unused: 0 }
    }

    /// As [`new`](Self::new), for an IV whose length is checked at run time.
    #[inline]
    pub fn try_new(cipher: C, iv: &[u8]) -> Result<Self, Error> {
        check_iv(&cipher, iv).map(|()| Self { cipher, feedback: Register::new(iv), unused: 0 })
    }

    /// Encrypts in place.
    #[inline]
    pub fn encrypt(&mut self, data: &mut [u8]) {
        self.apply::<false>(data.into());
    }

    /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
    #[inline]
    pub fn encrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.apply::<false>(data))
    }

    /// Decrypts in place.
    #[inline]
    pub fn decrypt(&mut self, data: &mut [u8]) {
        self.apply::<true>(data.into());
    }

    /// As [`decrypt`](Self::decrypt), from `input` to the start of `output`.
    #[inline]
    pub fn decrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.apply::<true>(data))
    }

    #[inline]
    pub(crate) fn apply<const DECRYPT: bool>(&mut self, data: Buffers) {
        if self.unused == 0 && excess(data.len(), self.cipher.block_len()) == 0 {
            (if DECRYPT { decrypt } else { encrypt })(
                self.cipher.forward(),
                self.feedback.block(&self.cipher),
                data,
            );
        } else {
            self.apply_to_partial_blocks::<DECRYPT>(data);
        }
    }

    #[inline(never)]
    fn apply_to_partial_blocks<const DECRYPT: bool>(&mut self, data: Buffers) {
        let (cipher, feedback) = (self.cipher.forward(), self.feedback.block(&self.cipher));
        let len = feedback.len();
        let [head, blocks, tail] = split_stream(data, self.unused, len);
        let start = len - self.unused;
        self.unused -= head.len();
        exchange::<DECRYPT>(head, &mut feedback[start..]);
        (if DECRYPT { decrypt } else { encrypt })(cipher, feedback, blocks);
        if !tail.is_empty() {
            self.unused = len - tail.len();
            cipher.blocks(&mut *feedback);
            exchange::<DECRYPT>(tail, feedback);
        }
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
    cipher.chain(Chain::CfbEncrypt, feedback, data, encrypt_blockwise);
}

#[inline(never)]
fn decrypt(cipher: Forward, feedback: &mut [u8], data: Buffers) {
    cipher.chain(Chain::CfbDecrypt, feedback, data, decrypt_buffered);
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
