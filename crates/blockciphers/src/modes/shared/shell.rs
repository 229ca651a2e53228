//! The public type of every mode that starts from an IV and goes on from call to call.

use super::{Holder, apart, holding};
use crate::arch::{Buffers, DataIndependentTiming};
use crate::block::ByteArray;
use crate::checks::check_iv_len;
use crate::engine::Forward;
use crate::error::Error;
use crate::key::Encrypt;
use core::fmt;
use core::marker::PhantomData;

/// The direction of a [`Cbc`](crate::Cbc), [`Cfb`](crate::Cfb) or [`Cfb8`](crate::Cfb8) that encrypts.
///
/// Such a mode remembers its last block, so it serves one message in one direction. The compiler infers
/// which from the first call, and refuses the other:
///
/// ```compile_fail,E0599
/// let mut cbc = blockciphers::Cbc::new(blockciphers::Aes128::new(&[1; 16]), &[2; 16]);
/// cbc.encrypt(&mut [0; 16]);
/// cbc.decrypt(&mut [0; 16]);
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Encrypting {}

/// As [`Encrypting`], for one that decrypts.
#[derive(Clone, Copy, Debug)]
pub enum Decrypting {}

/// What such a mode remembers between calls.
pub trait Chaining {
    const NAME: &'static str;
    /// A shorter block could make the keystream repeat.
    const SHORTEST_BLOCK: usize = 1;
    /// `B` has room for a block.
    type State<B: ByteArray>: Clone;

    fn start<B: ByteArray>(iv: &[u8]) -> Self::State<B>;
}

/// A mode whose keystream does not depend on the data.
pub trait Keystream: Chaining {
    fn apply<B: ByteArray>(
        state: &mut Self::State<B>,
        cipher: Forward,
        block_len: usize,
        data: Buffers,
    );
}

/// A mode whose keystream comes from the ciphertext.
pub trait Feedback: Chaining {
    fn apply<B: ByteArray, const DECRYPT: bool>(
        state: &mut Self::State<B>,
        cipher: Forward,
        block_len: usize,
        data: Buffers,
    );
}

/// One message on its way through the mode `M`. Name it by an alias, such as [`Ctr`](crate::Ctr) or
/// [`Cbc`](crate::Cbc).
#[repr(C)]
pub struct Chained<C: Encrypt, M: Chaining, D = Encrypting> {
    direction: PhantomData<D>,
    pub(crate) cipher: C,
    pub(crate) state: M::State<C::Buffer>,
}

holder!(Chained<C, M, D> where M: Chaining, D);

impl<C: Encrypt, M: Chaining, D> Chained<C, M, D> {
    /// Takes a cipher or a reference to one, and the IV or the first counter block.
    #[inline]
    pub fn new(cipher: C, iv: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        const { assert!(C::Block::LEN >= M::SHORTEST_BLOCK, "so short a block needs Ctr32") };
        holding(&cipher, |cipher| Self {
            direction: PhantomData,
            cipher,
            state: M::start(iv.as_ref()),
        })
    }

    /// As [`new`](Self::new), for an IV whose length is checked at run time.
    ///
    /// # Errors
    /// [`Error::IvLength`] unless the IV is one block long. In `Ctr`, [`Error::BlockLength`] for a block so short
    /// that its counter could repeat.
    #[inline]
    pub fn try_new(cipher: C, iv: &[u8]) -> Result<Self, Error> {
        Self::try_start(&cipher, iv, M::start)
    }

    #[inline(always)]
    pub(crate) fn try_start(
        cipher: &C,
        iv: &[u8],
        start: impl FnOnce(&[u8]) -> M::State<C::Buffer>,
    ) -> Result<Self, Error> {
        check_iv_len(iv, cipher.block_len()..=cipher.block_len())?;
        if iv.len() < M::SHORTEST_BLOCK {
            return Err(Error::BlockLength { expected: M::SHORTEST_BLOCK, actual: iv.len() });
        }
        holding(cipher, |cipher| Ok(Self { direction: PhantomData, cipher, state: start(iv) }))
    }

    /// Lends the state, the cipher and the length of its block.
    #[inline(always)]
    pub(crate) fn with<T>(
        &mut self,
        work: impl FnOnce(&mut M::State<C::Buffer>, &C, usize) -> T,
    ) -> T {
        let _timing = DataIndependentTiming::enable();
        work(&mut self.state, &self.cipher, self.cipher.block_len())
    }
}

impl<C: Encrypt, M: Keystream> Chained<C, M> {
    /// Encrypts or decrypts in place.
    #[inline]
    pub fn apply_keystream(&mut self, data: &mut [u8]) {
        self.mix(data.into());
    }

    /// As [`apply_keystream`](Self::apply_keystream), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] if `output` is shorter than `input`.
    #[inline]
    pub fn apply_keystream_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.mix(data))
    }

    #[inline(always)]
    pub(crate) fn mix(&mut self, data: Buffers) {
        self.with(|state, cipher, len| M::apply(state, cipher.forward(), len, data));
    }
}

impl<C: Encrypt, M: Feedback, D> Chained<C, M, D> {
    #[inline(always)]
    fn feed_back<const DECRYPT: bool>(&mut self, data: Buffers) {
        self.with(|state, cipher, len| M::apply::<_, DECRYPT>(state, cipher.forward(), len, data));
    }
}

impl<C: Encrypt, M: Feedback> Chained<C, M, Encrypting> {
    /// Encrypts in place.
    #[inline]
    pub fn encrypt(&mut self, data: &mut [u8]) {
        self.feed_back::<false>(data.into());
    }

    /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] if `output` is shorter than `input`.
    #[inline]
    pub fn encrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.feed_back::<false>(data))
    }
}

impl<C: Encrypt, M: Feedback> Chained<C, M, Decrypting> {
    /// Decrypts in place.
    #[inline]
    pub fn decrypt(&mut self, data: &mut [u8]) {
        self.feed_back::<true>(data.into());
    }

    /// As [`decrypt`](Self::decrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] if `output` is shorter than `input`.
    #[inline]
    pub fn decrypt_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.feed_back::<true>(data))
    }
}

impl<C: Encrypt + Clone, M: Chaining, D> Clone for Chained<C, M, D> {
    fn clone(&self) -> Self {
        holding(&self.cipher, |cipher| Self {
            direction: PhantomData,
            cipher,
            state: self.state.clone(),
        })
    }
}

impl<C: Encrypt + fmt::Debug, M: Chaining, D> fmt::Debug for Chained<C, M, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(M::NAME).field("cipher", &self.cipher).finish_non_exhaustive()
    }
}
