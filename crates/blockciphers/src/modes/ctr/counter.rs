//! A counter of any width, and the place in its keystream.

use crate::arch::{Buffers, Runs};
use crate::block::{ByteArray, MAX_BLOCK_LEN};
use crate::bytes::{After, array};
use crate::checks::check_at_most;
use crate::engine::Forward;
use crate::error::Error;
use crate::modes::shared::{Position, Register, blocks_and_tail, counter, counter_kernels::Ctr};

/// Which bytes of a counter block count.
#[derive(Clone, Copy)]
pub enum Counting {
    BigEndian,
    Last32Bits,
    LittleEndian,
}

#[derive(Clone)]
#[repr(C)]
pub struct Counter<B: ByteArray> {
    keystream: Position<B>,
    next: Register<B>,
    start: B,
    /// Takes the counter, room for the last block's keystream, and data of any length. As a pointer, it lets the
    /// linker drop the other countings.
    from_edge: fn(Forward, &mut [u8], &mut [u8], Buffers),
    counting: Counting,
}

impl<B: ByteArray> Counter<B> {
    #[inline(always)]
    pub fn new(counting: Counting, first: &[u8]) -> Self {
        let (keystream, next) = (Position::new(Register(B::ZERO)), Register::<B>::new(first));
        let from_edge = match counting {
            Counting::BigEndian => apply_big_endian,
            Counting::Last32Bits => apply_last_32_bits,
            Counting::LittleEndian => apply_little_endian,
        };
        Self { keystream, start: next.0, next, from_edge, counting }
    }

    #[inline(always)]
    pub fn apply(&mut self, cipher: Forward, block_len: usize, data: Buffers) {
        let (from_edge, next) = (self.from_edge, self.next.block(block_len));
        let mix = |part: Buffers, keystream: &mut [u8]| part.xor(keystream);
        self.keystream
            .advance(block_len, data, mix, move |block, rest| from_edge(cipher, next, block, rest));
    }

    /// Leaves out so many whole blocks.
    pub fn skip(&mut self, block_len: usize, blocks: u64) {
        let next = self.next.block(block_len).iter_mut();
        match self.counting {
            Counting::BigEndian => add(next.rev(), blocks),
            Counting::Last32Bits => add(next.rev().take(4), blocks),
            Counting::LittleEndian => add(next, blocks),
        }
    }

    pub fn seek(&mut self, cipher: Forward, block_len: usize, offset: u64) {
        let len = block_len as u64;
        (self.next.0, self.keystream.unused) = (self.start, 0);
        self.skip(block_len, offset / len);
        self.apply(cipher, block_len, Register(B::ZERO).block((offset % len) as usize).into());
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
        self.limit
            .map_or(Ok(()), |limit| check_at_most(self.used.saturating_add(len as u64), limit))
    }

    #[inline]
    pub fn spend(&mut self, len: usize) -> Result<(), Error> {
        self.check(len).map(|()| self.used = self.used.wrapping_add(len as u64))
    }

    pub fn seek(&mut self, offset: u64) -> Result<(), Error> {
        Self { used: offset, ..*self }.check(0).map(|()| self.used = offset)
    }
}

/// The kernels count in 32 bits, so `run` gets the data in runs that end where those wrap, and the carry that
/// follows each.
#[inline(never)]
fn in_runs(
    counter: &mut [u8],
    mut data: Buffers,
    low_word: impl Fn(&[u8]) -> u32,
    mut run: impl FnMut(&mut [u8], Buffers, u64),
) {
    while !data.is_empty() {
        let len = before_carry(low_word(counter), counter.len());
        let part = data.take_up_to(usize::try_from(len).unwrap_or(usize::MAX));
        let carry = u64::from((part.len() + counter.len()) as u64 > len);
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
fn apply_big_endian(cipher: Forward, counter: &mut [u8], keystream: &mut [u8], data: Buffers) {
    #[inline(always)]
    fn low_word(counter: &[u8]) -> u32 {
        u32::from_be_bytes(array(counter.after(counter.len() - 4)))
    }
    // The usual case is a jump to the kernel, with nothing to save first.
    if (data.len() + counter.len()) as u64 <= before_carry(low_word(counter), counter.len()) {
        return last_32_bits(cipher, counter, keystream, data);
    }
    in_runs(counter, data, low_word, move |counter, run, carry| {
        apply_last_32_bits(cipher, counter, keystream, run);
        add(counter.iter_mut().rev().skip(4), carry);
    });
}

#[inline(never)]
fn apply_little_endian(cipher: Forward, counter: &mut [u8], keystream: &mut [u8], data: Buffers) {
    let low_word = |counter: &[u8]| u32::from_le_bytes(array(counter));
    in_runs(counter, data, low_word, move |counter, run, carry| {
        with_tail_in(keystream, run, |blocks| {
            counter::apply_little_endian(cipher, counter, &[0; 16], blocks)
        });
        add(counter.iter_mut().skip(4), carry);
    });
}

#[inline(never)]
fn apply_last_32_bits(cipher: Forward, counter: &mut [u8], keystream: &mut [u8], data: Buffers) {
    last_32_bits(cipher, counter, keystream, data);
}

#[inline(always)]
fn last_32_bits(cipher: Forward, counter: &mut [u8], keystream: &mut [u8], data: Buffers) {
    match cipher.fused(counter) {
        Some((unit, counter)) => {
            unit.run(Ctr { counter, keystream: keystream.first_chunk_mut() }, cipher.keys, data)
        }
        None => with_tail_in(keystream, data, move |blocks| {
            counter::apply_unfused(cipher, counter, blocks)
        }),
    }
}

/// Runs a keystream of whole blocks over data of any length, and keeps that of a last, partial block.
#[inline(never)]
fn with_tail_in(keystream: &mut [u8], data: Buffers, mut whole_blocks: impl FnMut(Buffers)) {
    let [blocks, tail] = blocks_and_tail(data, keystream.len());
    whole_blocks(blocks);
    if !tail.is_empty() {
        whole_blocks(Buffers::apart(&[0; MAX_BLOCK_LEN][..keystream.len()], keystream));
        tail.xor(keystream);
    }
}
