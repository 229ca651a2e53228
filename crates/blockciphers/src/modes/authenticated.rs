//! What the modes with a tag share.

use crate::arch::{Buffers, declassify};
use crate::bytes::{wipe, xor};
use crate::error::Error;
use core::ops::Deref;
use subtle::ConstantTimeEq;

/// What sealing returns, as a slice of bytes. Only opening should compare it.
///
/// A tag of full length converts to an array with `try_into`.
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    bytes: [u8; 16],
    len: usize,
}

impl Tag {
    #[inline]
    pub(crate) fn new(bytes: [u8; 16], len: usize) -> Self {
        Self { bytes, len }
    }
}

impl Deref for Tag {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl AsRef<[u8]> for Tag {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl TryFrom<Tag> for [u8; 16] {
    type Error = Error;

    #[inline]
    fn try_from(tag: Tag) -> Result<Self, Error> {
        check_tag_len(&tag, 16).map(|()| tag.bytes)
    }
}

/// Authenticated encryption with associated data.
pub trait Authenticated {
    fn tag_len(&self) -> usize;
    fn seal_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
    ) -> Result<Tag, Error>;
    fn open_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
        tag: &[u8],
    ) -> Result<(), Error>;
}

#[inline]
pub fn check_tag_len(tag: &[u8], expected: usize) -> Result<(), Error> {
    let actual = tag.len();
    if actual == expected { Ok(()) } else { Err(Error::TagLength { expected, actual }) }
}

/// Compares `tag`, of 1 to 16 bytes, with the start of the right one, in constant time.
#[inline(always)]
pub fn verify(mut expected: [u8; 16], tag: &[u8]) -> Result<(), Error> {
    xor(&mut expected, tag);
    let difference = u128::from_le_bytes(expected) << (128 - 8 * tag.len());
    if declassify(difference.ct_eq(&0).unwrap_u8()) == 1 {
        return Ok(());
    }
    wipe(&mut expected);
    Err(Error::Authentication)
}

/// Takes back unverified plaintext. In place that is the caller's only copy, so it is encrypted again.
#[inline(always)]
pub fn withhold(data: Buffers, encrypt: impl FnOnce(Buffers)) {
    if data.is_in_place() { encrypt(data) } else { wipe(data.into_destination()) }
}
