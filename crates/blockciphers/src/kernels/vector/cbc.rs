//! CBC encryption for AES without AES instructions.

use super::{Rounds, Steps};
use crate::arch::{Buffers, Isa, Kernel, Vector};
use crate::kernels::ENCRYPT;

/// Keeps the chain in a register and in the rounds' basis.
#[repr(C)]
pub struct CbcEncrypt<'a>(pub &'a mut [u8; 16]);

impl<I: Isa<Narrow: Rounds>> Kernel<I> for CbcEncrypt<'_> {
    const WIDEST: usize = 16;

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], mut data: Buffers) {
        const { assert!(I::Narrow::ADDS_KEY_FIRST) };
        let (isa, steps) = (isa.narrow(), Steps::new(keys, 16, true));
        let mut state = isa.enter::<ENCRYPT>(isa.load(self.0));
        while let Some(mut block) = data.take(16) {
            state = state ^ isa.enter::<ENCRYPT>(isa.load(block.source()));
            for key in steps.mixing.chunks_exact(16) {
                state = isa.round::<ENCRYPT>(state, isa.load(key));
            }
            state =
                isa.last_round::<ENCRYPT>(state, isa.load(steps.last)) ^ isa.load(steps.whitening);
            isa.leave::<ENCRYPT>(state).store(block.destination());
        }
        isa.leave::<ENCRYPT>(state).store(self.0);
    }
}
