//! A nonce, a ciphertext and a tag in one `Vec`.

use super::{Authenticated, check_at_least};
use crate::arch::Buffers;
use crate::error::Error;
use alloc::{vec, vec::Vec};

#[cfg(feature = "getrandom")]
pub fn seal(
    mode: &impl Authenticated,
    nonce_len: usize,
    associated_data: &[u8],
    message: &[u8],
) -> Result<Vec<u8>, Error> {
    let mut sealed = vec![0; nonce_len + message.len() + mode.tag_len()];
    let (nonce, rest) = sealed.split_at_mut(nonce_len);
    let (ciphertext, tag) = rest.split_at_mut(message.len());
    crate::bytes::fill_at_random(nonce)?;
    tag.copy_from_slice(&mode.seal_buffers(
        nonce,
        associated_data,
        Buffers::apart(message, ciphertext),
    )?);
    Ok(sealed)
}

pub fn open(
    mode: &impl Authenticated,
    nonce_len: usize,
    associated_data: &[u8],
    sealed: &[u8],
) -> Result<Vec<u8>, Error> {
    check_at_least(sealed.len(), nonce_len + mode.tag_len())?;
    let (nonce, rest) = sealed.split_at(nonce_len);
    let (ciphertext, tag) = rest.split_at(rest.len() - mode.tag_len());
    let mut message = vec![0; ciphertext.len()];
    mode.open_buffers(nonce, associated_data, Buffers::apart(ciphertext, &mut message), tag)?;
    Ok(message)
}
