//! GCM's steps for a whole message, as section 7 of SP 800-38D has them.

use super::pass::{Pass, bit_lengths};
use super::plain;
use crate::arch::{Buffers, DataIndependentTiming, whole_block, xor_16};
use crate::bytes::{wipe, zero_padded};
use crate::checks::{check_at_most, check_iv_len, check_tag_len};
use crate::engine::{Forward, HashKey, Hasher};
use crate::error::Error;
use crate::modes::shared::{Authenticated, Tag, verify, withhold};

/// The limits of SP 800-38D, in bytes.
const MAX_MESSAGE_LEN: u64 = (1 << 36) - 32;
const MAX_HASHED_LEN: u64 = (1 << 61) - 1;

/// GCM over keys that live elsewhere.
#[derive(Clone, Copy)]
pub struct GcmKey<'a> {
    pub(super) hasher: Hasher<'a, true>,
    tag_len: usize,
}

impl<'a> GcmKey<'a> {
    /// Derives the hash key where it will live, for messages that hash at most so many blocks.
    #[inline]
    pub fn prepare(cipher: Forward, hash_key: &mut HashKey, most_blocks: usize) {
        let _timing = DataIndependentTiming::enable();
        let mut bytes = [0; 16];
        cipher.blocks(&mut bytes);
        hash_key.set::<true>(cipher, &mut bytes, most_blocks);
    }

    #[inline(always)]
    pub fn new(cipher: Forward<'a>, hash_key: &'a HashKey, tag_len: usize) -> Self {
        Self { hasher: Hasher { cipher, key: hash_key }, tag_len }
    }

    /// The standard's `J₀`.
    #[inline(always)]
    pub(super) fn first_counter(&self, nonce: &[u8]) -> [u8; 16] {
        if nonce.len() == 12 {
            whole_block(zero_padded(nonce) | 1 << 120)
        } else {
            self.hash_nonce(nonce)
        }
    }

    #[inline(never)]
    fn hash_nonce(&self, nonce: &[u8]) -> [u8; 16] {
        let hash = self.hash_more([0; 16], nonce);
        self.hash_more(hash, &bit_lengths([0, nonce.len() as u64]))
    }

    /// Makes a pass that does not end its message, and returns the new hash.
    #[inline(always)]
    pub(super) fn piece(
        &self,
        opens: bool,
        counter: [u8; 16],
        hash: [u8; 16],
        leading: &[u8],
        data: Buffers,
    ) -> [u8; 16] {
        let mut pass = Pass { counter, hash, lengths: [0; 16], leading, ends: false, opens };
        run(&self.hasher, &mut pass, data);
        pass.hash
    }

    #[inline(never)]
    pub(super) fn hash_more(&self, hash: [u8; 16], bytes: &[u8]) -> [u8; 16] {
        self.piece(false, [0; 16], hash, bytes, Buffers::none())
    }

    /// Makes the pass that ends a message, and returns the full tag.
    #[inline(always)]
    pub(super) fn end(&self, pass: &mut Pass, data: Buffers) -> [u8; 16] {
        run(&self.hasher, pass, data);
        xor_16(&pass.hash, &pass.counter)
    }

    #[inline(always)]
    fn apply(&self, opens: bool, nonce: &[u8], leading: &[u8], data: Buffers) -> [u8; 16] {
        let counter = self.first_counter(nonce);
        let lengths = bit_lengths([leading.len() as u64, data.len() as u64]);
        self.end(&mut Pass { counter, hash: [0; 16], lengths, leading, ends: true, opens }, data)
    }

    /// Encrypting again restores the ciphertext. That also computes its true tag, which a forger must never see.
    #[cold]
    fn restore(self, nonce: &[u8], associated_data: &[u8], data: Buffers) {
        withhold(data, |data| wipe(&mut self.apply(false, nonce, associated_data, data)));
    }
}

impl Authenticated for GcmKey<'_> {
    #[inline(always)]
    fn tag_len(&self) -> usize {
        self.tag_len
    }

    #[inline(always)]
    fn seal_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
    ) -> Result<Tag, Error> {
        check_nonce(nonce)?;
        check_lengths(associated_data.len() as u64, data.len() as u64, self.tag_len)?;
        let _timing = DataIndependentTiming::enable();
        Ok(Tag::new(self.apply(false, nonce, associated_data, data), self.tag_len))
    }

    #[inline(always)]
    fn open_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        mut data: Buffers,
        tag: &[u8],
    ) -> Result<(), Error> {
        check_nonce(nonce)?;
        check_lengths(associated_data.len() as u64, data.len() as u64, self.tag_len)?;
        check_tag_len(tag, self.tag_len)?;
        let _timing = DataIndependentTiming::enable();
        let expected = self.apply(true, nonce, associated_data, data.reborrow());
        let verdict = verify(expected, tag);
        if verdict.is_err() {
            self.restore(nonce, associated_data, data);
        }
        verdict
    }
}

/// It is not generic, so that the kernels are compiled in this crate.
#[inline(never)]
fn run(hasher: &Hasher<true>, pass: &mut Pass, data: Buffers) {
    #[cfg(target_pointer_width = "64")]
    if let Some(unit) = hasher.cipher.fused_unit() {
        let kernel = super::kernel::Gcm { powers: &hasher.key.0, pass };
        return crate::arch::Runs::run(unit, kernel, hasher.cipher.keys, data);
    }
    plain::pass(hasher, pass, data);
}

#[inline(always)]
pub(super) fn check_nonce(nonce: &[u8]) -> Result<(), Error> {
    check_iv_len(nonce, 1..=usize::MAX)?;
    check_at_most(nonce.len() as u64, MAX_HASHED_LEN)
}

/// # Errors
/// [`Error::TooLong`] past the limits for a tag of that length.
#[inline(always)]
pub fn check_lengths(associated_data: u64, data: u64, tag: usize) -> Result<(), Error> {
    check_at_most(associated_data, MAX_HASHED_LEN)?;
    if tag > 8 {
        return check_at_most(data, MAX_MESSAGE_LEN);
    }
    check_at_most(associated_data.saturating_add(data), if tag == 8 { 1 << 25 } else { 1 << 10 })
}
