//! Key wrap, with and without padding.

use super::shared::{Holder, Register, Transfer, holding};
use crate::arch::{DataIndependentTiming, declassify, whole_block};
use crate::bytes::{array, wipe, zero_padded};
use crate::checks::{
    check_at_least, check_at_most, check_cipher, check_iv_len, check_room, check_whole_blocks,
};
use crate::engine::{Forward, Inverse};
use crate::error::Error;
use crate::key::{Decrypt, Encrypt};
use crate::mode::Mode;
use subtle::{ConditionallySelectable, ConstantTimeEq, ConstantTimeLess};

const CHECK: u64 = 0xa6a6_a6a6_a6a6_a6a6;
const PADDED_CHECK: u64 = 0xa659_59a6 << 32;

/// Key wrap, as in SP 800-38F and RFC 3394, and with SEED as in RFC 4010.
///
/// Needs the feature `kw`.
///
/// It hides a key and detects tampering, with no nonce. A key is 16 bytes or more, in steps of 8, and
/// grows by 8. It costs 12 blocks for each 16 bytes, one after another, so it is not for messages.
///
/// ```
/// use blockciphers::{Aes256, KeyWrap};
///
/// # let (wrapping_key, key) = ([1; 32], [2; 16]);
/// let (wrap, mut buffer) = (KeyWrap::new(Aes256::new(&wrapping_key)), [0; 24]);
/// let wrapped = wrap.wrap_into(&key, &mut buffer)?;
/// assert_eq!(wrap.unwrap(wrapped)?, key);
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KeyWrap<C> {
    cipher: C,
    is_padded: bool,
    /// What unwrapping must find, and its length, if it is not the standard's value.
    check: Option<(u64, usize)>,
}

holder!(KeyWrap<C>);

impl<C: Encrypt> KeyWrap<C> {
    /// Takes a cipher with 128-bit blocks, or a reference to one.
    #[inline]
    pub fn new(cipher: C) -> Self
    where
        C: Encrypt<Block = [u8; 16]>,
    {
        holding(&cipher, |cipher| Self { cipher, is_padded: false, check: None })
    }

    /// As [`new`](Self::new), for a cipher whose block length is checked at run time.
    ///
    /// # Errors
    /// [`Error::BlockLength`] unless the cipher has 16-byte blocks.
    #[inline]
    pub fn try_new(cipher: C) -> Result<Self, Error> {
        check_cipher(Mode::Kw, cipher.block_len(), None)?;
        holding(&cipher, |cipher| Ok(Self { cipher, is_padded: false, check: None }))
    }

    /// The form with padding, KWP or RFC 5649, which takes keys of any length from one byte up.
    ///
    /// Call it before [`with_iv`](Self::with_iv). It has no room for an IV of 8 bytes, so after one every call
    /// fails with [`Error::IvLength`].
    #[inline]
    pub fn padded(self) -> Self {
        holding(&self.cipher, |cipher| Self { cipher, is_padded: true, check: self.check })
    }

    /// Replaces the check value, which the RFCs call the IV. It has 8 bytes, or 4 after
    /// [`padded`](Self::padded).
    ///
    /// # Errors
    /// [`Error::IvLength`] for any other length.
    #[inline]
    pub fn with_iv(self, iv: &[u8]) -> Result<Self, Error> {
        check_iv_len(iv, if self.is_padded { 4..=4 } else { 8..=8 })?;
        let check = Some(((zero_padded(iv) as u64).swap_bytes(), iv.len()));
        holding(&self.cipher, |cipher| Ok(Self { cipher, is_padded: self.is_padded, check }))
    }

    /// With padding, its lower half is left for the length.
    fn check(&self) -> Result<u64, Error> {
        match (self.check, self.is_padded) {
            (None, is_padded) => Ok(if is_padded { PADDED_CHECK } else { CHECK }),
            (Some((_, actual @ 8)), true) => {
                Err(Error::IvLength { minimum: 4, maximum: 4, actual })
            }
            (Some((check, _)), _) => Ok(check),
        }
    }

    /// Wraps the first `len` bytes of `buffer` in place, and returns the result.
    ///
    /// # Errors
    /// [`Error::TooShort`], [`Error::TooLong`] or [`Error::PartialBlock`] for a length that the mode cannot
    /// wrap. [`Error::BufferTooSmall`] without room for the result.
    pub fn wrap<'a>(&self, buffer: &'a mut [u8], len: usize) -> Result<&'a mut [u8], Error> {
        self.encrypt(Transfer::in_place(buffer, len))
    }

    /// As [`wrap`](Self::wrap), from `key` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`wrap`](Self::wrap).
    pub fn wrap_into<'a>(&self, key: &[u8], output: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
        self.encrypt(Transfer::apart(key, output))
    }

    pub(crate) fn wrapped_len(&self, len: usize) -> Option<usize> {
        len.checked_next_multiple_of(if self.is_padded { 8 } else { 1 })?.checked_add(8)
    }

    pub(crate) fn encrypt<'a>(&self, mut key: Transfer<'_, 'a>) -> Result<&'a mut [u8], Error> {
        let (len, wrapped_len) = (key.len, self.wrapped_len(key.len).unwrap_or(usize::MAX));
        check_at_least(len, if self.is_padded { 1 } else { 16 })?;
        check_at_most(len as u64, u32::MAX.into())?;
        check_whole_blocks(wrapped_len - 8, 8)?;
        check_room(key.output, wrapped_len)?;
        let start = self.check()? | if self.is_padded { len as u64 } else { 0 };
        let _timing = DataIndependentTiming::enable();
        key.copy(0..len, 8);
        let (check, halves) = key.output[..wrapped_len].split_at_mut(8);
        halves[len..].fill(0);
        check.copy_from_slice(&stir(self.cipher.forward(), start, halves).to_be_bytes());
        Ok(&mut key.output[..wrapped_len])
    }
}

