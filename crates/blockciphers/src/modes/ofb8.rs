//! Output feedback, a byte at a time.

use super::shared::{Chained, Chaining, Keystream, Register, feed_back_bytes};
use crate::arch::Buffers;
use crate::block::ByteArray;
use crate::engine::Forward;

/// OFB with 8-bit feedback, which is what mcrypt means by "OFB". Use it only to read such data: its keystream
/// repeats far sooner than [`Ofb`](crate::Ofb)'s, and an IV of equal bytes can make it constant.
///
/// Needs the feature `ofb8`.
///
/// Every byte costs a block, and tampering is not detected. Each call continues the stream.
///
/// ```
/// use blockciphers::{Aes128Enc, Ofb8};
///
/// # let (key, iv) = ([1; 16], [2; 16]);
/// let (cipher, mut data) = (Aes128Enc::new(&key), *b"any length");
/// Ofb8::new(&cipher, &iv).apply_keystream(&mut data);
/// Ofb8::new(&cipher, &iv).apply_keystream(&mut data);
/// assert_eq!(&data, b"any length");
/// ```
pub type Ofb8<C> = Chained<C, OutputByteFeedback>;

/// Remembers the last block's worth of keystream.
pub enum OutputByteFeedback {}

impl Chaining for OutputByteFeedback {
    const NAME: &'static str = "Ofb8";
    type State<B: ByteArray> = Register<B>;

    #[inline(always)]
    fn start<B: ByteArray>(iv: &[u8]) -> Self::State<B> {
        Register::new(iv)
    }
}

impl Keystream for OutputByteFeedback {
    #[inline(always)]
    fn apply<B: ByteArray>(
        window: &mut Register<B>,
        cipher: Forward,
        block_len: usize,
        data: Buffers,
    ) {
        apply(cipher, window.block(block_len), data);
    }
}

#[inline(never)]
fn apply(cipher: Forward, window: &mut [u8], data: Buffers) {
    feed_back_bytes::<true>(cipher, window, data.copied());
}
