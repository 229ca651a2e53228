//! Output feedback.

use super::{Register, check_iv, split_stream};
use crate::arch::Runs;
use crate::bytes::{ByteArray, excess, xor};
use crate::engine::Forward;
use crate::kernels::fused::{OFB, Serial};
use crate::{Encrypt, Error};

/// OFB, as in SP 800-38A.
///
/// No IV may be used twice with one key, and tampering is not detected. Each call continues the
/// stream, from any byte.
///
/// ```
/// use blockciphers::{Aes128Enc, Ofb};
///
/// # let (key, iv) = ([1; 16], [2; 16]);
/// let (cipher, mut data) = (Aes128Enc::new(&key), *b"any length");
/// Ofb::new(&cipher, &iv).apply_keystream(&mut data);
/// Ofb::new(&cipher, &iv).apply_keystream(&mut data);
/// assert_eq!(&data, b"any length");
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Ofb<C: Encrypt> {
    pub(super) cipher: C,
    /// How many bytes at the end of `keystream` are still to be used.
    unused: usize,
    keystream: Register<C::Buffer>,
}

impl<C: Encrypt> Ofb<C> {
    /// Takes a cipher or a reference to one.
    #[inline]
    pub fn new(cipher: C, iv: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        Self { cipher, keystream: Register::new(iv.as_ref()), unused: 0 }
    }

    /// As [`new`](Self::new), for an IV whose length is checked at run time.
    #[inline]
    pub fn try_new(cipher: C, iv: &[u8]) -> Result<Self, Error> {
        check_iv(&cipher, iv).map(|()| Self { cipher, keystream: Register::new(iv), unused: 0 })
    }

    /// Encrypts or decrypts in place.
    #[inline]
    pub fn apply_keystream(&mut self, data: &mut [u8]) {
        if self.unused == 0 && excess(data.len(), self.cipher.block_len()) == 0 {
            apply(self.cipher.forward(), self.keystream.block(&self.cipher), data);
        } else {
            self.apply_to_partial_blocks(data);
        }
    }

    #[inline(never)]
    fn apply_to_partial_blocks(&mut self, data: &mut [u8]) {
        let (cipher, keystream) = (self.cipher.forward(), self.keystream.block(&self.cipher));
        let len = keystream.len();
        let [head, blocks, tail] = split_stream(data, self.unused, len);
        xor(head, &keystream[len - self.unused..]);
        self.unused -= head.len();
        apply(cipher, keystream, blocks);
        if !tail.is_empty() {
            cipher.blocks(keystream);
            xor(tail, keystream);
            self.unused = len - tail.len();
        }
    }
}

#[inline(never)]
fn apply(cipher: Forward, keystream: &mut [u8], data: &mut [u8]) {
    if let (Some(hardware), Some(keystream)) = (cipher.fused(), keystream.first_chunk_mut()) {
        return hardware.run(Serial::<OFB>(keystream), cipher.keys, data);
    }
    for block in data.chunks_exact_mut(keystream.len()) {
        cipher.blocks(keystream);
        xor(block, keystream);
    }
}
