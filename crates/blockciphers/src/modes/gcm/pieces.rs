//! How far a message in pieces has got.

use super::key::{GcmKey, check_lengths, check_nonce};
use super::pass::{Pass, bit_lengths, increment};
use crate::arch::{Buffers, DataIndependentTiming};
use crate::checks::check_tag_len;
use crate::error::Error;
use crate::mode::Mode;
use crate::modes::shared::{Authenticated, Register, Tag, counter, exchange, verify};

/// Pieces shorter than this are gathered, because a pass for each would cost more than their blocks.
const GATHERED_LEN: usize = if cfg!(target_os = "none") { 16 } else { 256 };

#[derive(Clone)]
pub struct Pieces {
    /// The standard's `J₀`.
    first_counter: Register<[u8; 16]>,
    hash: Register<[u8; 16]>,
    /// `pending_len` bytes that are not yet hashed, and then `unused` bytes of keystream up to a block's end.
    pending: Register<[u8; GATHERED_LEN]>,
    pending_len: usize,
    unused: usize,
    associated_len: u64,
    message_len: u64,
}

impl Pieces {
    #[inline]
    pub fn new(key: GcmKey, nonce: &[u8]) -> Result<Self, Error> {
        check_nonce(nonce)?;
        let _timing = DataIndependentTiming::enable();
        Ok(Self {
            first_counter: Register(key.first_counter(nonce)),
            hash: Register([0; 16]),
            pending: Register([0; GATHERED_LEN]),
            pending_len: 0,
            unused: 0,
            associated_len: 0,
            message_len: 0,
        })
    }

    pub fn associate(&mut self, key: GcmKey, bytes: &[u8]) -> Result<(), Error> {
        let _timing = DataIndependentTiming::enable();
        if self.message_len > 0 {
            let what = "associated data once the message has begun";
            return Err(Error::Unsupported { mode: Mode::Gcm, what });
        }
        let total = self.associated_len.saturating_add(bytes.len() as u64);
        check_lengths(total, 0, key.tag_len())?;
        let (head, rest) = bytes.split_at((GATHERED_LEN - self.pending_len).min(bytes.len()));
        self.pending.0[self.pending_len..][..head.len()].copy_from_slice(head);
        (self.pending_len, self.associated_len) = (self.pending_len + head.len(), total);
        if !rest.is_empty() {
            let (blocks, tail) = rest.split_at(rest.len() & !15);
            self.hash.0 = key.hash_more(key.hash_more(self.hash.0, &self.pending.0), blocks);
            self.pending.0[..tail.len()].copy_from_slice(tail);
            self.pending_len = tail.len();
        }
        Ok(())
    }

    /// Whether so many more bytes of message stay within GCM's limits.
    #[inline]
    pub fn check_more(&self, key: GcmKey, len: usize) -> Result<(), Error> {
        check_lengths(
            self.associated_len,
            self.message_len.saturating_add(len as u64),
            key.tag_len(),
        )
    }

    #[inline]
    pub fn apply<const OPEN: bool>(&mut self, key: GcmKey, mut data: Buffers) -> Result<(), Error> {
        self.check_more(key, data.len())?;
        let _timing = DataIndependentTiming::enable();
        self.spend::<OPEN>(data.take_up_to(self.unused));
        if !data.is_empty() {
            self.go_on::<OPEN>(key, data);
        }
        Ok(())
    }

    /// Takes data that the unused keystream covers.
    #[inline(always)]
    fn spend<const OPEN: bool>(&mut self, data: Buffers) {
        let (start, len) = (self.pending_len, data.len());
        (self.pending_len, self.unused, self.message_len) =
            (start + len, self.unused - len, self.message_len + len as u64);
        exchange::<OPEN>(data, &mut self.pending.0[start..]);
    }

    /// Once the keystream is spent: hashes what is pending, takes the data, and makes more keystream for its end.
    #[inline(never)]
    fn go_on<const OPEN: bool>(&mut self, key: GcmKey, mut data: Buffers) {
        let is_long = data.len() >= GATHERED_LEN;
        let blocks = data.take_up_to(if is_long { data.len() & !15 } else { 0 });
        let (counter, pending_len) = (self.counter(), core::mem::take(&mut self.pending_len));
        self.message_len += blocks.len() as u64;
        if is_long || pending_len > 0 {
            let leading = &self.pending.0[..pending_len];
            self.hash.0 = key.piece(OPEN, counter, self.hash.0, leading, blocks);
        }
        if !data.is_empty() {
            // A second short piece suggests more of them.
            let gathers = !is_long && self.message_len > 0;
            self.unused = if gathers { GATHERED_LEN } else { data.len().next_multiple_of(16) };
            counter::count(&mut increment(self.counter(), 1), self.pending.block(self.unused));
            key.hasher.cipher.blocks(self.pending.block(self.unused));
            self.spend::<OPEN>(data);
        }
    }

    /// The counter of the last whole block so far.
    #[inline(always)]
    fn counter(&self) -> [u8; 16] {
        increment(self.first_counter.0, (self.message_len / 16) as usize)
    }

    #[inline]
    fn full_tag(&self, key: GcmKey) -> [u8; 16] {
        let (counter, hash) = (self.first_counter.0, self.hash.0);
        let lengths = bit_lengths([self.associated_len, self.message_len]);
        let leading = &self.pending.0[..self.pending_len];
        let mut pass = Pass { counter, hash, lengths, leading, ends: true, opens: false };
        key.end(&mut pass, Buffers::none())
    }

    pub fn tag(&self, key: GcmKey) -> Tag {
        let _timing = DataIndependentTiming::enable();
        Tag::new(self.full_tag(key), key.tag_len())
    }

    pub fn verify(&self, key: GcmKey, tag: &[u8]) -> Result<(), Error> {
        check_tag_len(tag, key.tag_len())?;
        let _timing = DataIndependentTiming::enable();
        verify(self.full_tag(key), tag)
    }
}
