//! Counter with CBC-MAC.

use super::authenticated::{check_tag_len, verify, withhold};
use super::{Authenticated, Tag, apart, cbc, check_128_bit_block, check_at_most, ctr, with_tail};
use crate::arch::{Buffers, whole_block};
use crate::bytes::zero_padded;
use crate::engine::Forward;
use crate::error::Error;
use crate::key::Encrypt;
use crate::mode::Mode;

/// Authenticated encryption with CCM, as in SP 800-38C, and with SEED as in RFC 5669.
///
/// **Never use a nonce twice with one key.** Nonces are 7 to 13 bytes long, and what a nonce leaves of
/// 15 bytes must hold the message's length: 13 allow 64 KiB, and 12 allow 16 MiB.
///
/// ```
/// use blockciphers::{Aes128Enc, Ccm};
///
/// # let (key, nonce) = ([1; 16], [2; 13]);
/// let (ccm, mut data) = (Ccm::new(Aes128Enc::new(&key)).with_tag_len(8)?, *b"17.5 kWh");
/// let tag = ccm.seal(&nonce, b"meter 42", &mut data)?;
/// ccm.open(&nonce, b"meter 42", &mut data, &tag)?;
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ccm<C> {
    cipher: C,
    tag_len: usize,
}

impl<C: Encrypt> Ccm<C> {
    /// Takes a cipher with 128-bit blocks, or a reference to one. Tags are 16 bytes long.
    pub fn new(cipher: C) -> Self
    where
        C: Encrypt<Block = [u8; 16]>,
    {
        Self { cipher, tag_len: 16 }
    }

    /// As [`new`](Self::new), for a cipher whose block length is checked at run time.
    pub fn try_new(cipher: C) -> Result<Self, Error> {
        check_128_bit_block(&cipher).map(|()| Self { cipher, tag_len: 16 })
    }

    /// Shortens tags to an even number of bytes from 4 up, which makes forgery easier.
    pub fn with_tag_len(mut self, tag_len: usize) -> Result<Self, Error> {
        self.set_tag_len(tag_len).map(|()| self)
    }

    pub(crate) fn set_tag_len(&mut self, tag_len: usize) -> Result<(), Error> {
        if !matches!(tag_len, 4 | 6 | 8 | 10 | 12 | 14 | 16) {
            let what = "a tag of any length but 4, 6, 8, 10, 12, 14 or 16 bytes";
            return Err(Error::Unsupported { mode: Mode::Ccm, what });
        }
        self.tag_len = tag_len;
        Ok(())
    }

    /// The length of a tag in bytes.
    pub fn tag_len(&self) -> usize {
        self.tag_len
    }

    /// Encrypts `data` in place, and returns a tag for it and the associated data.
    #[inline]
    pub fn seal(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: &mut [u8],
    ) -> Result<Tag, Error> {
        self.seal_buffers(nonce, associated_data, data.into())
    }

    /// As [`seal`](Self::seal), from `input` to the start of `output`.
    #[inline]
    pub fn seal_into(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        input: &[u8],
        output: &mut [u8],
    ) -> Result<Tag, Error> {
        self.seal_buffers(nonce, associated_data, apart(input, output)?)
    }

    /// Decrypts `data` in place if the tag is right. If not, `data` is left as ciphertext.
    #[inline]
    pub fn open(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        self.open_buffers(nonce, associated_data, data.into(), tag)
    }

    /// As [`open`](Self::open), from `input` to the start of `output`. A wrong tag leaves zeros there.
    #[inline]
    pub fn open_into(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        input: &[u8],
        output: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        self.open_buffers(nonce, associated_data, apart(input, output)?, tag)
    }
}

impl<C: Encrypt> Authenticated for Ccm<C> {
    fn tag_len(&self) -> usize {
        self.tag_len
    }

