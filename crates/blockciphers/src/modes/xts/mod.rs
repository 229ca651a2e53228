//! XEX with ciphertext stealing.

pub mod kernel;

use super::shared::{Holder, Register, apart, holding_prepared, with_scratch};
use crate::arch::{
    Buffers, DataIndependentTiming, Hardware, Runs, Shuffles, declassify, in_place, whole_block,
    xor,
};
use crate::block::ByteArray;
use crate::bytes::{array, excess, write_start, zero_padded};
use crate::checks::{check_at_least, check_at_most, check_cipher, check_key_len};
use crate::ciphers::aes::AesShape;
use crate::engine::{Direction, Forward, Inverse};
use crate::error::Error;
use crate::field::double_128 as double;
use crate::kernels::vector::sliced::{Inputs, Sliced};
use crate::key::{Algorithm, Cipher, Decrypt, Encrypt, INTERNAL};
use crate::mode::Mode;
use core::num::NonZeroU64;
use subtle::ConstantTimeEq;

/// SP 800-38E allows 2²⁰ blocks.
const MAX_SECTOR_LEN: u64 = 16 << 20;

/// XTS, as in IEEE 1619, for sectors of 16 bytes to 16 MiB.
///
/// Needs the feature `xts`.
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
    cipher: C,
    tweak_cipher: C,
    sector_step: u64,
    has_equal_keys: bool,
}

holder!(Xts<C>);

impl<A: Algorithm<Block = [u8; 16]>> Xts<Cipher<A>> {
    /// Takes a double-length key: the data's key, then the tweak's. The two must differ.
    ///
    /// # Errors
    /// [`Error::KeyLength`] unless the key is twice as long as the cipher's. [`Error::EqualKeys`] if its halves
    /// are the same.
    pub fn from_key(key: &[u8]) -> Result<Self, Error> {
        check_key_len(key, 2 * A::Key::LEN)?;
        let (data_key, tweak_key) = key.split_at(A::Key::LEN);
        let _timing = DataIndependentTiming::enable();
        if are_same(data_key, tweak_key) {
            return Err(Error::EqualKeys);
        }
        let start = |choice| {
            let (cipher, tweak_cipher) = (Cipher::blank(choice), Cipher::blank(choice));
            Ok(Self { cipher, tweak_cipher, sector_step: 1, has_equal_keys: false })
        };
        in_place(Cipher::<A>::fastest(), start, |result| {
            let Ok(xts) = result else { return };
            xts.cipher.set_key(data_key);
            xts.tweak_cipher.set_forward_key(tweak_key);
        })
    }
}

impl<C: Encrypt> Xts<C> {
    /// Takes two ciphers with 128-bit blocks, or references to them. Their keys must differ.
    ///
    /// # Errors
    /// [`Error::EqualKeys`] if both ciphers have the same key.
    pub fn new(cipher: C, tweak_cipher: C) -> Result<Self, Error>
    where
        C: Encrypt<Block = [u8; 16]>,
    {
        Self::holding(&cipher, &tweak_cipher, false)
    }

    /// As [`new`](Self::new), for ciphers whose block length is checked at run time.
    ///
    /// # Errors
    /// [`Error::BlockLength`] unless the cipher has 16-byte blocks. [`Error::EqualKeys`] if both have the same
    /// key.
    pub fn try_new(cipher: C, tweak_cipher: C) -> Result<Self, Error> {
        Self::holding(&cipher, &tweak_cipher, false)
    }

    /// As [`try_new`](Self::try_new), but the keys may be equal, as they are in some old data. If they
    /// are, every attempt to encrypt fails with [`Error::EqualKeys`].
    ///
    /// # Errors
    /// [`Error::BlockLength`] unless the cipher has 16-byte blocks.
    #[inline]
    pub fn for_decryption(cipher: C, tweak_cipher: C) -> Result<Self, Error> {
        Self::holding(&cipher, &tweak_cipher, true)
    }

