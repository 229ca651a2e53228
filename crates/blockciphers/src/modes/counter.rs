//! Counter blocks and their keystream, for CTR and for the modes that are built on it.

use super::{Keystream, Register, continue_stream, with_scratch};
use crate::arch::Buffers;
use crate::bytes::{ByteArray, MAX_BLOCK_LEN, array, excess, xor};
use crate::engine::{Forward, Work};
use crate::error::Error;

/// Which bytes of a counter block count.
#[derive(Clone, Copy)]
pub enum Counting {
    BigEndian,
    Last32Bits,
    LittleEndian,
}

/// A position in a CTR stream. Two words come first, so that no padding lies just before a register: the
/// compiler would copy the two together, and the kernel's first load would wait for that.
#[derive(Clone)]
#[repr(C)]
pub struct Counter<B: ByteArray> {
    /// How many bytes at the end of `keystream` are still to be used.
    unused: usize,
    /// The function for the counting. As a pointer, it lets the linker drop the others.
    whole_blocks: fn(Forward, &mut [u8], Buffers),
    next: Register<B>,
    keystream: Register<B>,
    start: B,
    counting: Counting,
}

impl<B: ByteArray> Counter<B> {
    #[inline(always)]
    pub fn new(counting: Counting, first: &[u8]) -> Self {
        let mut start = B::ZERO;
        start.as_mut()[..first.len()].copy_from_slice(first);
        let whole_blocks = match counting {
            Counting::BigEndian => apply_big_endian,
            Counting::Last32Bits => apply_32_bit,
            Counting::LittleEndian => apply_all_little_endian,
        };
        let (next, keystream) = (Register::new(first), Register(B::ZERO));
        Self { start, unused: 0, counting, whole_blocks, next, keystream }
    }

    #[inline(always)]
    pub fn apply(&mut self, cipher: Forward, block_len: usize, data: Buffers) {
        let data = data.passed_on();
        if self.unused == 0 && excess(data.len(), block_len) == 0 {
            (self.whole_blocks)(cipher, &mut self.next.0.as_mut()[..block_len], data);
        } else {
            self.apply_to_partial_blocks(cipher, block_len, data);
        }
    }

    #[inline(never)]
    fn apply_to_partial_blocks(&mut self, cipher: Forward, len: usize, data: Buffers) {
        let (next, keystream) =
            (&mut self.next.0.as_mut()[..len], &mut self.keystream.0.as_mut()[..len]);
        let stream = Stream { cipher, whole_blocks: self.whole_blocks, next, keystream };
        continue_stream(stream, len, &mut self.unused, data);
    }

    /// Leaves out so many whole blocks.
    pub fn skip(&mut self, block_len: usize, blocks: u64) {
        let next = self.next.0.as_mut()[..block_len].iter_mut();
        match self.counting {
            Counting::BigEndian => add(next.rev(), blocks),
            Counting::Last32Bits => add(next.rev().take(4), blocks),
            Counting::LittleEndian => add(next, blocks),
        }
    }

    pub fn seek(&mut self, cipher: Forward, block_len: usize, offset: u64) {
        let len = block_len as u64;
        (self.next.0, self.unused) = (self.start, 0);
        self.skip(block_len, offset / len);
        let mut skipped = Register(B::ZERO);
        self.apply(cipher, block_len, (&mut skipped.0.as_mut()[..(offset % len) as usize]).into());
    }
}

struct Stream<'a> {
    cipher: Forward<'a>,
    whole_blocks: fn(Forward, &mut [u8], Buffers),
    next: &'a mut [u8],
    keystream: &'a mut [u8],
}

impl Keystream for Stream<'_> {
    #[inline(always)]
    fn whole_blocks(&mut self, data: Buffers) {
        (self.whole_blocks)(self.cipher, self.next, data);
    }

    #[inline(always)]
    fn refill(&mut self) {
        let zeros = &[0; MAX_BLOCK_LEN][..self.keystream.len()];
        (self.whole_blocks)(self.cipher, self.next, Buffers::apart(zeros, self.keystream));
    }

    #[inline(always)]
    fn mix(&mut self, start: usize, data: Buffers) {
        data.xor(&self.keystream[start..]);
    }
}

/// How much keystream a counter gives before it would repeat itself, and how much of that is used.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// `None` if no program could reach it.
    limit: Option<u64>,
    used: u64,
}

impl Allowance {
    #[inline]
    pub fn new(counting: Counting, block_len: usize) -> Self {
        let counted = if matches!(counting, Counting::Last32Bits) { 4 } else { block_len };
        Self { limit: (counted < 8).then(|| (block_len as u64) << (8 * counted)), used: 0 }
    }

    #[inline]
    pub fn check(self, len: usize) -> Result<(), Error> {
        self.limit.map_or(Ok(()), |limit| {
            super::check_at_most(self.used.saturating_add(len as u64), limit)
        })
    }

    #[inline]
    pub fn spend(&mut self, len: usize) -> Result<(), Error> {
        self.check(len).map(|()| self.used = self.used.wrapping_add(len as u64))
    }

    pub fn seek(&mut self, offset: u64) -> Result<(), Error> {
        Self { used: offset, ..*self }.check(0).map(|()| self.used = offset)
    }
}

