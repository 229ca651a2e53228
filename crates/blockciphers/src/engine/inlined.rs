//! The cipher inlined into somebody else's mode, which hands over too few blocks to pay for a call.

use super::Direction;
use crate::arch::{Buffers, DataIndependentTiming};

/// Code that is compiled once for each way to run the cipher.
pub trait Caller {
    /// Whether the description could have AES's kernels. If not, none is inlined.
    #[cfg_attr(vectors = "armv7", expect(dead_code, reason = "nothing is inlined there"))]
    const MAY_BE_AES: bool;
    /// The length of the round keys, so that the loop over them unrolls.
    #[cfg_attr(vectors = "armv7", expect(dead_code, reason = "nothing is inlined there"))]
    const KEYS_LEN: usize;

    /// `BATCH` is how many blocks to hand over at once: 8, 16 or 64.
    fn call<const BATCH: usize>(self, blocks: impl Fn(Buffers));
}

impl<const DECRYPT: bool> Direction<'_, DECRYPT> {
    #[inline(always)]
    pub(crate) fn inline_into<C: Caller>(self, caller: C) {
        let _timing = DataIndependentTiming::enable();
        // On 32-bit ARM the kernels are assembly, which cannot be inlined. In a debug build, the caller's crate would
        // compile them unoptimised (a fuzzer's is optimised). In a build for size, the caller's loops would keep calls
        // among the rounds, and a call spills the keys to the stack.
        #[cfg(not(vectors = "armv7"))]
        if const { C::MAY_BE_AES && cfg!(all(any(not(debug_assertions), fuzzing), not(for_size))) }
        {
            use crate::arch::Runs;
            if let Some(unit) = self.fused_unit() {
                return unit.run(Inlined::<C, DECRYPT>(caller), self.keys, Buffers::none());
            }
        }
        self.call_from(caller);
    }

    #[inline(never)]
    fn call_from(self, caller: impl Caller) {
        // A call needs enough blocks to hide its cost, and to fill a bitsliced batch.
        caller.call::<64>(|data| self.blocks(data));
    }
}

#[cfg(not(vectors = "armv7"))]
struct Inlined<C, const DECRYPT: bool>(C);

#[cfg(not(vectors = "armv7"))]
impl<I: crate::kernels::fused::Aes, C: Caller, const DECRYPT: bool> crate::arch::Kernel<I>
    for Inlined<C, DECRYPT>
{
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], _: Buffers) {
        use crate::{arch::reloaded, kernels::fused::Ecb};
        let keys = &keys[..C::KEYS_LEN];
        let blocks = core::convert::identity(
            // The mode may need any of the registers between two batches.
            #[inline(always)]
            |data: Buffers| Ecb::<DECRYPT>.run(isa, reloaded(keys), data),
        );
        // With more blocks than run at once, the mode would move them through memory.
        if const { I::IN_FLIGHT * <I::Vector as crate::arch::Vector>::BLOCKS <= 8 } {
            self.0.call::<8>(blocks);
        } else {
            self.0.call::<16>(blocks);
        }
    }
}
