//! XEX with ciphertext stealing.

use super::{check_128_bit_block, check_at_least, check_at_most, with_scratch};
use crate::arch::{Hardware, Runs, declassify, whole_block};
use crate::bytes::{ByteArray, excess, xor};
use crate::engine::{Direction, Forward, Inverse};
use crate::kernels::{fused, whole_batches};
use crate::key::check_key_len;
use crate::{Algorithm, Cipher, Decrypt, Encrypt, Error};
use subtle::ConstantTimeEq;

/// SP 800-38E allows 2²⁰ blocks.
const MAX_SECTOR_LEN: u64 = 16 << 20;

/// XTS, as in IEEE 1619, for sectors of 16 bytes to 16 MiB.
///
/// It does not detect tampering, and it shows which 16-byte blocks of a rewritten sector changed.
///
/// ```
/// use blockciphers::{Aes256, Xts};
///
/// # let key: [u8; 64] = core::array::from_fn(|i| i as u8);
/// let xts = Xts::<Aes256>::from_key(&key)?;
/// let mut disk = [0; 4 * 512];
/// xts.encrypt_sectors(100, 512, &mut disk)?;
/// xts.decrypt_sector(102, &mut disk[1024..1536])?;
/// assert_eq!(disk[1024..1536], [0; 512]);
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Xts<C> {
    data_cipher: C,
    tweak_cipher: C,
}

impl<A: Algorithm<Block = [u8; 16]>> Xts<Cipher<A>> {
    /// Takes a double-length key: the data's key, then the tweak's. The two must differ.
    pub fn from_key(key: &[u8]) -> Result<Self, Error> {
        check_key_len(key, 2 * A::Key::LEN)?;
        let (data_key, tweak_key) = key.split_at(A::Key::LEN);
        Self::new(Cipher::try_new(data_key)?, Cipher::try_new(tweak_key)?)
    }
}

impl<C: Encrypt> Xts<C> {
    /// Takes two ciphers with 128-bit blocks, or references to them. Their keys must differ.
    pub fn new(data_cipher: C, tweak_cipher: C) -> Result<Self, Error>
    where
        C: Encrypt<Block = [u8; 16]>,
    {
        Self::try_new(data_cipher, tweak_cipher)
    }

    /// As [`new`](Self::new), for ciphers whose block length is checked at run time.
    pub fn try_new(data_cipher: C, tweak_cipher: C) -> Result<Self, Error> {
        check_128_bit_block(&data_cipher)?;
        check_128_bit_block(&tweak_cipher)?;
        check_keys_differ(data_cipher.forward(), tweak_cipher.forward())?;
        Ok(Self { data_cipher, tweak_cipher })
    }

    /// Encrypts one sector in place. A 16-byte tweak is the sector number `u128::from_le_bytes(tweak)`.
    #[inline]
    pub fn encrypt_sector(&self, sector: u128, data: &mut [u8]) -> Result<(), Error> {
        check_sector_len(data.len())?;
        let mut tweak = whole_block(sector);
        self.tweak_cipher.forward().blocks(&mut tweak);
        encrypt(self.data_cipher.forward(), &mut tweak, data);
        Ok(())
    }

    /// Encrypts consecutive sectors of `sector_len` bytes in place.
    #[inline]
    pub fn encrypt_sectors(
        &self,
        first: u128,
        sector_len: usize,
        data: &mut [u8],
    ) -> Result<(), Error> {
        numbered(first, sector_len, data)?
            .try_for_each(|(sector, data)| self.encrypt_sector(sector, data))
    }
}

impl<C: Decrypt> Xts<C> {
    /// Decrypts one sector in place.
    #[inline]
    pub fn decrypt_sector(&self, sector: u128, data: &mut [u8]) -> Result<(), Error> {
        check_sector_len(data.len())?;
        let mut tweak = whole_block(sector);
        self.tweak_cipher.forward().blocks(&mut tweak);
        decrypt(self.data_cipher.inverse(), &mut tweak, data);
        Ok(())
    }

    /// Decrypts consecutive sectors of `sector_len` bytes in place.
    #[inline]
    pub fn decrypt_sectors(
        &self,
        first: u128,
        sector_len: usize,
        data: &mut [u8],
    ) -> Result<(), Error> {
        numbered(first, sector_len, data)?
            .try_for_each(|(sector, data)| self.decrypt_sector(sector, data))
    }
}

