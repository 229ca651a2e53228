//! Counter mode.

mod counter;

pub use counter::{Allowance, Counter, Counting};

use super::shared::{Chained, Chaining, Keystream, apart};
use crate::arch::Buffers;
use crate::block::ByteArray;
use crate::engine::Forward;
use crate::error::Error;
use crate::key::Encrypt;

/// CTR, as in SP 800-38A. The whole block is one big-endian counter.
///
/// Needs the feature `ctr`.
///
/// No counter value may ever be used twice with one key, and tampering is not detected. The counter
/// is treated as public. Each call continues the stream, from any byte. A variant whose blocks are under 8 bytes
/// could run out of counters, so it needs [`Ctr32`].
///
/// ```
/// use blockciphers::{Aes128Enc, Ctr};
///
/// # let (key, counter) = ([1; 16], [2; 16]);
/// let mut stream = Ctr::new(Aes128Enc::new(&key), &counter);
/// let mut data = *b"read me from the middle";
/// stream.apply_keystream(&mut data);
/// stream.seek(17);
/// stream.apply_keystream(&mut data[17..]);
/// assert_eq!(&data[17..], b"middle");
/// ```
pub type Ctr<C> = Chained<C, WholeBlockCounter>;

/// A counter that cannot wrap in any real stream.
pub enum WholeBlockCounter {}

impl Chaining for WholeBlockCounter {
    const NAME: &'static str = "Ctr";
    const SHORTEST_BLOCK: usize = 8;
    type State<B: ByteArray> = Counter<B>;

    #[inline(always)]
    fn start<B: ByteArray>(iv: &[u8]) -> Self::State<B> {
        Counter::new(Counting::BigEndian, iv)
    }
}

impl Keystream for WholeBlockCounter {
    #[inline(always)]
    fn apply<B: ByteArray>(
        counter: &mut Counter<B>,
        cipher: Forward,
        block_len: usize,
        data: Buffers,
    ) {
        counter.apply(cipher, block_len, data);
    }
}

impl<C: Encrypt> Ctr<C> {
    /// As [`try_new`](Self::try_new), but the block counts little-endian, as in WinZip.
    ///
    /// # Errors
    /// Those of [`try_new`](Self::try_new).
    #[inline]
    pub fn little_endian(cipher: C, counter: &[u8]) -> Result<Self, Error> {
        Self::try_start(&cipher, counter, |first| Counter::new(Counting::LittleEndian, first))
    }

    /// Moves to `offset` bytes from the start of the stream.
    pub fn seek(&mut self, offset: u64) {
        self.with(|counter, cipher, len| counter.seek(cipher.forward(), len, offset));
    }
}

/// CTR in which only the last 32 bits count, as in IPsec and in WebCrypto with a length of 32.
///
/// Needs the feature `ctr`.
///
/// Those bits may wrap. After 2³² blocks the keystream would repeat, so a call that goes further fails
/// with [`Error::TooLong`], and changes nothing. Otherwise it is as [`Ctr`].
///
/// ```
/// use blockciphers::{Aes128Enc, Ctr32};
///
/// # let (key, counter) = ([1; 16], [2; 16]);
/// let mut stream = Ctr32::new(Aes128Enc::new(&key), &counter);
/// stream.seek((16 << 32) - 5)?;
/// assert!(stream.apply_keystream(&mut [0; 6]).is_err());
/// stream.apply_keystream(&mut [0; 5])?;
/// # Ok::<(), blockciphers::Error>(())
/// ```
pub type Ctr32<C> = Chained<C, LastWordCounter>;

/// A counter that can run out.
pub enum LastWordCounter {}

impl Chaining for LastWordCounter {
    const NAME: &'static str = "Ctr32";
    type State<B: ByteArray> = (Counter<B>, Allowance);

    #[inline(always)]
    fn start<B: ByteArray>(iv: &[u8]) -> Self::State<B> {
        (Counter::new(Counting::Last32Bits, iv), Allowance::new(Counting::Last32Bits, iv.len()))
    }
}

impl<C: Encrypt> Ctr32<C> {
    /// Encrypts or decrypts in place.
    ///
    /// # Errors
    /// [`Error::TooLong`] if the keystream would repeat.
    #[inline]
    pub fn apply_keystream(&mut self, data: &mut [u8]) -> Result<(), Error> {
        self.spend(data.into())
    }

    /// As [`apply_keystream`](Self::apply_keystream), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`apply_keystream`](Self::apply_keystream), and [`Error::BufferTooSmall`] if `output` is too
    /// short.
    #[inline]
    pub fn apply_keystream_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.spend(apart(input, output)?)
    }

    /// Moves to `offset` bytes from the start of the stream.
    ///
    /// # Errors
    /// [`Error::TooLong`] past the end of the keystream.
    pub fn seek(&mut self, offset: u64) -> Result<(), Error> {
        self.state.1.seek(offset)?;
        self.with(|(counter, _), cipher, len| counter.seek(cipher.forward(), len, offset));
        Ok(())
    }

    #[inline]
    pub(crate) fn spend(&mut self, data: Buffers) -> Result<(), Error> {
        self.state.1.spend(data.len())?;
        self.with(|(counter, _), cipher, len| counter.apply(cipher.forward(), len, data));
        Ok(())
    }
}
