//! XEX with ciphertext stealing.

use super::{check_128_bit_block, check_at_least, check_at_most, with_scratch};
use crate::arch::{Hardware, Runs, declassify};
use crate::bytes::{ByteArray, excess, xor};
use crate::engine::{Direction, Forward, Inverse};
use crate::kernels::fused;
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
        self.encrypt_sectors(sector, data.len(), data)
    }

    /// Encrypts consecutive sectors of `sector_len` bytes in place.
    #[inline]
    pub fn encrypt_sectors(
        &self,
        first: u128,
        sector_len: usize,
        data: &mut [u8],
    ) -> Result<(), Error> {
        check_sectors(sector_len, data.len())?;
        encrypt(self.data_cipher.forward(), self.tweak_cipher.forward(), first, sector_len, data);
        Ok(())
    }
}

impl<C: Decrypt> Xts<C> {
    /// Decrypts one sector in place.
    #[inline]
    pub fn decrypt_sector(&self, sector: u128, data: &mut [u8]) -> Result<(), Error> {
        self.decrypt_sectors(sector, data.len(), data)
    }

    /// Decrypts consecutive sectors of `sector_len` bytes in place.
    #[inline]
    pub fn decrypt_sectors(
        &self,
        first: u128,
        sector_len: usize,
        data: &mut [u8],
    ) -> Result<(), Error> {
        check_sectors(sector_len, data.len())?;
        decrypt(self.data_cipher.inverse(), self.tweak_cipher.forward(), first, sector_len, data);
        Ok(())
    }
}

/// Backends hold round keys in different forms, so this compares what the keys do.
fn check_keys_differ(first: Forward, second: Forward) -> Result<(), Error> {
    let (mut a, mut b) = ([0; 16], [0; 16]);
    first.blocks(&mut a);
    second.blocks(&mut b);
    let equal = u128::from_ne_bytes(a).ct_eq(&u128::from_ne_bytes(b));
    if declassify(equal.unwrap_u8()) == 1 { Err(Error::EqualKeys) } else { Ok(()) }
}

#[inline]
fn check_sectors(sector_len: usize, actual: usize) -> Result<(), Error> {
    check_at_least(sector_len, 16)?;
    check_at_most(sector_len, MAX_SECTOR_LEN)?;
    let whole = actual == sector_len || excess(actual, sector_len) == 0;
    if whole { Ok(()) } else { Err(Error::PartialSector { sector_len, actual }) }
}

#[inline(never)]
fn encrypt(
    cipher: Forward,
    tweak_cipher: Forward,
    first: u128,
    sector_len: usize,
    data: &mut [u8],
) {
    sectors(cipher, tweak_cipher, first, sector_len, data);
}

#[inline(never)]
fn decrypt(
    cipher: Inverse,
    tweak_cipher: Forward,
    first: u128,
    sector_len: usize,
    data: &mut [u8],
) {
    sectors(cipher, tweak_cipher, first, sector_len, data);
}

#[inline(always)]
fn sectors<const DECRYPT: bool>(
    cipher: Direction<DECRYPT>,
    tweak_cipher: Forward,
    mut number: u128,
    sector_len: usize,
    data: &mut [u8],
) where
    for<'a> Hardware: Runs<fused::Xts<'a, DECRYPT>>,
{
    for sector in data.chunks_mut(sector_len) {
        let mut tweak = number.to_le_bytes();
        tweak_cipher.blocks(&mut tweak);
        number = number.wrapping_add(1);
        let (whole, tail) = sector.split_at_mut(sector_len - sector_len % 16);
        if tail.is_empty() {
            blocks(cipher, &mut tweak, whole);
            continue;
        }
        // Ciphertext stealing: the last whole block goes through twice, lending its end to the tail
        // in between. Decryption takes the two tweaks in the other order.
        let (body, last) = whole.split_at_mut(whole.len() - 16);
        blocks(cipher, &mut tweak, body);
        let mut tweaks = [tweak, double(u128::from_le_bytes(tweak)).to_le_bytes()];
        blocks(cipher, &mut tweaks[usize::from(DECRYPT)], last);
        last[..tail.len()].swap_with_slice(tail);
        blocks(cipher, &mut tweaks[usize::from(!DECRYPT)], last);
    }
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
