//! Counter with CBC-MAC.

#[cfg(target_pointer_width = "64")]
mod kernel;

use super::shared::{
    Authenticated, Holder, Tag, Transfer, apart, chain, counter, holding, layouts, verify,
    with_tail, withhold,
};
use crate::arch::{Buffers, DataIndependentTiming, whole_block};
use crate::bytes::{array, zero_padded};
use crate::checks::{check_at_most, check_cipher, check_iv_len, check_tag_choice, check_tag_len};
use crate::engine::Forward;
use crate::error::Error;
use crate::key::Encrypt;
use crate::mode::Mode;

/// Authenticated encryption with CCM, as in SP 800-38C, and with SEED as in RFC 5669.
///
/// Needs the feature `ccm`.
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
    cipher: C,
    tag_len: usize,
}

holder!(Ccm<C, N> where const N: usize);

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
        check_cipher(Mode::Ccm, cipher.block_len(), None)?;
        holding(&cipher, |cipher| Ok(Self { cipher, tag_len: 16 }))
    }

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
        check_tag_choice(tag_len, Mode::Ccm.tag_lens())?;
        holding(&self.cipher, |cipher| Ok(Self { cipher, tag_len }))
    }

    /// The length of a tag in bytes.
    pub fn tag_len(&self) -> usize {
        self.tag_len
    }

    seal_and_open!(
        NONCE_LEN,
        "**One key may seal at most 2³² messages.** After so many, two nonces are equal with a chance of 2⁻³³."
    );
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
        let encrypt = |data: Buffers| count(cipher, nonce, 1, data);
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
    let (mut mac, mut number) = (block(flags, nonce, data.len() as u64), 1);
    cipher.blocks(&mut mac);
    absorb_associated_data(cipher, &mut mac, associated_data);
    #[cfg(target_pointer_width = "64")]
    if let Some(unit) = cipher.fused_unit()
        && data.len() >= 16
    {
        // The kernel counts in 32 bits.
        let blocks = data.take_up_to(data.len().min(1 << 35) & !15);
        number += blocks.len() as u64 / 16;
        let kernel = kernel::Ccm { open, mac: &mut mac, counter: &block(0, nonce, 1) };
        crate::arch::Runs::run(unit, kernel, cipher.keys, blocks);
    }
    while !data.is_empty() {
        let mut chunk = data.take_up_to(CHUNK_LEN);
        if !open {
            absorb_padded(cipher, &mut mac, chunk.source());
        }
        count(cipher, nonce, number, chunk.reborrow());
        number += CHUNK_LEN as u64 / 16;
        if open {
            absorb_padded(cipher, &mut mac, chunk.destination());
        }
    }
    count(cipher, nonce, 0, (&mut mac).into());
    Ok(mac)
}

/// Flags, the nonce, and a big-endian number in the bytes that are left.
fn block(flags: u8, nonce: &[u8], number: u64) -> [u8; 16] {
    let flags = flags | (14 - nonce.len()) as u8;
    whole_block(u128::from(flags) | zero_padded(nonce) << 8 | u128::from(number).swap_bytes())
}

/// Runs CTR from block `number`. The kernels count in 32 bits, so a carry out of those starts a new call.
fn count(cipher: Forward, nonce: &[u8], mut number: u64, data: Buffers) {
    with_tail(data, |mut blocks| {
        while !blocks.is_empty() {
            let mut counter = block(0, nonce, number);
            let until_carry = (1 << 32) - u64::from(u32::from_be_bytes(array(&counter[12..])));
            let run = blocks.take_up_to(usize::try_from(16 * until_carry).unwrap_or(usize::MAX));
            number += run.len() as u64 / 16;
            counter::apply_32_bit(cipher, &mut counter, run);
        }
    });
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
    chain::encrypt(cipher, mac, (&mut first).into());
    absorb_padded(cipher, mac, rest);
}

fn absorb_padded(cipher: Forward, mac: &mut [u8; 16], bytes: &[u8]) {
    let (blocks, tail) = bytes.as_chunks::<16>();
    chain::absorb(cipher, mac, blocks.as_flattened());
    if !tail.is_empty() {
        chain::encrypt(cipher, mac, (&mut whole_block(zero_padded(tail))).into());
    }
}