    #[inline]
    fn holding(data: &C, tweak: &C, may_be_equal: bool) -> Result<Self, Error> {
        check_cipher(Mode::Xts, data.block_len(), None)?;
        check_cipher(Mode::Xts, tweak.block_len(), None)?;
        let has_equal_keys = XtsKeys::are_equal(data.forward(), tweak.forward());
        if has_equal_keys && !may_be_equal {
            return Err(Error::EqualKeys);
        }
        let start = |cipher| {
            Ok(Self {
                cipher,
                tweak_cipher: tweak.blank_copy(INTERNAL),
                sector_step: 1,
                has_equal_keys,
            })
        };
        holding_prepared(data, start, |xts| xts.tweak_cipher.copy_keys(tweak, INTERNAL))
    }

    /// Numbers consecutive sectors `step` apart. LUKS2 counts in units of 512 bytes, so its 4,096-byte
    /// sectors have a step of 8.
    #[inline]
    pub fn with_sector_step(self, step: NonZeroU64) -> Self {
        let Self { cipher, tweak_cipher: tweak, has_equal_keys, .. } = &self;
        let start = |cipher| Self {
            cipher,
            tweak_cipher: tweak.blank_copy(INTERNAL),
            sector_step: step.get(),
            has_equal_keys: *has_equal_keys,
        };
        holding_prepared(cipher, start, |xts| xts.tweak_cipher.copy_keys(tweak, INTERNAL))
    }

    /// Encrypts one sector in place. A 16-byte tweak is the sector number `u128::from_le_bytes(tweak)`.
    ///
    /// # Errors
    /// [`Error::TooShort`] for a sector under 16 bytes, and [`Error::TooLong`] for one over 16 MiB.
    /// [`Error::EqualKeys`] after [`for_decryption`](Self::for_decryption) with equal keys.
    #[inline]
    pub fn encrypt_sector(&self, sector: u128, data: &mut [u8]) -> Result<(), Error> {
        self.encrypt(sector, data.into())
    }

    /// As [`encrypt_sector`](Self::encrypt_sector), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`encrypt_sector`](Self::encrypt_sector), and [`Error::BufferTooSmall`] if `output` is too
    /// short.
    #[inline]
    pub fn encrypt_sector_into(
        &self,
        sector: u128,
        input: &[u8],
        output: &mut [u8],
    ) -> Result<(), Error> {
        self.encrypt(sector, apart(input, output)?)
    }

    /// Encrypts consecutive sectors of `sector_len` bytes in place.
    ///
    /// # Errors
    /// [`Error::PartialSector`] unless the data is whole sectors, and those of
    /// [`encrypt_sector`](Self::encrypt_sector).
    #[inline]
    pub fn encrypt_sectors(
        &self,
        first: u128,
        sector_len: usize,
        data: &mut [u8],
    ) -> Result<(), Error> {
        self.each_sector(first, sector_len, data.into(), Self::encrypt)
    }

    /// As [`encrypt_sectors`](Self::encrypt_sectors), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`encrypt_sectors`](Self::encrypt_sectors), and [`Error::BufferTooSmall`] if `output` is too
    /// short.
    #[inline]
    pub fn encrypt_sectors_into(
        &self,
        first: u128,
        sector_len: usize,
        input: &[u8],
        output: &mut [u8],
    ) -> Result<(), Error> {
        self.each_sector(first, sector_len, apart(input, output)?, Self::encrypt)
    }

    #[inline]
    fn encrypt(&self, sector: u128, data: Buffers) -> Result<(), Error> {
        self.keys().encrypt(self.cipher.forward(), sector, data)
    }

