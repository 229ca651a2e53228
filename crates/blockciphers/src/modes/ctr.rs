//! Counter mode.

use super::counter::{Allowance, Counter, Counting};
use super::{apart, check_iv, holding};
use crate::arch::{Buffers, DataIndependentTiming};
use crate::bytes::ByteArray;
use crate::error::Error;
use crate::key::Encrypt;

/// A counter of so many bytes cannot wrap in any real stream.
const INEXHAUSTIBLE: usize = 8;

/// CTR, as in SP 800-38A. The whole block is one big-endian counter.
///
/// No counter value may ever be used twice with one key, and tampering is not detected. The counter
/// is treated as public. Each call continues the stream, from any byte.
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
#[derive(Clone)]
#[repr(C)]
pub struct Ctr<C: Encrypt> {
    pub(super) cipher: C,
    counter: Counter<C::Buffer>,
}

impl<C: Encrypt> Ctr<C> {
    /// Takes a cipher or a reference to one, and the first counter block. A variant whose blocks are
    /// under 8 bytes could run out of counters, so it needs [`Ctr32`] or [`AnyMode`](crate::AnyMode).
    #[inline]
    pub fn new(cipher: C, counter: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        const { assert!(C::Block::LEN >= INEXHAUSTIBLE, "so short a block needs Ctr32") };
        holding(&cipher, |cipher| Self {
            cipher,
            counter: Counter::new(Counting::BigEndian, counter.as_ref()),
        })
    }

    /// As [`new`](Self::new), for a counter whose length is checked at run time.
    ///
    /// # Errors
    /// [`Error::IvLength`] unless the counter is one block long. [`Error::BlockLength`] for a block so short
    /// that its counter could repeat.
    #[inline]
    pub fn try_new(cipher: C, counter: &[u8]) -> Result<Self, Error> {
        Self::counting(Counting::BigEndian, &cipher, counter)
    }

    /// As [`try_new`](Self::try_new), but the block counts little-endian, as in WinZip.
    ///
    /// # Errors
    /// Those of [`try_new`](Self::try_new).
    #[inline]
    pub fn little_endian(cipher: C, counter: &[u8]) -> Result<Self, Error> {
        Self::counting(Counting::LittleEndian, &cipher, counter)
    }

    #[inline(always)]
    fn counting(counting: Counting, cipher: &C, counter: &[u8]) -> Result<Self, Error> {
        check_iv(cipher, counter)?;
        if counter.len() < INEXHAUSTIBLE {
            return Err(Error::BlockLength { expected: INEXHAUSTIBLE, actual: counter.len() });
        }
        holding(cipher, |cipher| Ok(Self { cipher, counter: Counter::new(counting, counter) }))
    }

    /// Encrypts or decrypts in place.
    #[inline]
    pub fn apply_keystream(&mut self, data: &mut [u8]) {
        self.apply(data.into());
    }

    /// As [`apply_keystream`](Self::apply_keystream), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] if `output` is shorter than `input`.
    #[inline]
    pub fn apply_keystream_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.apply(data))
    }

    /// Moves to `offset` bytes from the start of the stream.
    pub fn seek(&mut self, offset: u64) {
        let _timing = DataIndependentTiming::enable();
        self.counter.seek(self.cipher.forward(), self.cipher.block_len(), offset);
    }

    #[inline]
    fn apply(&mut self, data: Buffers) {
        let _timing = DataIndependentTiming::enable();
        self.counter.apply(self.cipher.forward(), self.cipher.block_len(), data);
    }
}

/// CTR in which only the last 32 bits count, as in IPsec and in WebCrypto with a length of 32.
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
#[derive(Clone)]
#[repr(C)]
pub struct Ctr32<C: Encrypt> {
    pub(super) cipher: C,
    allowance: Allowance,
    counter: Counter<C::Buffer>,
}

impl<C: Encrypt> Ctr32<C> {
    /// Takes a cipher or a reference to one, and the first counter block.
    #[inline]
    pub fn new(cipher: C, counter: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        holding(&cipher, |cipher| Self::start_at(cipher, counter.as_ref()))
    }

    /// As [`new`](Self::new), for a counter whose length is checked at run time.
    ///
    /// # Errors
    /// [`Error::IvLength`] unless the counter is one block long.
    #[inline]
    pub fn try_new(cipher: C, counter: &[u8]) -> Result<Self, Error> {
        check_iv(&cipher, counter)?;
        holding(&cipher, |cipher| Ok(Self::start_at(cipher, counter)))
    }

    #[inline(always)]
    fn start_at(cipher: C, first: &[u8]) -> Self {
        let allowance = Allowance::new(Counting::Last32Bits, first.len());
        Self { cipher, allowance, counter: Counter::new(Counting::Last32Bits, first) }
    }

    /// Encrypts or decrypts in place.
    ///
    /// # Errors
    /// [`Error::TooLong`] if the keystream would repeat.
    #[inline]
    pub fn apply_keystream(&mut self, data: &mut [u8]) -> Result<(), Error> {
        self.apply(data.into())
    }

    /// As [`apply_keystream`](Self::apply_keystream), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`apply_keystream`](Self::apply_keystream), and [`Error::BufferTooSmall`] if `output` is too
    /// short.
    #[inline]
    pub fn apply_keystream_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.apply(apart(input, output)?)
    }

    /// Moves to `offset` bytes from the start of the stream.
    ///
    /// # Errors
    /// [`Error::TooLong`] past the end of the keystream.
    pub fn seek(&mut self, offset: u64) -> Result<(), Error> {
        self.allowance.seek(offset)?;
        let _timing = DataIndependentTiming::enable();
        self.counter.seek(self.cipher.forward(), self.cipher.block_len(), offset);
        Ok(())
    }

    #[inline]
    fn apply(&mut self, data: Buffers) -> Result<(), Error> {
        self.allowance.spend(data.len())?;
        let _timing = DataIndependentTiming::enable();
        self.counter.apply(self.cipher.forward(), self.cipher.block_len(), data);
        Ok(())
    }
}
