//! The end of a padded message, in any mode.

use super::{Register, Transfer};
use crate::arch::{Buffers, xor};
use crate::bytes::excess;
use crate::checks::{check_room, check_whole_blocks};
use crate::error::Error;
use crate::key::Decrypt;
use crate::padding::Padding;

#[inline(always)]
pub fn encrypt<'a>(
    mut message: Transfer<'_, 'a>,
    padding: Padding,
    block_len: usize,
    mut blocks: impl FnMut(Buffers),
) -> Result<&'a mut [u8], Error> {
    let (len, padded_len) =
        (message.len, padding.pad(message.output, message.len, block_len)?.len());
    let apart = if message.is_in_place() { 0 } else { len - excess(len, block_len) };
    if apart > 0 {
        blocks(message.part(0..apart));
    }
    if apart < padded_len {
        message.part(apart..len).copied();
        blocks((&mut message.output[apart..padded_len]).into());
    }
    Ok(&mut message.output[..padded_len])
}

/// Decrypts the last block first, chained to the one before if there is an `iv`, so that bad padding
/// leaves the output as it was.
#[inline(always)]
pub fn decrypt<'a, C: Decrypt>(
    cipher: &C,
    message: Transfer<'_, 'a>,
    iv: Option<&[u8]>,
    padding: Padding,
    blocks: impl FnOnce(Buffers),
) -> Result<&'a mut [u8], Error> {
    let decrypt_last = |body: &[u8], block: &mut [u8]| {
        cipher.inverse().blocks(&mut *block);
        if let Some(iv) = iv {
            xor(block, body.rchunks_exact(block.len()).next().unwrap_or(iv));
        }
        Ok(())
    };
    decrypt_last_first(cipher, message, padding, decrypt_last, blocks)
}

/// `decrypt_last` gets the ciphertext before the last block, and a copy of that block. `blocks` gets the same
/// ciphertext only once the padding has passed.
#[inline(always)]
pub fn decrypt_last_first<'a, C: Decrypt>(
    cipher: &C,
    mut message: Transfer<'_, 'a>,
    padding: Padding,
    decrypt_last: impl FnOnce(&[u8], &mut [u8]) -> Result<(), Error>,
    blocks: impl FnOnce(Buffers),
) -> Result<&'a mut [u8], Error> {
    let (len, block_len) = (message.len, cipher.block_len());
    check_whole_blocks(len, block_len)?;
    if len == 0 || padding == Padding::None {
        return message.same_length(|data| padding.filler_len(&[]).map(|_| blocks(data)));
    }
    let (body, last) = message.input().split_at(len - block_len);
    let (mut copy, body_len) = (Register::<C::Buffer>::new(last), body.len());
    let block = copy.block(block_len);
    decrypt_last(body, block)?;
    let plaintext_len = len - padding.filler_len(block)?;
    let written = if message.is_in_place() { len } else { plaintext_len };
    check_room(message.output, written)?;
    blocks(message.part(0..body_len));
    message.output[body_len..written].copy_from_slice(&block[..written - body_len]);
    Ok(&mut message.output[..plaintext_len])
}
