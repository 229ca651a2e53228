//! Kernels for whole modes. A mode offers its blocks here, and does by itself what none of them takes.

use super::{Direction, Forward};
use crate::arch::{Buffers, Hardware, Runs, Shuffles};
use crate::ciphers::aes::AesShape;
use crate::kernels::fused::{self, CBC, CFB, FeedbackDecrypt, OFB, Serial};
use crate::kernels::vector::CbcEncrypt;
use crate::kernels::vector::sliced::{Chaining, Sliced, worth_slicing};
use core::marker::PhantomData;

/// A mode that keeps one block, its register, from each block to the next.
#[derive(Clone, Copy)]
pub enum Chain {
    /// In the cipher's direction, as is `Xts`. The others use only the forward cipher.
    Cbc,
    CfbEncrypt,
    CfbDecrypt,
    Ofb,
    /// Only the last 32 bits count.
    Ctr,
    Xts,
}

impl<const DECRYPT: bool> Direction<'_, DECRYPT> {
    /// Runs `data`, which is whole blocks, through a kernel for `chain` or else through `definition`.
    #[inline(always)]
    pub(crate) fn chain(
        self,
        chain: Chain,
        register: &mut [u8],
        data: Buffers,
        definition: fn(Self, &mut [u8], Buffers),
    ) {
        if let (Some(unit), Some(register)) = (self.fused_unit(), register.first_chunk_mut()) {
            return self.fused(unit, chain, register, data);
        }
        match (self.sliced_unit(), register.first_chunk_mut()) {
            (Some(unit), Some(register)) => match chain {
                Chain::Cbc if !DECRYPT => unit.run(CbcEncrypt(register), self.keys, data),
                Chain::Cbc => self.sliced(unit, Chaining::CbcDecrypt, register, data, definition),
                Chain::CfbDecrypt => {
                    self.sliced(unit, Chaining::CfbDecrypt, register, data, definition)
                }
                Chain::Ctr => self.sliced(unit, Chaining::Ctr, register, data, definition),
                Chain::Xts => self.sliced(unit, Chaining::Xts, register, data, definition),
                Chain::CfbEncrypt | Chain::Ofb => definition(self, register, data),
            },
            _ => definition(self, register, data),
        }
    }

    #[inline(always)]
    fn fused(self, unit: Hardware, chain: Chain, register: &mut [u8; 16], data: Buffers) {
        let keys = self.keys;
        match chain {
            Chain::Cbc if DECRYPT => unit.run(FeedbackDecrypt::<CBC>(register), keys, data),
            Chain::Cbc => unit.run(Serial::<CBC>(register), keys, data),
            Chain::CfbEncrypt => unit.run(Serial::<CFB>(register), keys, data),
            Chain::CfbDecrypt => unit.run(FeedbackDecrypt::<CFB>(register), keys, data),
            Chain::Ofb => unit.run(Serial::<OFB>(register), keys, data),
            Chain::Ctr => unit.run(fused::Ctr(register), keys, data),
            Chain::Xts if DECRYPT => unit.run(fused::Xts::<true>(register), keys, data),
            Chain::Xts => unit.run(fused::Xts::<false>(register), keys, data),
        }
    }

    #[inline(never)]
    fn sliced(
        self,
        unit: Shuffles,
        chaining: Chaining,
        register: &mut [u8; 16],
        mut data: Buffers,
        definition: fn(Self, &mut [u8], Buffers),
    ) {
        let (batches, shape) = (
            data.take_up_to(worth_slicing(data.len(), unit.vector_len())),
            PhantomData::<AesShape>,
        );
        match (batches.is_empty(), DECRYPT) {
            (true, _) => {}
            (_, true) => {
                unit.run(Sliced::<_, true> { chaining, register, shape }, self.keys, batches)
            }
            (_, false) => {
                unit.run(Sliced::<_, false> { chaining, register, shape }, self.keys, batches)
            }
        }
        if !data.is_empty() {
            definition(self, register, data);
        }
    }
}

impl Forward<'_> {
    /// Encrypts `block`, if a call costs so little that a few blocks are not worth gathering.
    #[inline(always)]
    pub(crate) fn encrypt_if_cheap(self, block: &mut [u8; 16]) -> bool {
        self.fused_unit()
            .map(|unit| unit.run(fused::Ecb::<false>, self.keys, block.into()))
            .is_some()
    }

    /// Encrypts the first `distance` bytes of each message in CBC, by a kernel or else by `definition`.
    #[inline(always)]
    pub(crate) fn chain_lanes(
        self,
        chains: &mut [u8],
        messages: &mut [&mut [u8]],
        distance: usize,
        definition: impl FnOnce(&mut [u8], &mut [&mut [u8]]),
    ) {
        // The kernel always runs every lane, which a small core cannot do for free.
        #[cfg(target_pointer_width = "64")]
        if let (Some(unit), 4..) = (self.fused_unit(), messages.len()) {
            return unit.run(fused::Lanes { messages, distance }, self.keys, chains.into());
        }
        let _ = distance;
        definition(chains, messages);
    }

    /// How many of `len` bytes fill the kernels' batches well enough. Fewer than 256 are left.
    #[inline(always)]
    pub(crate) fn in_batches(self, len: usize) -> usize {
        self.sliced_unit().map_or(len - len % 128, |unit| worth_slicing(len, unit.vector_len()))
    }

    /// As [`chain`](Self::chain), for CTR in which the first 32 bits count, little-endian, and each
    /// counter block is XORed with `offset`.
    #[inline(always)]
    pub(crate) fn count_little_endian(
        self,
        counter: &mut [u8],
        offset: &[u8; 16],
        data: Buffers,
        definition: impl FnOnce(&mut [u8], Buffers),
    ) {
        match (self.fused_unit(), counter.first_chunk_mut()) {
            (Some(unit), Some(counter)) => {
                unit.run(fused::LittleEndianCtr { counter, offset }, self.keys, data)
            }
            _ => definition(counter, data),
        }
    }
}
