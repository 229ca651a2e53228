//! CTR on whole blocks, where only 32 bits count. The counter may be secret.

use super::counter_kernels::{Ctr, LittleEndianCtr};
use super::with_scratch;
use crate::arch::{Buffers, Runs, whole_block, xor, xor_16};
use crate::bytes::{array, zero_padded};
use crate::engine::Forward;
use crate::kernels::vector::sliced::Inputs;

/// The last 32 bits count, big-endian.
#[inline(always)]
pub fn apply_32_bit(cipher: Forward, counter: &mut [u8], data: Buffers) {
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
    match cipher.fused(counter) {
        Some((unit, counter)) => unit.run(LittleEndianCtr { counter, offset }, cipher.keys, data),
        None => little_endian_buffered(cipher, counter, offset, data),
    }
}

#[inline(never)]
fn little_endian_buffered(cipher: Forward, counter: &mut [u8], offset: &[u8; 16], data: Buffers) {
    with_scratch(counter.len(), data, |chunk, keystream| {
        let mut number = u32::from_le_bytes(array(counter));
        // The common length gets a loop without slices.
        if counter.len() == 16 {
            let start = u128::from_le_bytes(xor_16(counter, offset)) ^ u128::from(number);
            for block in keystream.as_chunks_mut().0 {
                *block = whole_block(start ^ u128::from(number));
                number = number.wrapping_add(1);
            }
        } else {
            for block in keystream.chunks_exact_mut(counter.len()) {
                block.copy_from_slice(counter);
                block[..4].copy_from_slice(&number.to_le_bytes());
                xor(block, offset);
                number = number.wrapping_add(1);
            }
        }
        counter[..4].copy_from_slice(&number.to_le_bytes());
        cipher.blocks(&mut *keystream);
        chunk.xor(keystream);
    });
}

/// Fills `blocks` with counters.
#[inline(always)]
pub fn count(counter: &mut [u8], blocks: &mut [u8]) {
    let Some((prefix, last_word)) = counter.split_last_chunk_mut::<4>() else { return };
    let mut number = u32::from_be_bytes(*last_word);
    // The common length gets a loop in which it is a constant.
    if let Ok(prefix) = <[u8; 12]>::try_from(&*prefix) {
        let start = zero_padded(&prefix);
        for block in blocks.as_chunks_mut().0 {
            *block = whole_block(start | u128::from(number.swap_bytes()) << 96);
            number = number.wrapping_add(1);
        }
    } else {
        for block in blocks.chunks_exact_mut(prefix.len() + 4) {
            block[..prefix.len()].copy_from_slice(prefix);
            block[prefix.len()..].copy_from_slice(&number.to_be_bytes());
            number = number.wrapping_add(1);
        }
    }
    *last_word = number.to_be_bytes();
}
