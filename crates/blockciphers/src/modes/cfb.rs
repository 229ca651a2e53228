//! Cipher feedback.

use super::shared::feedback_kernels::{CFB, FeedbackDecrypt, serial};
use super::shared::{
    Chained, Chaining, Encrypting, Feedback, Position, Register, blocks_and_tail, chain, exchange,
    with_scratch,
};
use crate::arch::{Buffers, Runs, xor};
use crate::block::ByteArray;
use crate::engine::Forward;
use crate::kernels::vector::sliced::Inputs;

/// CFB with whole-block feedback (CFB128 for AES), as in SP 800-38A.
///
/// Needs the feature `cfb`.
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
pub type Cfb<C, D = Encrypting> = Chained<C, CipherFeedback, D>;

/// Remembers a block of ciphertext, or the start of one and then the keystream for its end.
pub enum CipherFeedback {}

impl Chaining for CipherFeedback {
    const NAME: &'static str = "Cfb";
    type State<B: ByteArray> = Position<B>;

    #[inline(always)]
    fn start<B: ByteArray>(iv: &[u8]) -> Self::State<B> {
        Position::new(Register::new(iv))
    }
}

impl Feedback for CipherFeedback {
    #[inline(always)]
    fn apply<B: ByteArray, const DECRYPT: bool>(
        state: &mut Position<B>,
        cipher: Forward,
        block_len: usize,
        data: Buffers,
    ) {
        state.advance(block_len, data, exchange::<DECRYPT>, move |feedback, rest| {
            let [blocks, tail] = blocks_and_tail(rest, block_len);
            if !blocks.is_empty() {
                (if DECRYPT { decrypt } else { encrypt })(cipher, feedback, blocks);
            }
            if !tail.is_empty() {
                cipher.blocks(&mut *feedback);
                exchange::<DECRYPT>(tail, feedback);
            }
        });
    }
}

#[inline(never)]
fn encrypt(cipher: Forward, feedback: &mut [u8], data: Buffers) {
    let mut rest = serial::<CFB>(cipher, feedback, data);
    while let Some(mut block) = rest.take(feedback.len()) {
        cipher.blocks(&mut *feedback);
        xor(feedback, block.source());
        block.destination().copy_from_slice(feedback);
    }
}

#[inline(never)]
fn decrypt(cipher: Forward, feedback: &mut [u8], data: Buffers) {
    if let Some((unit, feedback)) = cipher.fused(feedback) {
        return unit.run(FeedbackDecrypt::<CFB>(feedback), cipher.keys, data);
    }
    let rest = cipher.sliced(Inputs::CfbDecrypt, feedback, data);
    with_scratch(feedback.len(), rest, |chunk, keystream| {
        chain::shift_in(feedback, chunk.source(), keystream);
        cipher.blocks(&mut *keystream);
        chunk.xor(keystream);
    });
}
