//! A ciphertext with its tag after it, and with its nonce in front too.

use super::{Authenticated, Transfer};
use crate::checks::{check_at_least, check_room};
use crate::error::Error;
#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};

#[inline]
pub fn seal_attached<'a>(
    mode: &impl Authenticated,
    nonce: &[u8],
    associated_data: &[u8],
    mut message: Transfer<'_, 'a>,
) -> Result<&'a mut [u8], Error> {
    let len = message.len;
    check_room(message.output, len.saturating_add(mode.tag_len()))?;
    let tag = mode.seal_buffers(nonce, associated_data, message.part(0..len))?;
    let sealed = &mut message.output[..len + tag.len()];
    sealed[len..].copy_from_slice(&tag);
    Ok(sealed)
}

#[inline]
pub fn open_attached<'a>(
    mode: &impl Authenticated,
    nonce: &[u8],
    associated_data: &[u8],
    mut sealed: Transfer<'_, 'a>,
) -> Result<&'a mut [u8], Error> {
    check_at_least(sealed.len, mode.tag_len())?;
    let (len, mut tag) = (sealed.len - mode.tag_len(), [0; 16]);
    let tag = &mut tag[..mode.tag_len()];
    tag.copy_from_slice(&sealed.input()[len..]);
    check_room(sealed.output, len)?;
    mode.open_buffers(nonce, associated_data, sealed.part(0..len), tag)?;
    Ok(&mut sealed.output[..len])
}

#[cfg(all(feature = "alloc", feature = "getrandom"))]
pub fn seal_combined(
    mode: &impl Authenticated,
    nonce_len: usize,
    associated_data: &[u8],
    message: &[u8],
) -> Result<Vec<u8>, Error> {
    let mut sealed = vec![0; nonce_len + message.len() + mode.tag_len()];
    let (nonce, rest) = sealed.split_at_mut(nonce_len);
    crate::key::fill_at_random(nonce)?;
    seal_attached(mode, nonce, associated_data, Transfer::apart(message, rest))?;
    Ok(sealed)
}

#[cfg(feature = "alloc")]
pub fn open_combined(
    mode: &impl Authenticated,
    nonce_len: usize,
    associated_data: &[u8],
    sealed: &[u8],
) -> Result<Vec<u8>, Error> {
    check_at_least(sealed.len(), nonce_len + mode.tag_len())?;
    let (nonce, rest) = sealed.split_at(nonce_len);
    let mut message = vec![0; rest.len() - mode.tag_len()];
    open_attached(mode, nonce, associated_data, Transfer::apart(rest, &mut message))?;
    Ok(message)
}
