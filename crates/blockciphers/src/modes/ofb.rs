//! Output feedback.

use super::shared::feedback_kernels::{OFB, serial};
use super::shared::{Chained, Chaining, Keystream, Position, Register, blocks_and_tail};
use crate::arch::Buffers;
use crate::block::ByteArray;
use crate::engine::Forward;

/// OFB, as in SP 800-38A.
///
/// Needs the feature `ofb`.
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
pub type Ofb<C> = Chained<C, OutputFeedback>;

/// Remembers the last block of keystream.
pub enum OutputFeedback {}

impl Chaining for OutputFeedback {
    const NAME: &'static str = "Ofb";
    type State<B: ByteArray> = Position<B>;

    #[inline(always)]
    fn start<B: ByteArray>(iv: &[u8]) -> Self::State<B> {
        Position::new(Register::new(iv))
    }
}

impl Keystream for OutputFeedback {
    #[inline(always)]
    fn apply<B: ByteArray>(
        state: &mut Position<B>,
        cipher: Forward,
        block_len: usize,
        data: Buffers,
    ) {
        let mix = |part: Buffers, keystream: &mut [u8]| part.xor(keystream);
        state.advance(block_len, data, mix, move |keystream, rest| {
            let [blocks, tail] = blocks_and_tail(rest, block_len);
            if !blocks.is_empty() {
                whole_blocks(cipher, keystream, blocks);
            }
            if !tail.is_empty() {
                cipher.blocks(&mut *keystream);
                tail.xor(keystream);
            }
        });
    }
}

#[inline(never)]
fn whole_blocks(cipher: Forward, keystream: &mut [u8], data: Buffers) {
    let mut rest = serial::<OFB>(cipher, keystream, data);
    while let Some(block) = rest.take(keystream.len()) {
        cipher.blocks(&mut *keystream);
        block.xor(keystream);
    }
}
