//! A pass of GCM over any cipher, from its blocks and a hash.

use super::pass::{Pass, increment};
use crate::arch::{Buffers, Scratch, whole_block};
use crate::bytes::{After, array, write_start, zero_padded};
use crate::engine::{Forward, Hasher};
use crate::modes::shared::counter;

/// The ends of the message go to the hash together with its whole blocks, so that a short one takes one call.
#[inline(never)]
pub fn pass(hasher: &Hasher<true>, pass: &mut Pass, mut data: Buffers) {
    let (earlier, end) = pass.leading.cut(pass.leading.len().saturating_sub(1) & !15);
    hasher.absorb(&mut pass.hash, earlier);
    let end_block = whole_block(zero_padded(end));
    let first = (!end.is_empty()).then_some(&end_block);

    let (mut whole, mut tail) = (data.take_batches(16), data);
    let (has_tail, input) = (!tail.is_empty(), zero_padded(tail.source()));
    let mut last = [whole_block(input), pass.lengths];
    let in_use = usize::from(!has_tail)..1 + usize::from(pass.ends);
    if pass.opens {
        hasher.absorb_parts(
            &mut pass.hash,
            first,
            whole.source(),
            last[in_use.clone()].as_flattened_mut(),
        );
    }
    let tail_mask = count(hasher.cipher, pass, whole.reborrow(), has_tail);
    if has_tail {
        let output = input ^ u128::from_le_bytes(tail_mask) & u128::MAX >> (128 - 8 * tail.len());
        write_start(output, tail.destination());
        last[0] = whole_block(output);
    }
    if !pass.opens {
        hasher.absorb_parts(
            &mut pass.hash,
            first,
            whole.destination(),
            last[in_use].as_flattened_mut(),
        );
    }
}

/// Runs CTR over whole blocks and encrypts the first counter. Returns the keystream of a partial block after them.
#[inline(always)]
fn count(cipher: Forward, pass: &mut Pass, mut blocks: Buffers, has_tail: bool) -> [u8; 16] {
    let next = &mut increment(pass.counter, 1);
    if const { cfg!(not(target_pointer_width = "64")) } && cipher.fused_unit().is_some() {
        counter::apply_32_bit(cipher, next, blocks.take_batches(16));
    } else if blocks.len() >= 256 {
        counter::apply_unfused(cipher, next, blocks.take_batches(128));
    }
    // Each call to the cipher is costly, so one call takes the first counter and the last ones.
    let mut stream = Scratch::<[u8; 16], 17>::new();
    let len = 1 + blocks.len() / 16 + usize::from(has_tail);
    let used = stream.filled_by(len, |index| increment(*next, index.wrapping_sub(1)));
    used[0] = pass.counter;
    let used = used.as_flattened_mut();
    cipher.blocks(used.after_mut(if pass.ends { 0 } else { 16 }));
    blocks.xor(used.after(16));
    pass.counter = array(used);
    array(used.after(used.len() - 16))
}
