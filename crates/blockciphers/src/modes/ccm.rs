//! Counter with CBC-MAC.

use super::authenticated::{check_tag_choice, check_tag_len, verify, withhold};
use super::{
    Authenticated, Tag, cbc, check_128_bit_block, check_at_most, counter, holding, with_tail,
};
use crate::arch::{Buffers, DataIndependentTiming, whole_block};
use crate::bytes::zero_padded;
use crate::engine::Forward;
use crate::error::{Error, check_iv_len};
use crate::key::Encrypt;

/// Authenticated encryption with CCM, as in SP 800-38C, and with SEED as in RFC 5669.
///
/// **Never use a nonce twice with one key.** Nonces have 12 bytes, or 7 to 13 after
/// [`with_nonce_len`](Self::with_nonce_len). What a nonce leaves of 15 bytes must hold the message's
/// length: 13 allow 64 KiB, and 12 allow 16 MiB.
///
/// ```
/// use blockciphers::{Aes128Enc, Ccm};
///
/// # let (key, nonce) = ([1; 16], [2; 13]);
/// let ccm = Ccm::new(Aes128Enc::new(&key)).with_nonce_len::<13>().with_tag_len(8)?;
/// let mut data = *b"17.5 kWh";
/// let tag = ccm.seal(&nonce, b"meter 42", &mut data)?;
/// ccm.open(&nonce, b"meter 42", &mut data, &tag)?;
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ccm<C, const NONCE_LEN: usize = 12> {
    pub(super) cipher: C,
    tag_len: usize,
}

impl<C: Encrypt> Ccm<C> {
    /// Takes a cipher with 128-bit blocks, or a reference to one. Tags are 16 bytes long.
    #[inline]
    pub fn new(cipher: C) -> Self
    where
        C: Encrypt<Block = [u8; 16]>,
    {
        holding(&cipher, |cipher| Self { cipher, tag_len: 16 })
    }

    /// As [`new`](Self::new), for a cipher whose block length is checked at run time.
    ///
    /// # Errors
    /// [`Error::BlockLength`] unless the cipher has 16-byte blocks.
    #[inline]
    pub fn try_new(cipher: C) -> Result<Self, Error> {
        check_128_bit_block(&cipher)?;
        holding(&cipher, |cipher| Ok(Self { cipher, tag_len: 16 }))
    }

    pub(crate) const TAG_LENS: &'static [u8] = &[4, 6, 8, 10, 12, 14, 16];

    /// Takes nonces of another length, from 7 to 13 bytes. The length is part of the type, so that a
    /// nonce cannot change places with the associated data.
    #[inline]
    pub fn with_nonce_len<const LEN: usize>(self) -> Ccm<C, LEN> {
        const { assert!(matches!(LEN, 7..=13), "a CCM nonce has 7 to 13 bytes") };
        holding(&self.cipher, |cipher| Ccm { cipher, tag_len: self.tag_len })
    }
}

impl<C: Encrypt, const NONCE_LEN: usize> Ccm<C, NONCE_LEN> {
    /// Shortens tags to an even number of bytes from 4 up, which makes forgery easier.
    ///
    /// # Errors
    /// [`Error::TagLength`] for any other length.
    #[inline]
    pub fn with_tag_len(self, tag_len: usize) -> Result<Self, Error> {
        check_tag_choice(tag_len, Ccm::<C>::TAG_LENS)?;
        holding(&self.cipher, |cipher| Ok(Self { cipher, tag_len }))
    }

    /// The length of a tag in bytes.
    pub fn tag_len(&self) -> usize {
        self.tag_len
    }

    seal_and_open!(NONCE_LEN);
}

impl<C: Encrypt, const NONCE_LEN: usize> Authenticated for Ccm<C, NONCE_LEN> {
    fn tag_len(&self) -> usize {
        self.tag_len
    }

    fn seal_buffers(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        data: Buffers,
    ) -> Result<Tag, Error> {
        let _timing = DataIndependentTiming::enable();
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
        let _timing = DataIndependentTiming::enable();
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
    check_iv_len(nonce, 7..=13)?;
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
    with_tail(data, |blocks| counter::apply_big_endian(cipher, counter, blocks));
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
