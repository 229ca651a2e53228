//! CTR on whole blocks, where only 32 bits count. The counter may be secret.

use super::counter_kernels::{Ctr, LittleEndianCtr};
use super::with_scratch;
use crate::arch::{Buffers, Runs};
use crate::bytes::{array, xor};
use crate::engine::Forward;
use crate::kernels::vector::sliced::Inputs;

/// The last 32 bits count, big-endian.
#[inline(always)]
pub fn apply_32_bit(cipher: Forward, counter: &mut [u8], data: Buffers) {
    let (cipher, data) = (cipher.passed_on(), data.passed_on());
    match cipher.fused(counter) {
        Some((unit, counter)) => unit.run(Ctr { counter, keystream: None }, cipher.keys, data),
        None => apply_unfused(cipher, counter, data),
    }
}

#[inline(never)]
pub fn apply_unfused(cipher: Forward, counter: &mut [u8], data: Buffers) {
    let rest = cipher.sliced(Inputs::Ctr, counter, data);
    with_scratch(counter.len(), rest, |chunk, keystream| {
        count(counter, keystream);
        cipher.blocks(&mut *keystream);
        chunk.xor(keystream);
    });
}

/// The first 32 bits count, little-endian. Each counter block is XORed with `offset`, which may be secret too.
#[inline(always)]
pub fn apply_little_endian(cipher: Forward, counter: &mut [u8], offset: &[u8; 16], data: Buffers) {
    let (cipher, data) = (cipher.passed_on(), data.passed_on());
    match cipher.fused(counter) {
        Some((unit, counter)) => unit.run(LittleEndianCtr { counter, offset }, cipher.keys, data),
        None => little_endian_buffered(cipher, counter, offset, data),
    }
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
pub fn count(counter: &mut [u8], blocks: &mut [u8]) {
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
