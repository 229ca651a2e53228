//! AES on hardware, with each mode inlined around the rounds so that its state stays in registers.
//!
//! Every kernel's input is the round keys, and its data is whole blocks.

mod batch;
mod feedback;
#[cfg(target_pointer_width = "64")]
mod gcm;
mod keys;
#[cfg(target_pointer_width = "64")]
mod lanes;
mod parallel;
mod xts;

pub use feedback::{CBC, CFB, FeedbackDecrypt, OFB, Serial};
#[cfg(target_pointer_width = "64")]
pub use gcm::{GCM_WORTHWHILE_LEN, Gcm, gcm_batch_len};
#[cfg(target_pointer_width = "64")]
pub use lanes::Lanes;
pub use parallel::{Ctr, Ecb, LittleEndianCtr};
pub use xts::Xts;

use super::Needs;
use crate::arch::{AesInstructions, Buffers, Isa, Kernel, Vector};
use keys::Keys;

/// Ten rounds are unrolled, and any more run in pairs.
pub const NEEDS: Needs = Needs { fewest_rounds: 10, even_rounds: true, ..Needs::NOTHING };

/// AES instructions at both widths.
pub trait Aes: AesInstructions<Narrow: AesInstructions> {}
impl<I: AesInstructions<Narrow: AesInstructions>> Aes for I {}

/// Makes the keys of the equivalent inverse cipher.
pub struct InvertKeys;

impl<I: Aes> Kernel<I> for InvertKeys {
    #[inline(always)]
    fn fills_widest(_: usize, _: usize) -> bool {
        false
    }

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], inverse: Buffers) {
        let (isa, inverse) = (isa.narrow(), inverse.into_destination());
        let (keys, inverse) = (keys.as_chunks::<16>().0, inverse.as_chunks_mut::<16>().0);
        let ([first, inner @ .., last], [new_first, new_inner @ .., new_last]) = (keys, inverse)
        else {
            return;
        };
        // As plain copies, these would go through the stack on 32-bit ARM.
        isa.load(last).opaque().store(new_first);
        isa.load(first).opaque().store(new_last);
        for (new, key) in new_inner.iter_mut().zip(inner.iter().rev()) {
            isa.inverse_mix_columns(isa.load(key)).store(new);
        }
    }
}
