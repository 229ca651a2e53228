//! GCM's counting and hashing, on input whose lengths have been checked.

use super::authenticated::{verify, withhold};
use super::{Register, counter};
use crate::arch::{Buffers, whole_block};
use crate::bytes::{array, wipe, write_start, xor_16, zero_padded};
use crate::engine::{Hasher, Work};
use crate::error::Error;

/// A cipher with its hash key.
#[derive(Clone, Copy)]
pub struct Key<'a>(pub(super) Hasher<'a, true>);

impl Key<'_> {
    #[inline(never)]
    pub(super) fn seal(&self, start: &[u8; 16], associated_data: &[u8], data: Buffers) -> [u8; 16] {
        self.apply::<false>(*start, associated_data, data.passed_on())
    }

    #[inline(never)]
    pub(super) fn open(
        &self,
        start: &[u8; 16],
        associated_data: &[u8],
        mut data: Buffers,
        tag: &[u8],
    ) -> Result<(), Error> {
        let expected = self.apply::<true>(*start, associated_data, data.reborrow());
        // Encrypting again restores the ciphertext. That also computes its true tag, which a forger must
        // never see.
        verify(expected, tag).inspect_err(|_| {
            withhold(data, |data| wipe(&mut self.seal(start, associated_data, data)))
        })
    }

    /// Encrypts or decrypts, and returns the full tag.
    #[inline(always)]
    fn apply<const OPEN: bool>(
        &self,
        start: [u8; 16],
        associated_data: &[u8],
        mut data: Buffers,
    ) -> [u8; 16] {
        let lengths = bit_lengths(associated_data.len() as u64, data.len() as u64);
        // A copy can stay in registers, where the argument is in the caller's memory.
        let (data, mut hash) = (data.reborrow(), [0; 16]);
        // The last block of associated data is hashed together with the message.
        let mut end = associated_data;
        if end.len() > 16 {
            let earlier;
            (earlier, end) = end.split_at((end.len() - 1) / 16 * 16);
            self.0.absorb(&mut hash, earlier);
        }
        let (end_block, mut counter) = (whole_block(zero_padded(end)), successor(start));
        let mut first = (!end.is_empty()).then_some(&end_block);
        let mut data = self.offer::<OPEN>(&mut counter, &mut hash, &mut first, data);

        let (mut whole, mut tail) = (data.take_batches(16), data);
        let mut last = [[0; 16], lengths];
        let skipped = usize::from(tail.is_empty());
        let input = if tail.is_empty() { 0 } else { zero_padded(tail.source()) };
        if OPEN {
            last[0] = whole_block(input);
            self.0.absorb_parts(&mut hash, first, whole.source(), &mut last[skipped..]);
        }
        let [tag_mask, tail_mask] =
            self.count_to_the_end(start, counter, whole.reborrow(), !tail.is_empty());
        if !tail.is_empty() {
            let output =
                input ^ u128::from_le_bytes(tail_mask) & u128::MAX >> (128 - 8 * tail.len());
            write_start(output, tail.destination());
            last[0] = whole_block(output);
        }
        if !OPEN {
            self.0.absorb_parts(&mut hash, first, whole.destination(), &mut last[skipped..]);
        }
        xor_16(&hash, &tag_mask)
    }

    /// Runs CTR over whole blocks, and returns the masks of the tag and of a partial block after them.
    #[inline(always)]
    fn count_to_the_end(
        &self,
        start: [u8; 16],
        mut counter: [u8; 16],
        blocks: Buffers,
        has_tail: bool,
    ) -> [[u8; 16]; 2] {
        let (cipher, mut masks) = (self.0.cipher, [start, [0; 16]]);
        let mut left = None;
        cipher.offer(Work::Ctr, &mut counter, blocks, |_, _, rest| left = Some(rest));
        let Some(mut blocks) = left else {
            cipher.blocks(&mut masks[0]);
            self.count(&mut counter, (&mut masks[1][..16 * usize::from(has_tail)]).into());
            return masks;
        };
        // Without a fused kernel each call to the cipher is costly, so one call encrypts both the last blocks' counters
        // and the counter that masks the tag.
        if blocks.len() >= 256 {
            counter::apply_buffered(cipher, &mut counter, blocks.take_batches(128));
        }
        let mut stream = Register([0; 16 + 256]);
        let used = &mut stream.0[..16 + blocks.len() + 16 * usize::from(has_tail)];
        used[..16].copy_from_slice(&start);
        counter::count(&mut counter, &mut used[16..]);
        cipher.blocks(&mut *used);
        blocks.xor(&used[16..]);
        [array(used), array(&used[used.len() - 16..])]
    }

    /// Encrypts or decrypts whole blocks, and hashes the ciphertext.
    #[inline(always)]
    pub(super) fn blocks<const OPEN: bool>(
        &self,
        counter: &mut [u8; 16],
        hash: &mut [u8; 16],
        data: Buffers,
    ) {
        let mut rest = self.offer::<OPEN>(counter, hash, &mut None, data);
        if OPEN {
            self.0.absorb(hash, rest.source());
        }
        self.count(counter, rest.reborrow());
        if !OPEN {
            self.0.absorb(hash, rest.destination());
        }
    }

    /// Returns what a kernel for [`Work::Gcm`] leaves of `data`.
    #[inline(always)]
    fn offer<'a, const OPEN: bool>(
        &self,
        counter: &mut [u8; 16],
        hash: &mut [u8; 16],
        first: &mut Option<&[u8; 16]>,
        data: Buffers<'a>,
    ) -> Buffers<'a> {
        let work = Work::Gcm { open: OPEN, key: self.0.key, hash, first };
        let mut left = Buffers::none();
        self.0.cipher.offer(work, counter, data, |_, _, rest| left = rest);
        left
    }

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
        let mut counter = [0; 16];
        self.0.absorb_padded(&mut counter, nonce);
        self.0.absorb(&mut counter, &bit_lengths(0, nonce.len() as u64));
        counter
    }

    #[inline(always)]
    pub(super) fn count(&self, counter: &mut [u8; 16], blocks: Buffers) {
        if !blocks.is_empty() {
            counter::apply_32_bit(self.0.cipher, counter, blocks);
        }
    }
}

#[inline(always)]
fn successor(counter: [u8; 16]) -> [u8; 16] {
    let (bits, number) = (u128::from_le_bytes(counter), u32::from_be_bytes(array(&counter[12..])));
    whole_block(bits << 32 >> 32 | u128::from(number.wrapping_add(1).swap_bytes()) << 96)
}

#[inline(always)]
pub(super) fn bit_lengths(first: u64, second: u64) -> [u8; 16] {
    whole_block((u128::from(first << 3) << 64 | u128::from(second << 3)).swap_bytes())
}
