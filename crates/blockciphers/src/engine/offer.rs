//! Kernels for whole modes. A mode offers its blocks here, and does by itself what none of them takes.

use super::{Direction, HashKey};
use crate::arch::{Buffers, Hardware, Runs, Shuffles};
use crate::ciphers::aes::AesShape;
use crate::kernels::fused::{self, CBC, CFB, FeedbackDecrypt, OFB, Serial};
use crate::kernels::vector::CbcEncrypt;
use crate::kernels::vector::sliced::{Chaining, Sliced, worth_slicing};
use core::marker::PhantomData;

/// A mode that carries one block, its register, from each block to the next.
#[cfg_attr(not(target_pointer_width = "64"), expect(dead_code, reason = "two need more registers"))]
pub enum Work<'a, 'b> {
    /// In the cipher's direction, as is `Xts`. The others use only the forward cipher.
    Cbc,
    CfbEncrypt,
    CfbDecrypt,
    Ofb,
    /// Only the last 32 bits count.
    Ctr,
    /// Only the first 32 bits count, little-endian. Each counter block is XORed with `offset`.
    LittleEndianCtr {
        offset: &'a [u8; 16],
    },
    Xts,
    /// `Ctr`, and the ciphertext is absorbed into `hash`. If a kernel runs, it takes `first` and absorbs that before.
    Gcm {
        open: bool,
        key: &'a HashKey,
        hash: &'a mut [u8; 16],
        first: &'a mut Option<&'b [u8; 16]>,
    },
    /// CBC encryption of the first `distance` bytes of each message. The data is their registers.
    CbcLanes {
        messages: &'a mut [&'b mut [u8]],
        distance: usize,
    },
}

impl<const DECRYPT: bool> Direction<'_, DECRYPT> {
    /// Lets a kernel take the start of `data`, which is whole blocks. Unless one does all of the work, `rest`
    /// then gets what is left, which may be nothing.
    #[inline(always)]
    pub(crate) fn offer<'a>(
        self,
        work: Work,
        register: &mut [u8],
        data: Buffers<'a>,
        rest: impl FnOnce(Self, &mut [u8], Buffers<'a>),
    ) {
        let data = data.passed_on();
        if let (Some(unit), Some(register)) = (self.fused_unit(), register.first_chunk_mut()) {
            if let Some(data) = self.with_aes(unit, work, register, data) {
                rest(self, register, data);
            }
            return;
        }
        if let (Work::Cbc, false, Some(unit)) = (&work, DECRYPT, self.choice.unit)
            && let (Some(cbc), Some(register)) =
                (self.choice.engine.cbc, register.first_chunk_mut())
        {
            return cbc(unit, self.keys, register, data);
        }
        let (Some(unit), Some(register)) = (self.sliced_unit(), register.first_chunk_mut()) else {
            return rest(self, register, data);
        };
        let chaining = match work {
            Work::Cbc if !DECRYPT => return unit.run(CbcEncrypt(register), self.keys, data),
            Work::Cbc => Chaining::CbcDecrypt,
            Work::CfbDecrypt => Chaining::CfbDecrypt,
            Work::Ctr => Chaining::Ctr,
            Work::Xts => Chaining::Xts,
            _ => return rest(self, register, data),
        };
        match worth_slicing(data.len(), unit.vector_len()) {
            0 => rest(self, register, data),
            _ => self.sliced(unit, chaining, register, data, rest),
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn with_aes<'a>(
        self,
        unit: Hardware,
        work: Work,
        register: &mut [u8; 16],
        data: Buffers<'a>,
    ) -> Option<Buffers<'a>> {
        let keys = self.keys;
        match work {
            Work::Cbc if DECRYPT => unit.run(FeedbackDecrypt::<CBC>(register), keys, data),
            Work::Cbc => unit.run(Serial::<CBC>(register), keys, data),
            Work::CfbEncrypt => unit.run(Serial::<CFB>(register), keys, data),
            Work::CfbDecrypt => unit.run(FeedbackDecrypt::<CFB>(register), keys, data),
            Work::Ofb => unit.run(Serial::<OFB>(register), keys, data),
            Work::Ctr => unit.run(fused::Ctr(register), keys, data),
            Work::LittleEndianCtr { offset } => {
                unit.run(fused::LittleEndianCtr { counter: register, offset }, keys, data)
            }
            Work::Xts if DECRYPT => unit.run(fused::Xts::<true>(register), keys, data),
            Work::Xts => unit.run(fused::Xts::<false>(register), keys, data),
            #[cfg(target_pointer_width = "64")]
            Work::Gcm { open, key, hash, first } => {
                let hasher = super::Hasher { cipher: Direction { choice: self.choice, keys }, key };
                return Some(hasher.gcm(unit, open, register, hash, first, data));
            }
            // The kernel always runs every lane, which a small core cannot do for free.
            #[cfg(target_pointer_width = "64")]
            Work::CbcLanes { messages, distance } if messages.len() >= 4 => {
                unit.run(fused::Lanes { messages, distance }, keys, data)
            }
            _ => return Some(data),
        }
        None
    }

    /// Out of line, so that the way to the hardware kernels saves no registers.
    #[inline(never)]
    fn sliced<'a>(
        self,
        unit: Shuffles,
        chaining: Chaining,
        register: &mut [u8; 16],
        mut data: Buffers<'a>,
        rest: impl FnOnce(Self, &mut [u8], Buffers<'a>),
    ) {
        if let len @ 1.. = worth_slicing(data.len(), unit.vector_len()) {
            let (batches, shape) = (data.take_up_to(len), PhantomData::<AesShape>);
            match DECRYPT {
                true => {
                    unit.run(Sliced::<_, true> { chaining, register, shape }, self.keys, batches)
                }
                false => {
                    unit.run(Sliced::<_, false> { chaining, register, shape }, self.keys, batches)
                }
            }
        }
        rest(self, register, data);
    }
}
