//! The one bound that generic code needs.

use super::{Algorithm, Cipher, Decrypt, INTERNAL};
use crate::block::ByteArray;
use crate::bytes::wipe;
use crate::engine::Choice;
use crate::error::Error;

/// A keyed block cipher whose state is `ROWS × COLUMNS` bytes: AES, wide Rijndael, AES-512, BMC-AES,
/// SEED, or a [variant of your own](crate::describe). Every mode takes one. Sealed.
///
/// ```
/// use blockciphers::{Aes128, BlockCipher, Ctr, Error, Seed};
///
/// fn scramble<C: BlockCipher>(key: &[u8], data: &mut [u8]) -> Result<(), Error> {
///     println!("{} × {} bytes, {} rounds", C::ROWS, C::COLUMNS, C::ROUNDS);
///     let counter = vec![0; C::BLOCK_LEN];
///     Ctr::try_new(C::try_new(key)?, &counter)?.apply_keystream(data);
///     Ok(())
/// }
///
/// scramble::<Aes128>(&[1; 16], &mut [0; 100])?;
/// scramble::<Seed>(&[1; 16], &mut [0; 100])?;
/// # Ok::<(), Error>(())
/// ```
pub trait BlockCipher: Decrypt<Block: ByteArray> + Clone + Send + Sync + 'static {
    /// The key, as an array of bytes.
    type Key: ByteArray;
    /// Rows of bytes in the state. SEED's state is four words, which count as four columns.
    const ROWS: usize;
    /// Columns of bytes in the state.
    const COLUMNS: usize;
    /// The number of rounds.
    const ROUNDS: usize;
    /// The length of a block in bytes.
    const BLOCK_LEN: usize = Self::ROWS * Self::COLUMNS;
    /// The length of a key in bytes.
    const KEY_LEN: usize = Self::Key::LEN;

    /// Expands a key for the fastest constant-time backend.
    fn new(key: &Self::Key) -> Self;

    /// As [`new`](Self::new), for a key whose length is checked at run time.
    ///
    /// # Errors
    /// [`Error::KeyLength`] if the key is not as long as the cipher's.
    fn try_new(key: &[u8]) -> Result<Self, Error>;

    /// Encrypts one block in place.
    fn encrypt_block(&self, block: &mut Self::Block);

    /// Decrypts one block in place.
    fn decrypt_block(&self, block: &mut Self::Block);

    /// Encrypts a block for study, and shows `watch` the state before the first round and after each.
    /// It runs the reference code, which **leaks the key through cache timing**.
    ///
    /// ```
    /// use blockciphers::{BlockCipher, Seed};
    ///
    /// Seed::trace(&[1; 16], [0; 16], |round, state| println!("{round:2} {state:02x?}"));
    /// ```
    fn trace(key: &Self::Key, block: Self::Block, watch: impl FnMut(usize, &Self::Block));
}

impl<A: Algorithm> BlockCipher for Cipher<A> {
    type Key = A::Key;
    const ROWS: usize = A::ROWS;
    const COLUMNS: usize = A::COLUMNS;
    const ROUNDS: usize = A::ROUNDS;

    #[inline]
    fn new(key: &A::Key) -> Self {
        Self::new(key)
    }

    #[inline]
    fn try_new(key: &[u8]) -> Result<Self, Error> {
        Self::try_new(key)
    }

    #[inline]
    fn encrypt_block(&self, block: &mut A::Block) {
        self.encrypt_block(block);
    }

    #[inline]
    fn decrypt_block(&self, block: &mut A::Block) {
        self.decrypt_block(block);
    }

    fn trace(key: &A::Key, block: A::Block, watch: impl FnMut(usize, &A::Block)) {
        let mut keys = A::ZERO_KEYS;
        Choice::reference(A::ENGINES).expand_key(key.as_ref(), keys.as_mut(), &mut []);
        A::trace(INTERNAL, keys.as_ref(), block, watch);
        wipe(keys.as_mut());
    }
}