    fn seal_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
    ) -> Result<Tag, Error> {
        let tag = apply(self.cipher.forward(), false, self.tag_len, nonce, associated_data, data)?;
        Ok(Tag::new(tag, self.tag_len))
    }

    fn open_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        mut data: Buffers,
        tag: &[u8],
    ) -> Result<(), Error> {
        check_tag_len(tag, self.tag_len)?;
        let cipher = self.cipher.forward();
        let expected = apply(cipher, true, tag.len(), nonce, associated_data, data.reborrow())?;
        let encrypt = |data: Buffers| count(cipher, &mut block(0, nonce, 1), data);
        verify(expected, tag).inspect_err(|_| withhold(data, encrypt))
    }
}

/// Short enough that the CPU runs one chunk's CTR beside the serial MAC of its neighbour, and long
/// enough for a bitsliced batch.
const CHUNK_LEN: usize = 512;

/// Encrypts or decrypts, and returns the full tag.
fn apply(
    cipher: Forward,
    open: bool,
    tag_len: usize,
    nonce: &[u8],
    associated_data: &[u8],
    mut data: Buffers,
) -> Result<[u8; 16], Error> {
    if !(7..=13).contains(&nonce.len()) {
        return Err(Error::NonceLength { minimum: 7, maximum: 13, actual: nonce.len() });
    }
    check_at_most(data.len() as u64, u64::MAX >> (8 * (nonce.len() - 7)))?;
    let flags = u8::from(!associated_data.is_empty()) << 6 | (tag_len as u8 / 2 - 1) << 3;
    let (mut mac, mut counter) = (block(flags, nonce, data.len() as u64), block(0, nonce, 1));
    cipher.blocks(&mut mac);
    absorb_associated_data(cipher, &mut mac, associated_data);
    while !data.is_empty() {
        let mut chunk = data.take_up_to(CHUNK_LEN);
        if !open {
            absorb_padded(cipher, &mut mac, chunk.source());
        }
        count(cipher, &mut counter, chunk.reborrow());
        if open {
            absorb_padded(cipher, &mut mac, chunk.destination());
        }
    }
    count(cipher, &mut block(0, nonce, 0), (&mut mac).into());
    Ok(mac)
}

/// Flags, the nonce, and a big-endian number in the bytes that are left.
fn block(flags: u8, nonce: &[u8], number: u64) -> [u8; 16] {
    let flags = flags | (14 - nonce.len()) as u8;
    whole_block(u128::from(flags) | zero_padded(nonce) << 8 | u128::from(number).swap_bytes())
}

fn count(cipher: Forward, counter: &mut [u8; 16], data: Buffers) {
    with_tail(data, |blocks| ctr::apply_big_endian(cipher, counter, blocks));
}

/// The data follows its own length, which has one of three forms.
fn absorb_associated_data(cipher: Forward, mac: &mut [u8; 16], data: &[u8]) {
    let (len, mut first) = (data.len() as u64, [0; 16]);
    let (marker, width): (&[u8], _) = match len {
        0 => return,
        1..0xff00 => (&[], 2),
        0xff00..=0xffff_ffff => (&[0xff, 0xfe], 4),
        _ => (&[0xff, 0xff], 8),
    };
    let start = marker.len() + width;
    let (head, rest) = data.split_at(data.len().min(16 - start));
    first[..marker.len()].copy_from_slice(marker);
    first[marker.len()..start].copy_from_slice(&len.to_be_bytes()[8 - width..]);
    first[start..][..head.len()].copy_from_slice(head);
    cbc::encrypt(cipher, mac, (&mut first).into());
    absorb_padded(cipher, mac, rest);
}

fn absorb_padded(cipher: Forward, mac: &mut [u8; 16], bytes: &[u8]) {
    let (blocks, tail) = bytes.as_chunks::<16>();
    cbc::absorb(cipher, mac, blocks.as_flattened());
    if !tail.is_empty() {
        cbc::encrypt(cipher, mac, (&mut whole_block(zero_padded(tail))).into());
    }
}