fn check_keys_differ(first: Forward, second: Forward) -> Result<(), Error> {
    let mut blocks = [[0; 16]; 2];
    let (a, b) = if first.choice.backend() == second.choice.backend() {
        (first.keys, second.keys)
    } else {
        // Backends hold round keys in different forms, so this compares what the keys do.
        first.blocks(&mut blocks[0]);
        second.blocks(&mut blocks[1]);
        (&blocks[0][..], &blocks[1][..])
    };
    let difference = a.iter().zip(b).fold(0, |difference, (a, b)| difference | (a ^ b));
    let equal = a.len() == b.len() && declassify(difference.ct_eq(&0).unwrap_u8()) == 1;
    if equal { Err(Error::EqualKeys) } else { Ok(()) }
}

#[inline]
fn check_sector_len(len: usize) -> Result<(), Error> {
    check_at_least(len, 16)?;
    check_at_most(len, MAX_SECTOR_LEN)
}

#[inline]
fn numbered(
    first: u128,
    sector_len: usize,
    data: &mut [u8],
) -> Result<impl Iterator<Item = (u128, &mut [u8])>, Error> {
    check_sector_len(sector_len)?;
    if excess(data.len(), sector_len) != 0 {
        return Err(Error::PartialSector { sector_len, actual: data.len() });
    }
    Ok((0..).map(move |index| first.wrapping_add(index)).zip(data.chunks_mut(sector_len)))
}

#[inline(never)]
fn encrypt(cipher: Forward, tweak: &mut [u8; 16], sector: &mut [u8]) {
    apply(cipher, tweak, sector);
}

#[inline(never)]
fn decrypt(cipher: Inverse, tweak: &mut [u8; 16], sector: &mut [u8]) {
    apply(cipher, tweak, sector);
}

#[inline(always)]
fn apply<const DECRYPT: bool>(cipher: Direction<DECRYPT>, tweak: &mut [u8; 16], sector: &mut [u8])
where
    for<'a> Hardware: Runs<fused::Xts<'a, DECRYPT>>,
{
    if sector.len().is_multiple_of(16) {
        blocks(cipher, tweak, sector);
    } else {
        steal(cipher, tweak, sector);
    }
}

/// Ciphertext stealing: the last whole block goes through twice, lending its end to the tail in
/// between. Decryption takes the two tweaks in the other order.
#[inline(never)]
fn steal<const DECRYPT: bool>(cipher: Direction<DECRYPT>, tweak: &mut [u8; 16], sector: &mut [u8])
where
    for<'a> Hardware: Runs<fused::Xts<'a, DECRYPT>>,
{
    let (whole, tail) = whole_batches(sector, 16);
    let (body, last) = whole.split_at_mut(whole.len() - 16);
    blocks(cipher, tweak, body);
    let mut tweaks = [*tweak, whole_block(double(u128::from_le_bytes(*tweak)))];
    blocks(cipher, &mut tweaks[usize::from(DECRYPT)], last);
    last[..tail.len()].swap_with_slice(tail);
    blocks(cipher, &mut tweaks[usize::from(!DECRYPT)], last);
}

#[inline(always)]
fn blocks<const DECRYPT: bool>(cipher: Direction<DECRYPT>, tweak: &mut [u8; 16], data: &mut [u8])
where
    for<'a> Hardware: Runs<fused::Xts<'a, DECRYPT>>,
{
    match cipher.fused() {
        Some(hardware) => hardware.run(fused::Xts(tweak), cipher.keys, data),
        None => blocks_buffered(cipher, tweak, data),
    }
}

#[inline(never)]
fn blocks_buffered<const DECRYPT: bool>(
    cipher: Direction<DECRYPT>,
    tweak: &mut [u8; 16],
    data: &mut [u8],
) {
    let mut next = u128::from_le_bytes(*tweak);
    with_scratch(16, data, |chunk, tweaks| {
        for tweak in tweaks.as_chunks_mut().0 {
            *tweak = next.to_le_bytes();
            next = double(next);
        }
        xor(chunk, tweaks);
        cipher.blocks(chunk);
        xor(chunk, tweaks);
    });
    *tweak = next.to_le_bytes();
}

#[inline(always)]
fn double(tweak: u128) -> u128 {
    (tweak << 1) ^ ((tweak >> 127).wrapping_neg() & 0x87)
}