impl<C: Decrypt> KeyWrap<C> {
    /// Unwraps in place, and returns the key. If the check fails, `data` is left as it was.
    ///
    /// # Errors
    /// [`Error::TooShort`] or [`Error::PartialBlock`] for a length that no wrapped key has.
    /// [`Error::Authentication`] for other damage, or another key.
    pub fn unwrap<'a>(&self, data: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
        self.decrypt(Transfer::whole(data))
    }

    /// As [`unwrap`](Self::unwrap), into an `output` that has room for all but 8 bytes of `wrapped`.
    /// If the check fails, it leaves zeros there.
    ///
    /// # Errors
    /// Those of [`unwrap`](Self::unwrap), and [`Error::BufferTooSmall`] if `output` is too short.
    pub fn unwrap_into<'a>(
        &self,
        wrapped: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.decrypt(Transfer::apart(wrapped, output))
    }

    pub(crate) fn decrypt<'a>(&self, mut wrapped: Transfer<'_, 'a>) -> Result<&'a mut [u8], Error> {
        check_at_least(wrapped.len, if self.is_padded { 16 } else { 24 })?;
        check_whole_blocks(wrapped.len, 8)?;
        let _timing = DataIndependentTiming::enable();
        let (len, stirred, expected) = (wrapped.len - 8, array(wrapped.input()), self.check()?);
        check_room(wrapped.output, len)?;
        wrapped.copy(8..len + 8, 0);
        let halves = &mut wrapped.output[..len];
        let check = unstir(self.cipher.inverse(), u64::from_be_bytes(stirred), halves);
        if let Some(len) = checked_len(check, expected, halves, self.is_padded) {
            return Ok(&mut wrapped.output[..len]);
        }
        if wrapped.is_in_place() {
            stir(self.cipher.forward(), check, &mut wrapped.output[..len]);
            wrapped.output.copy_within(..len, 8);
            wrapped.output[..8].copy_from_slice(&stirred);
        } else {
            wipe(&mut wrapped.output[..len]);
        }
        Err(Error::Authentication)
    }
}

/// Puts the check value and a half block through the cipher together.
fn step(check: u64, half: &mut [u8; 8], cipher: impl Fn(&mut [u8; 16])) -> u64 {
    let joined = u128::from(u64::from_le_bytes(*half)) << 64 | u128::from(check.swap_bytes());
    let mut block = Register(whole_block(joined));
    cipher(&mut block.0);
    *half = array(&block.0[8..]);
    u64::from_be_bytes(array(&block.0))
}

/// The index of the half and the number of each step, six times round. A lone half has one step.
fn steps(count: usize) -> impl DoubleEndedIterator<Item = (usize, u64)> {
    let (passes, scale) = if count == 1 { (1, 0) } else { (6, 1) };
    (0..passes).flat_map(move |pass: u64| {
        (0..count).map(move |index| (index, scale * (pass * count as u64 + index as u64 + 1)))
    })
}

/// The specification's `W`. Returns the first half block of the result.
fn stir(cipher: Forward, check: u64, halves: &mut [u8]) -> u64 {
    let halves = halves.as_chunks_mut().0;
    steps(halves.len()).fold(check, |check, (index, number)| {
        step(check, &mut halves[index], |block| cipher.blocks(block)) ^ number
    })
}

fn unstir(cipher: Inverse, first: u64, halves: &mut [u8]) -> u64 {
    let halves = halves.as_chunks_mut().0;
    steps(halves.len()).rev().fold(first, |check, (index, number)| {
        step(check ^ number, &mut halves[index], |block| cipher.blocks(block))
    })
}

/// The key's length, if the check value and the padding are right. The time does not show which failed.
fn checked_len(check: u64, expected: u64, key: &[u8], is_padded: bool) -> Option<usize> {
    let (len, last) = (key.len() as u64, u64::from_le_bytes(array(&key[key.len() - 8..])));
    let filler_len = if is_padded { (expected | len).wrapping_sub(check) } else { 0 };
    let valid = match is_padded {
        true => (0..8).fold(filler_len.ct_lt(&8), |valid, distance: u64| {
            valid & (((last >> (56 - 8 * distance)) as u8).ct_eq(&0) | !distance.ct_lt(&filler_len))
        }),
        false => check.ct_eq(&expected),
    };
    let filler_len = declassify(u8::conditional_select(&8, &(filler_len as u8), valid));
    (filler_len < 8).then(|| key.len() - usize::from(filler_len))
}
