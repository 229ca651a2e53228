//! The modes that need only a cipher and an IV, behind one type that holds no key.

use super::counter::{Allowance, Counter, Counting};
use super::cts::Order;
use super::{Ecb, Register, SCRATCH_LEN, Transfer, cbc, cfb, cfb8, check_iv, cts, ofb, padded};
use crate::arch::{Buffers, Scratch};
use crate::bytes::{MAX_BLOCK_LEN, check_whole_blocks};
use crate::error::Error;
use crate::key::Decrypt;
use crate::mode::Mode;
use crate::padding::Padding;

type Block = [u8; MAX_BLOCK_LEN];

/// A message on its way through one of them. Each number is how much of a block's keystream is unused.
#[derive(Clone)]
pub enum Chained {
    Ecb,
    Cbc(Register<Block>),
    CbcCts(Register<Block>, Order),
    Cfb(Register<Block>, usize),
    Cfb8(Register<Block>),
    Ofb(Register<Block>, usize),
    Ofb8(Register<Block>),
    Ctr(Counter<Block>, Allowance),
}

impl Chained {
    /// Fails for the other modes. Where stacks are tiny, its temporaries must not stay in the caller's frame.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn new(mode: Mode, cipher: &impl Decrypt, iv: &[u8]) -> Result<Self, Error> {
        let register = || check_iv(cipher, iv).map(|()| Register::new(iv));
        let counter = |counting| {
            check_iv(cipher, iv)?;
            Ok(Self::Ctr(Counter::new(counting, iv), Allowance::new(counting, iv.len())))
        };
        Ok(match mode {
            Mode::Ecb if iv.is_empty() => Self::Ecb,
            Mode::Ecb => return Err(Error::Unsupported { mode, what: "an IV" }),
            Mode::Cbc => Self::Cbc(register()?),
            Mode::CbcCts => Self::CbcCts(register()?, Order::Swapped),
            Mode::CbcCs1 => Self::CbcCts(register()?, Order::Kept),
            Mode::Ofb8 => Self::Ofb8(register()?),
            Mode::Cfb => Self::Cfb(register()?, 0),
            Mode::Cfb8 => Self::Cfb8(register()?),
            Mode::Ofb => Self::Ofb(register()?, 0),
            Mode::Ctr => counter(Counting::BigEndian)?,
            Mode::Ctr32 => counter(Counting::Last32Bits)?,
            Mode::CtrLe => counter(Counting::LittleEndian)?,
            Mode::Xts
            | Mode::Adiantum
            | Mode::Hctr2
            | Mode::Kw
            | Mode::Kwp
            | Mode::Gcm
            | Mode::Ccm
            | Mode::GcmSiv => {
                return Err(Error::Unsupported { mode, what: "a message in pieces" });
            }
        })
    }

    /// Whether so many more bytes stay within the mode's limit.
    pub fn check_more(&self, len: usize) -> Result<(), Error> {
        if let Self::Ctr(_, allowance) = self { allowance.check(len) } else { Ok(()) }
    }

    /// `None` if the mode cannot seek.
    pub fn seek(&mut self, cipher: &impl Decrypt, offset: u64) -> Option<Result<(), Error>> {
        let Self::Ctr(counter, allowance) = self else { return None };
        Some(
            allowance
                .seek(offset)
                .map(|()| counter.seek(cipher.forward(), cipher.block_len(), offset)),
        )
    }

    /// Takes data that is not the message's end.
    #[inline(always)]
    pub fn apply<const DECRYPT: bool>(
        &mut self,
        cipher: &impl Decrypt,
        data: Buffers,
    ) -> Result<(), Error> {
        let (forward, len) = (cipher.forward(), cipher.block_len());
        match self {
            Self::Ecb if DECRYPT => Ecb::new(cipher).decrypt_buffers(data)?,
            Self::Ecb => Ecb::new(cipher).encrypt_buffers(data)?,
            Self::Cbc(previous) | Self::CbcCts(previous, _) => {
                check_whole_blocks(data.len(), len)?;
                match DECRYPT {
                    true => cbc::decrypt(cipher.inverse(), previous.block(cipher), data),
                    false => cbc::encrypt(forward, previous.block(cipher), data),
                }
            }
            Self::Cfb(feedback, unused) => {
                cfb::apply::<DECRYPT>(forward, feedback.block(cipher), unused, data)
            }
            Self::Cfb8(window) => cfb8::apply::<DECRYPT>(forward, window.block(cipher), data),
            Self::Ofb(keystream, unused) => {
                ofb::apply(forward, keystream.block(cipher), unused, data)
            }
            Self::Ofb8(window) => {
                cfb8::feed_back::<true>(forward, window.block(cipher), data.copied())
            }
            Self::Ctr(counter, allowance) => {
                allowance.spend(data.len())?;
                counter.apply(forward, len, data);
            }
        }
        Ok(())
    }

    /// Takes all that is left of the message.
    #[inline(always)]
    pub fn end<'a, const DECRYPT: bool>(
        &mut self,
        cipher: &impl Decrypt<Buffer = Block>,
        rest: Transfer<'_, 'a>,
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        match self {
            Self::Ecb if DECRYPT => Ecb::new(cipher).decrypt_and_unpad(rest, padding),
            Self::Ecb => Ecb::new(cipher).pad_and_encrypt(rest, padding),
            Self::Cbc(previous) if DECRYPT => {
                cbc::decrypt_and_unpad(cipher, previous, rest, padding)
            }
            Self::Cbc(previous) => cbc::pad_and_encrypt(cipher, previous, rest, padding),
            Self::CbcCts(previous, order) => rest.same_length(|data| match DECRYPT {
                true => cts::decrypt(cipher.inverse(), previous.block(cipher), *order, data),
                false => cts::encrypt(cipher.forward(), previous.block(cipher), *order, data),
            }),
            _ if padding == Padding::None => {
                rest.same_length(|data| self.apply::<DECRYPT>(cipher, data))
            }
            _ => self.end_padded_stream::<DECRYPT>(cipher, rest, padding),
        }
    }

    /// Moves past whole blocks of ciphertext, by the shortest way that the mode has.
    fn skip(&mut self, cipher: &impl Decrypt, blocks: &[u8]) {
        let (len, forward) = (cipher.block_len(), cipher.forward());
        match self {
            Self::Ctr(counter, _) => counter.skip(len, (blocks.len() / len) as u64),
            Self::Cfb(feedback, _) if !blocks.is_empty() => {
                feedback.block(cipher).copy_from_slice(&blocks[blocks.len() - len..])
            }
            Self::Ofb(keystream, unused) => {
                let mut scratch = Scratch::<u8, SCRATCH_LEN>::new();
                let discarded = scratch.filled(blocks.len().min(SCRATCH_LEN), 0);
                for chunk in blocks.chunks(SCRATCH_LEN) {
                    ofb::apply(
                        forward,
                        keystream.block(cipher),
                        unused,
                        Buffers::apart(chunk, discarded),
                    );
                }
            }
            _ => {}
        }
    }

    #[inline(never)]
    fn end_padded_stream<'a, const DECRYPT: bool>(
        &mut self,
        cipher: &impl Decrypt<Buffer = Block>,
        rest: Transfer<'_, 'a>,
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        let block_len = cipher.block_len();
        // A stream can fail only by running out, so after this check no call below does.
        self.check_more(rest.len)?;
        if !DECRYPT {
            self.check_more(padding.padded_len(rest.len, block_len).unwrap_or(usize::MAX))?;
            return padded::encrypt(rest, padding, block_len, |data| {
                _ = self.apply::<false>(cipher, data)
            });
        }
        // A refusal must change nothing, so a copy of the stream goes ahead to the last block.
        let mut scout = self.clone();
        let decrypt_last = |body: &[u8], block: &mut [u8]| {
            scout.skip(cipher, body);
            scout.apply::<true>(cipher, block.into())
        };
        padded::decrypt_last_first(cipher, rest, padding, decrypt_last, |data| {
            _ = self.apply::<true>(cipher, data)
        })
    }
}