    #[inline(always)]
    fn keys(&self) -> XtsKeys<'_> {
        XtsKeys { tweak: self.tweak_cipher.forward(), are_equal: self.has_equal_keys }
    }

    #[inline]
    fn each_sector(
        &self,
        mut number: u128,
        sector_len: usize,
        mut data: Buffers,
        work: impl Fn(&Self, u128, Buffers) -> Result<(), Error>,
    ) -> Result<(), Error> {
        check_sector_len(sector_len)?;
        if excess(data.len(), sector_len) != 0 {
            return Err(Error::PartialSector { sector_len, actual: data.len() });
        }
        let _timing = DataIndependentTiming::enable();
        while let Some(sector) = data.take(sector_len) {
            work(self, number, sector)?;
            number = number.wrapping_add(self.sector_step.into());
        }
        Ok(())
    }
}

impl<C: Decrypt> Xts<C> {
    /// Decrypts one sector in place.
    ///
    /// # Errors
    /// [`Error::TooShort`] for a sector under 16 bytes, and [`Error::TooLong`] for one over 16 MiB.
    #[inline]
    pub fn decrypt_sector(&self, sector: u128, data: &mut [u8]) -> Result<(), Error> {
        self.decrypt(sector, data.into())
    }

    /// As [`decrypt_sector`](Self::decrypt_sector), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`decrypt_sector`](Self::decrypt_sector), and [`Error::BufferTooSmall`] if `output` is too
    /// short.
    #[inline]
    pub fn decrypt_sector_into(
        &self,
        sector: u128,
        input: &[u8],
        output: &mut [u8],
    ) -> Result<(), Error> {
        self.decrypt(sector, apart(input, output)?)
    }

    /// Decrypts consecutive sectors of `sector_len` bytes in place.
    ///
    /// # Errors
    /// [`Error::PartialSector`] unless the data is whole sectors, and those of
    /// [`decrypt_sector`](Self::decrypt_sector).
    #[inline]
    pub fn decrypt_sectors(
        &self,
        first: u128,
        sector_len: usize,
        data: &mut [u8],
    ) -> Result<(), Error> {
        self.each_sector(first, sector_len, data.into(), Self::decrypt)
    }

    /// As [`decrypt_sectors`](Self::decrypt_sectors), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`decrypt_sectors`](Self::decrypt_sectors), and [`Error::BufferTooSmall`] if `output` is too
    /// short.
    #[inline]
    pub fn decrypt_sectors_into(
        &self,
        first: u128,
        sector_len: usize,
        input: &[u8],
        output: &mut [u8],
    ) -> Result<(), Error> {
        self.each_sector(first, sector_len, apart(input, output)?, Self::decrypt)
    }

    #[inline]
    fn decrypt(&self, sector: u128, data: Buffers) -> Result<(), Error> {
        self.keys().decrypt(self.cipher.inverse(), sector, data)
    }
}

/// What XTS needs besides the data's cipher.
#[derive(Clone, Copy)]
pub struct XtsKeys<'a> {
    pub tweak: Forward<'a>,
    pub are_equal: bool,
}

impl XtsKeys<'_> {
    pub fn are_equal(first: Forward, second: Forward) -> bool {
        let (_timing, mut blocks) = (DataIndependentTiming::enable(), Register([0; 32]));
        let (a, b) = if first.choice.backend() == second.choice.backend() {
            (first.keys, second.keys)
        } else {
            // Backends hold round keys in different forms, so this compares what the keys do.
            first.blocks(&mut blocks.0[..16]);
            second.blocks(&mut blocks.0[16..]);
            blocks.0.split_at(16)
        };
        are_same(a, b)
    }

    #[inline(always)]
    pub fn encrypt(self, cipher: Forward, sector: u128, data: Buffers) -> Result<(), Error> {
        if self.are_equal {
            return Err(Error::EqualKeys);
        }
        check_sector_len(data.len())?;
        let (_timing, mut tweak) = (DataIndependentTiming::enable(), whole_block(sector));
        self.tweak.blocks(&mut tweak);
        encrypt(cipher, &mut tweak, data);
        Ok(())
    }

    #[inline(always)]
    pub fn decrypt(self, cipher: Inverse, sector: u128, data: Buffers) -> Result<(), Error> {
        check_sector_len(data.len())?;
        let (_timing, mut tweak) = (DataIndependentTiming::enable(), whole_block(sector));
        self.tweak.blocks(&mut tweak);
        decrypt(cipher, &mut tweak, data);
        Ok(())
    }
}

