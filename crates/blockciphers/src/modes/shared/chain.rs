//! CBC encryption of whole blocks, which is also the MAC inside CMAC and CCM.

use super::feedback_kernels::{CBC, serial};
use crate::arch::{Buffers, Runs, Scratch};
use crate::engine::Forward;
use crate::kernels::vector::CbcEncrypt;

#[inline(never)]
pub fn encrypt(cipher: Forward, previous: &mut [u8], data: Buffers) {
    let rest = serial::<CBC>(cipher, previous, data);
    if !rest.is_empty() {
        encrypt_unfused(cipher, previous, rest);
    }
}

#[inline(never)]
fn encrypt_unfused(cipher: Forward, previous: &mut [u8], data: Buffers) {
    if let Some((unit, previous)) = cipher.shuffled(previous) {
        return unit.run(CbcEncrypt(previous), cipher.keys, data);
    }
    match (<&mut [u8; 16]>::try_from(&mut *previous), cipher.own_cbc()) {
        (Ok(previous), Some((kernel, unit))) => kernel(unit, cipher.keys, previous, data),
        // The common length gets a loop in which it is a constant.
        (Ok(previous), None) => encrypt_each_block(cipher, previous, data),
        (Err(_), _) => encrypt_each_block(cipher, previous, data),
    }
}

#[inline(always)]
fn encrypt_each_block(cipher: Forward, previous: &mut [u8], mut data: Buffers) {
    let mut last = None;
    while let Some(mut block) = data.take(previous.len()) {
        block.reborrow().xor(last.unwrap_or(&*previous));
        let block = block.into_destination();
        cipher.blocks(&mut *block);
        last = Some(&*block);
    }
    if let Some(last) = last {
        previous.copy_from_slice(last);
    }
}

/// Fills `before` with the block before each of `blocks`, and moves `previous` on to their last.
#[inline(always)]
pub fn shift_in(previous: &mut [u8], blocks: &[u8], before: &mut [u8]) {
    let (all_but_last, last) = blocks.split_at(blocks.len() - previous.len());
    let (first, others) = before.split_at_mut(previous.len());
    first.copy_from_slice(previous);
    others.copy_from_slice(all_but_last);
    previous.copy_from_slice(last);
}

/// Encrypts whole blocks, and keeps only the last.
#[inline(never)]
pub fn absorb(cipher: Forward, mac: &mut [u8; 16], blocks: &[u8]) {
    let mut scratch = Scratch::<u8, 512>::new();
    let discarded = scratch.zeroed(blocks.len().min(512));
    for chunk in blocks.chunks(512) {
        encrypt(cipher, mac, Buffers::apart(chunk, discarded));
    }
}
