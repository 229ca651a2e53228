//! Cipher feedback.

use super::{Register, check_iv, split_stream, with_scratch};
use crate::arch::Runs;
use crate::bytes::{ByteArray, excess, xor};
use crate::engine::Forward;
use crate::kernels::fused::{CFB, FeedbackDecrypt, Serial};
use crate::kernels::{DECRYPT, ENCRYPT};
use crate::{Encrypt, Error};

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
        self.apply::<ENCRYPT>(data);
    }

    /// Decrypts in place.
    #[inline]
    pub fn decrypt(&mut self, data: &mut [u8]) {
        self.apply::<DECRYPT>(data);
    }

    #[inline]
    fn apply<const DECRYPT: bool>(&mut self, data: &mut [u8]) {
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
    fn apply_to_partial_blocks<const DECRYPT: bool>(&mut self, data: &mut [u8]) {
        let (cipher, feedback) = (self.cipher.forward(), self.feedback.block(&self.cipher));
        let len = feedback.len();
        let [head, blocks, tail] = split_stream(data, self.unused, len);
        exchange::<DECRYPT>(head, &mut feedback[len - self.unused..]);
        self.unused -= head.len();
        (if DECRYPT { decrypt } else { encrypt })(cipher, feedback, blocks);
        if !tail.is_empty() {
            cipher.blocks(feedback);
            exchange::<DECRYPT>(tail, feedback);
            self.unused = len - tail.len();
        }
    }
}

/// XORs `data` with the keystream, and leaves the ciphertext in the keystream's place.
#[inline]
fn exchange<const DECRYPT: bool>(data: &mut [u8], keystream: &mut [u8]) {
    for (byte, feedback) in data.iter_mut().zip(keystream) {
        let (input, output) = (*byte, *byte ^ *feedback);
        (*byte, *feedback) = (output, if DECRYPT { input } else { output });
    }
}

#[inline(never)]
fn encrypt(cipher: Forward, feedback: &mut [u8], data: &mut [u8]) {
    if let (Some(hardware), Some(feedback)) = (cipher.fused(), feedback.first_chunk_mut()) {
        return hardware.run(Serial::<CFB>(feedback), cipher.keys, data);
    }
    for block in data.chunks_exact_mut(feedback.len()) {
        cipher.blocks(feedback);
        xor(feedback, block);
        block.copy_from_slice(feedback);
    }
}

#[inline(never)]
fn decrypt(cipher: Forward, feedback: &mut [u8], data: &mut [u8]) {
    match (cipher.fused(), feedback.first_chunk_mut()) {
        (Some(hardware), Some(feedback)) => {
            hardware.run(FeedbackDecrypt::<CFB>(feedback), cipher.keys, data)
        }
        _ => decrypt_buffered(cipher, feedback, data),
    }
}

#[inline(never)]
fn decrypt_buffered(cipher: Forward, feedback: &mut [u8], data: &mut [u8]) {
    let block_len = feedback.len();
    with_scratch(block_len, data, |chunk, keystream| {
        let (all_but_last, last) = chunk.split_at(chunk.len() - block_len);
        keystream[..block_len].copy_from_slice(feedback);
        keystream[block_len..].copy_from_slice(all_but_last);
        feedback.copy_from_slice(last);
        cipher.blocks(keystream);
        xor(chunk, keystream);
    });
}
