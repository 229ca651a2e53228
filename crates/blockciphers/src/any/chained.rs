//! The modes that need only a cipher and an IV, behind one type.

use crate::arch::Buffers;
use crate::error::Error;
use crate::key::Decrypt;
use crate::modes::{Cbc, Cfb, Cfb8, Counting, Ctr, Ecb, Ofb, Transfer};
use crate::padding::Padding;

#[derive(Clone, Copy, Debug)]
pub enum Plain {
    Ecb,
    Cbc,
    CbcCts,
    Cfb,
    Cfb8,
    Ofb,
    Ctr(Counting),
}

/// A message on its way through one of them.
pub enum Chained<C: Decrypt> {
    Ecb(Ecb<C>),
    Cbc(Cbc<C>),
    CbcCts(Cbc<C>),
    Cfb(Cfb<C>),
    Cfb8(Cfb8<C>),
    Ofb(Ofb<C>),
    Ctr(Ctr<C>),
}

impl<C: Decrypt> Chained<C> {
    #[inline(always)]
    pub fn new(mode: Plain, cipher: C, iv: &[u8]) -> Result<Self, Error> {
        Ok(match mode {
            Plain::Ecb => Self::Ecb(Ecb::new(cipher)),
            Plain::Cbc => Self::Cbc(Cbc::try_new(cipher, iv)?),
            Plain::CbcCts => Self::CbcCts(Cbc::try_new(cipher, iv)?),
            Plain::Cfb => Self::Cfb(Cfb::try_new(cipher, iv)?),
            Plain::Cfb8 => Self::Cfb8(Cfb8::try_new(cipher, iv)?),
            Plain::Ofb => Self::Ofb(Ofb::try_new(cipher, iv)?),
            Plain::Ctr(counting) => Self::Ctr(Ctr::try_new(cipher, iv)?.with_counting(counting)),
        })
    }

    /// Takes data that is not the message's end.
    #[inline(always)]
    pub fn apply<const DECRYPT: bool>(&mut self, data: Buffers) -> Result<(), Error> {
        match self {
            Self::Ecb(ecb) if DECRYPT => ecb.decrypt_buffers(data)?,
            Self::Ecb(ecb) => ecb.encrypt_buffers(data)?,
            Self::Cbc(cbc) | Self::CbcCts(cbc) if DECRYPT => cbc.decrypt_buffers(data)?,
            Self::Cbc(cbc) | Self::CbcCts(cbc) => cbc.encrypt_buffers(data)?,
            Self::Cfb(cfb) => cfb.apply::<DECRYPT>(data),
            Self::Cfb8(cfb) => cfb.apply::<DECRYPT>(data),
            Self::Ofb(ofb) => ofb.apply(data),
            Self::Ctr(ctr) => ctr.apply(data),
        }
        Ok(())
    }

    /// Takes all that is left of the message.
    #[inline(always)]
    pub fn end<'a, const DECRYPT: bool>(
        &mut self,
        rest: Transfer<'_, 'a>,
        padding: Padding,
    ) -> Result<&'a mut [u8], Error> {
        match self {
            Self::Ecb(ecb) if DECRYPT => ecb.decrypt_and_unpad(rest, padding),
            Self::Ecb(ecb) => ecb.pad_and_encrypt(rest, padding),
            Self::Cbc(cbc) if DECRYPT => cbc.decrypt_and_unpad(rest, padding),
            Self::Cbc(cbc) => cbc.pad_and_encrypt(rest, padding),
            Self::CbcCts(cbc) if DECRYPT => rest.same_length(|data| cbc.decrypt_stolen(data)),
            Self::CbcCts(cbc) => rest.same_length(|data| cbc.encrypt_and_steal(data)),
            Self::Cfb(_) | Self::Cfb8(_) | Self::Ofb(_) | Self::Ctr(_) => {
                rest.same_length(|data| self.apply::<DECRYPT>(data))
            }
        }
    }
}