/// Compares in constant time. Out of line, so that nothing of a key stays in the caller's frame.
#[inline(never)]
pub fn are_same(a: &[u8], b: &[u8]) -> bool {
    let difference = a.iter().zip(b).fold(0, |difference, (a, b)| difference | (a ^ b));
    a.len() == b.len() && declassify(difference.ct_eq(&0).unwrap_u8()) == 1
}

#[inline]
fn check_sector_len(len: usize) -> Result<(), Error> {
    check_at_least(len, 16)?;
    check_at_most(len as u64, MAX_SECTOR_LEN)
}

#[inline(never)]
fn encrypt(cipher: Forward, tweak: &mut [u8; 16], sector: Buffers) {
    match sector.len() % 16 {
        0 => whole_blocks(cipher, tweak, sector),
        _ => steal::<false>(tweak, sector, move |tweak, blocks| encrypt(cipher, tweak, blocks)),
    }
}

#[inline(never)]
fn decrypt(cipher: Inverse, tweak: &mut [u8; 16], sector: Buffers) {
    match sector.len() % 16 {
        0 => whole_blocks(cipher, tweak, sector),
        _ => steal::<true>(tweak, sector, move |tweak, blocks| decrypt(cipher, tweak, blocks)),
    }
}

/// Ciphertext stealing: the last whole block goes through twice, lending its end to the tail in
/// between. Decryption takes the two tweaks in the other order.
#[inline(never)]
fn steal<const DECRYPT: bool>(
    tweak: &mut [u8; 16],
    mut sector: Buffers,
    blocks: impl Fn(&mut [u8; 16], Buffers),
) {
    let (mut whole, mut tail) = (sector.take_batches(16), sector);
    let (last_start, borrower) = (whole.len() - 16, zero_padded(tail.source()));
    let mut rest = whole.reborrow();
    if DECRYPT {
        blocks(tweak, rest.take_up_to(last_start));
        blocks(&mut whole_block(double(u128::from_le_bytes(*tweak))), rest);
    } else {
        blocks(tweak, rest);
    }
    // The blocks are built as numbers and stored whole. Stored byte by byte, they would defeat store forwarding
    // when the kernel loads them.
    let last = &mut whole.into_destination()[last_start..];
    let lender = u128::from_le_bytes(array(last));
    last.copy_from_slice(&whole_block(lender & u128::MAX << (8 * tail.len()) | borrower));
    write_start(lender, tail.destination());
    blocks(tweak, last.into());
}

#[inline(always)]
fn whole_blocks<const DECRYPT: bool>(
    cipher: Direction<DECRYPT>,
    tweak: &mut [u8; 16],
    data: Buffers,
) where
    Hardware: for<'a> Runs<kernel::Xts<'a, DECRYPT>>,
    Shuffles: for<'a> Runs<Sliced<'a, AesShape, DECRYPT>>,
{
    if let Some(unit) = cipher.fused_unit() {
        return unit.run(kernel::Xts::<DECRYPT>(tweak), cipher.keys, data);
    }
    let rest = cipher.sliced(Inputs::Xts, tweak, data);
    with_scratch(16, rest, |mut chunk, tweaks| {
        let mut next = u128::from_le_bytes(*tweak);
        for tweak in tweaks.as_chunks_mut().0 {
            *tweak = next.to_le_bytes();
            next = double(next);
        }
        *tweak = next.to_le_bytes();
        chunk.reborrow().xor(tweaks);
        cipher.blocks(chunk.destination());
        xor(chunk.destination(), tweaks);
    });
}
