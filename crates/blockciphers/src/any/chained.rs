//! The modes that need only a cipher and an IV, behind one type that holds no key.

use crate::arch::{Buffers, Scratch};
use crate::block::MAX_BLOCK_LEN;
use crate::checks::{check_iv_len, check_whole_blocks};
use crate::error::Error;
use crate::key::Decrypt;
use crate::mode::Mode;
use crate::modes::cbc::{self, Order};
use crate::modes::ctr::{Allowance, Counter, Counting};
use crate::modes::shared::{
    Feedback, Keystream, Position, Register, SCRATCH_LEN, Transfer, chain, padded,
};
use crate::modes::{
    cfb::CipherFeedback, cfb8::CipherByteFeedback, ecb::Ecb, ofb::OutputFeedback,
    ofb8::OutputByteFeedback,
};
use crate::padding::Padding;

type Block = [u8; MAX_BLOCK_LEN];

/// A message on its way through one of them.
#[derive(Clone)]
pub enum AnyChained {
    Ecb,
    Cbc(Register<Block>),
    CbcCts(Register<Block>, Order),
    Cfb(Position<Block>),
    Cfb8(Register<Block>),
    Ofb(Position<Block>),
    Ofb8(Register<Block>),
    Ctr(Counter<Block>, Allowance),
}

impl AnyChained {
    /// Fails for the other modes. Where stacks are tiny, its temporaries must not stay in the caller's frame.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn new(mode: Mode, cipher: &impl Decrypt, iv: &[u8]) -> Result<Self, Error> {
        let iv_of_a_block =
            || check_iv_len(iv, cipher.block_len()..=cipher.block_len()).map(|()| iv);
        let (register, position) = (
            || iv_of_a_block().map(Register::new),
            || iv_of_a_block().map(|iv| Position::new(Register::new(iv))),
        );
        let counter = |counting| {
            iv_of_a_block()
                .map(|iv| Self::Ctr(Counter::new(counting, iv), Allowance::new(counting, iv.len())))
        };
        Ok(match mode {
            Mode::Ecb if iv.is_empty() => Self::Ecb,
            Mode::Ecb => return Err(Error::Unsupported { mode, what: "an IV" }),
            Mode::Cbc => Self::Cbc(register()?),
            Mode::CbcCts => Self::CbcCts(register()?, Order::Swapped),
            Mode::CbcCs1 => Self::CbcCts(register()?, Order::Kept),
            Mode::Ofb8 => Self::Ofb8(register()?),
            Mode::Cfb => Self::Cfb(position()?),
            Mode::Cfb8 => Self::Cfb8(register()?),
            Mode::Ofb => Self::Ofb(position()?),
            Mode::Ctr => counter(Counting::BigEndian)?,
            Mode::Ctr32 => counter(Counting::Last32Bits)?,
            Mode::CtrLe => counter(Counting::LittleEndian)?,
            Mode::Xts
            | Mode::Adiantum
            | Mode::Adiantum20
            | Mode::XaesGcm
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
                    true => {
                        cbc::decrypt(cipher.inverse(), previous.block(cipher.block_len()), data)
                    }
                    false => chain::encrypt(forward, previous.block(cipher.block_len()), data),
                }
            }
            Self::Cfb(state) => CipherFeedback::apply::<_, DECRYPT>(state, forward, len, data),
            Self::Cfb8(state) => CipherByteFeedback::apply::<_, DECRYPT>(state, forward, len, data),
            Self::Ofb(state) => OutputFeedback::apply(state, forward, len, data),
            Self::Ofb8(state) => OutputByteFeedback::apply(state, forward, len, data),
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
                true => cbc::decrypt_stolen(
                    cipher.inverse(),
                    previous.block(cipher.block_len()),
                    *order,
                    data,
                ),
                false => cbc::encrypt_and_steal(
                    cipher.forward(),
                    previous.block(cipher.block_len()),
                    *order,
                    data,
                ),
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
            Self::Cfb(state) if !blocks.is_empty() => {
                state.block.block(len).copy_from_slice(&blocks[blocks.len() - len..])
            }
            Self::Ofb(state) => {
                let mut scratch = Scratch::<u8, SCRATCH_LEN>::new();
                let discarded = scratch.zeroed(blocks.len().min(SCRATCH_LEN));
                for chunk in blocks.chunks(SCRATCH_LEN) {
                    OutputFeedback::apply(state, forward, len, Buffers::apart(chunk, discarded));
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