/// The kernels count in 32 bits, so `run` gets the data in runs that end where those wrap, and the carry
/// that follows each. `data` is whole blocks.
#[inline(never)]
fn in_runs(
    counter: &mut [u8],
    mut data: Buffers,
    low_word: impl Fn(&[u8]) -> u32,
    run: impl Fn(&mut [u8], Buffers, u64),
) {
    while !data.is_empty() {
        let len = before_carry(low_word(counter), counter.len());
        let part = data.take_up_to(usize::try_from(len).unwrap_or(usize::MAX));
        let carry = u64::from(part.len() as u64 == len);
        run(counter, part, carry);
    }
}

/// The bytes of keystream until a counter's low 32 bits wrap.
#[inline(always)]
fn before_carry(low_word: u32, block_len: usize) -> u64 {
    ((1 << 32) - u64::from(low_word)) * block_len as u64
}

/// Adds to the number with these bytes, from the lowest up, and wraps.
fn add<'a>(number: impl Iterator<Item = &'a mut u8>, mut amount: u64) {
    for byte in number {
        let carry;
        (*byte, carry) = byte.overflowing_add(amount as u8);
        amount = (amount >> 8) + u64::from(carry);
    }
}

#[inline(never)]
pub(super) fn apply_big_endian(cipher: Forward, counter: &mut [u8], data: Buffers) {
    let low_word = |counter: &[u8]| u32::from_be_bytes(array(&counter[counter.len() - 4..]));
    let data = data.passed_on();
    // The usual case is a jump to the kernel, with nothing to save first.
    if (data.len() as u64) < before_carry(low_word(counter), counter.len()) {
        return apply_32_bit(cipher, counter, data);
    }
    in_runs(counter, data, low_word, move |counter, run, carry| {
        apply_32_bit(cipher, counter, run);
        add(counter.iter_mut().rev().skip(4), carry);
    });
}

#[inline]
fn apply_all_little_endian(cipher: Forward, counter: &mut [u8], data: Buffers) {
    let low_word = |counter: &[u8]| u32::from_le_bytes(array(counter));
    in_runs(counter, data, low_word, move |counter, run, carry| {
        apply_little_endian(cipher, counter, &[0; 16], run);
        add(counter.iter_mut().skip(4), carry);
    });
}

/// CTR on whole blocks, where only the last 32 bits count. The counter may be secret.
#[inline(always)]
pub(super) fn apply_32_bit(cipher: Forward, counter: &mut [u8], data: Buffers) {
    cipher.offer(Work::Ctr, counter, data, apply_buffered);
}

#[inline(never)]
pub(super) fn apply_buffered(cipher: Forward, counter: &mut [u8], data: Buffers) {
    with_scratch(counter.len(), data, |chunk, keystream| {
        count(counter, keystream);
        cipher.blocks(&mut *keystream);
        chunk.xor(keystream);
    });
}

/// CTR on whole blocks, where only the first 32 bits count, little-endian. Each counter block is
/// XORed with `offset`. Both may be secret.
#[inline(always)]
pub(super) fn apply_little_endian(
    cipher: Forward,
    counter: &mut [u8],
    offset: &[u8; 16],
    data: Buffers,
) {
    cipher.offer(Work::LittleEndianCtr { offset }, counter, data, |cipher, counter, data| {
        little_endian_buffered(cipher, counter, offset, data);
    });
}

#[inline(never)]
fn little_endian_buffered(cipher: Forward, counter: &mut [u8], offset: &[u8; 16], data: Buffers) {
    with_scratch(counter.len(), data, |chunk, keystream| {
        let mut number = u32::from_le_bytes(array(counter));
        let mut fill = |block: &mut [u8]| {
            block.copy_from_slice(&counter[..block.len()]);
            xor(block, offset);
            let first = number ^ u32::from_le_bytes(array(offset));
            block[..4].copy_from_slice(&first.to_le_bytes());
            number = number.wrapping_add(1);
        };
        match counter.len() {
            16 => keystream.chunks_exact_mut(16).for_each(&mut fill),
            len => keystream.chunks_exact_mut(len).for_each(&mut fill),
        }
        counter[..4].copy_from_slice(&number.to_le_bytes());
        cipher.blocks(&mut *keystream);
        chunk.xor(keystream);
    });
}

/// Fills `blocks` with counters.
#[inline(always)]
pub(super) fn count(counter: &mut [u8], blocks: &mut [u8]) {
    let len = counter.len();
    let (prefix, last_word) = counter.split_at_mut(len - 4);
    let mut number = u32::from_be_bytes(array(last_word));
    let mut fill = |block: &mut [u8], prefix: &[u8]| {
        let (start, end) = block.split_at_mut(prefix.len());
        start.copy_from_slice(prefix);
        end.copy_from_slice(&number.to_be_bytes());
        number = number.wrapping_add(1);
    };
    // The common length gets a loop in which it is a constant.
    match <[u8; 12]>::try_from(&*prefix) {
        Ok(prefix) => blocks.chunks_exact_mut(16).for_each(|block| fill(block, &prefix)),
        Err(_) => blocks.chunks_exact_mut(len).for_each(|block| fill(block, prefix)),
    }
    last_word.copy_from_slice(&number.to_be_bytes());
}
