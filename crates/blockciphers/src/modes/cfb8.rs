//! Cipher feedback, a byte at a time.

use super::shared::{
    Chained, Chaining, Encrypting, Feedback, Register, SCRATCH_LEN, feed_back_bytes,
};
use crate::arch::{Buffers, Scratch};
use crate::block::{ByteArray, MAX_BLOCK_LEN};
use crate::engine::Forward;

/// CFB with 8-bit feedback, as in SP 800-38A. It is what mcrypt and .NET mean by "CFB".
///
/// Needs the feature `cfb8`.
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
pub type Cfb8<C, D = Encrypting> = Chained<C, CipherByteFeedback, D>;

/// Remembers the last block's worth of ciphertext.
pub enum CipherByteFeedback {}

impl Chaining for CipherByteFeedback {
    const NAME: &'static str = "Cfb8";
    type State<B: ByteArray> = Register<B>;

    #[inline(always)]
    fn start<B: ByteArray>(iv: &[u8]) -> Self::State<B> {
        Register::new(iv)
    }
}

impl Feedback for CipherByteFeedback {
    #[inline(always)]
    fn apply<B: ByteArray, const DECRYPT: bool>(
        window: &mut Register<B>,
        cipher: Forward,
        block_len: usize,
        data: Buffers,
    ) {
        (if DECRYPT { decrypt } else { encrypt })(cipher, window.block(block_len), data.copied());
    }
}

#[inline(never)]
fn encrypt(cipher: Forward, window: &mut [u8], data: &mut [u8]) {
    feed_back_bytes::<false>(cipher, window, data);
}

/// Every window is ciphertext that is already known, so many go through the cipher at once.
#[inline(never)]
fn decrypt(cipher: Forward, window: &mut [u8], data: &mut [u8]) {
    let (len, mut scratch) = (window.len(), Scratch::<u8, SCRATCH_LEN>::new());
    let count = SCRATCH_LEN / len.next_power_of_two().max(16);
    let blocks = scratch.zeroed(data.len().min(count) * len);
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
