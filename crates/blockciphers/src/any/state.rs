//! A round's steps, for a shape that is chosen at run time.

use crate::arch::xor;
use crate::block::MAX_BLOCK_LEN;
use crate::catalogue::CipherInfo;
use crate::checks::{check_key_len, check_whole_blocks};
use crate::ciphers::{Step, write_grid};
use crate::engine::Choice;
use crate::error::Error;
use crate::key::Family;
use core::fmt;

/// As [`State`](crate::describe::State), for a cipher that is named at run time.
///
/// ```
/// use blockciphers::describe::{AnyState, Step};
///
/// let mut state = AnyState::new("rijndael192-k128".parse()?, &[0; 24]).unwrap();
/// state.apply(Step::SubBytes);
/// assert_eq!(state.to_string().lines().next(), Some("63 63 63 63 63 63"));
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone)]
pub struct AnyState<'a> {
    bytes: [u8; MAX_BLOCK_LEN],
    cipher: &'a CipherInfo,
    family: &'a Family,
}

impl<'a> AnyState<'a> {
    /// `None` if `block` is not one of the cipher's, or for SEED, whose round has none of these steps.
    pub fn new(cipher: &'a CipherInfo, block: &[u8]) -> Option<Self> {
        let family = cipher.family.as_ref().filter(|_| block.len() == cipher.block_len())?;
        let mut bytes = [0; MAX_BLOCK_LEN];
        bytes[..block.len()].copy_from_slice(block);
        Some(Self { bytes, cipher, family })
    }

    /// The bytes, a column at a time.
    pub fn block(&self) -> &[u8] {
        &self.bytes[..self.cipher.block_len()]
    }

    /// Fills `round_keys`, which is whole blocks, with as much of the key schedule as it has room for.
    ///
    /// # Errors
    /// [`Error::KeyLength`] if the key is not as long as the cipher's. [`Error::PartialBlock`] unless
    /// `round_keys` is whole blocks.
    pub fn round_keys(&self, key: &[u8], round_keys: &mut [u8]) -> Result<(), Error> {
        check_key_len(key, self.cipher.key_len())?;
        check_whole_blocks(round_keys.len(), self.cipher.block_len())?;
        Choice::reference(self.cipher.engines).expand_key(key, round_keys, &mut []);
        Ok(())
    }

    /// AddRoundKey, which is its own inverse. The key is one block long.
    ///
    /// # Errors
    /// [`Error::KeyLength`] unless the key is one block long.
    pub fn add_round_key(&mut self, key: &[u8]) -> Result<(), Error> {
        check_key_len(key, self.cipher.block_len()).map(|()| xor(&mut self.bytes, key))
    }

    /// Takes a step.
    pub fn apply(&mut self, step: Step) {
        self.family.steps[0](step, &mut self.bytes[..self.cipher.block_len()]);
    }

    /// Takes the inverse of a step.
    pub fn undo(&mut self, step: Step) {
        self.family.steps[1](step, &mut self.bytes[..self.cipher.block_len()]);
    }
}

impl fmt::Display for AnyState<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_grid(f, self.block(), self.cipher.rows())
    }
}

impl fmt::Debug for AnyState<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyState").field(&self.block()).finish()
    }
}
