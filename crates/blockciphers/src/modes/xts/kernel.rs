//! XTS on whole blocks.
//!
//! Each block's tweak is the one before times `x`. Doubling them in turn would be one long chain, so each vector
//! keeps tweaks of its own, and jumps over a whole batch with one multiplication by a power of `x`.

use crate::arch::{AesInstructions, Buffers, Isa, Kernel, MAX_VECTOR_LEN, Vector, reloaded};
use crate::kernels::fused::{Aes, Batch, Keys, Parallel, drive};

/// Holds the next block's tweak.
#[repr(C)]
pub struct Xts<'a, const DECRYPT: bool>(pub &'a mut [u8; 16]);

/// Multiplies by x to a power from 1 to 57, modulo x¹²⁸ + x⁷ + x² + x + 1. That is a shift left, after which the
/// bits that left the top come back multiplied by x⁷ + x² + x + 1, or 0x87.
#[cfg_attr(not(unoptimised), inline(always))]
fn advance<I: AesInstructions>(isa: I, tweaks: I::Vector, power: usize) -> I::Vector {
    // The bits that a shift pushes out of each 64-bit word.
    let carries = tweaks.shift_right_64(64 - power as u32);
    // A shift by whole bytes is one shuffle. Any other shifts each word alone, and swaps the carries in. The swap
    // also adds the high word's carry at the bottom, which is the final 1 of 0x87, so only 0x86 is left to multiply.
    let modulus: u128 = if matches!(power, 8 | 16 | 24 | 32) { 0x87 } else { 0x86 };
    let reduced = isa.multiply_high(carries, isa.broadcast(&(modulus << 64).to_le_bytes()));
    reduced
        ^ match power {
            8 => tweaks.shuffle(&const { bytes_up(1) }),
            16 => tweaks.shuffle(&const { bytes_up(2) }),
            24 => tweaks.shuffle(&const { bytes_up(3) }),
            32 => tweaks.shuffle(&const { bytes_up(4) }),
            _ => tweaks.shift_left_64(power as u32) ^ carries.opaque().swap_halves(),
        }
}

const fn bytes_up(count: usize) -> [u8; 16] {
    const_array![0; 16, |i| if i < count { 0x80 } else { (i - count) as u8 }]
}

/// The tweaks of the next vector's blocks. They are bytes so that every width can read them.
struct Tweaks<const DECRYPT: bool>([[u8; 16]; MAX_VECTOR_LEN / 16]);

impl<const DECRYPT: bool> Parallel for Tweaks<DECRYPT> {
    #[inline(always)]
    fn registers<I: AesInstructions>(vectors: usize) -> usize {
        2 * vectors + if I::HAS_FEW_REGISTERS { 4 } else { 5 }
    }

    #[inline(always)]
    fn batches<I: AesInstructions, const N: usize, const PARTIAL: bool>(
        &mut self,
        keys: &Keys<I>,
        mut data: Buffers,
    ) {
        let (isa, width, blocks) = (keys.isa, I::Vector::BLOCKS, data.len() / 16);
        let first = isa.load(self.0.as_flattened());
        let mut tweaks = array![N, |i| if i == 0 { first } else { advance(isa, first, i * width) }];
        while let Some(mut batch) = Batch::<I, N, PARTIAL>::take(isa, &mut data) {
            let states =
                keys.mix::<DECRYPT, N>(array![N, |i| keys.begin(batch.load(i) ^ tweaks[i])]);
            each!(N, |i| {
                batch.store(i, keys.finish::<DECRYPT>(states[i], tweaks[i]));
                tweaks[i] = advance(isa, tweaks[i], N * width);
            });
        }
        (if PARTIAL { advance(isa, first, blocks) } else { tweaks[0] })
            .store(self.0.as_flattened_mut());
    }
}

impl<I: Aes, const DECRYPT: bool> Kernel<I> for Xts<'_, DECRYPT> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], mut data: Buffers) {
        let (narrow, mut tweaks) =
            (isa.narrow(), Tweaks::<DECRYPT>([[0; 16]; MAX_VECTOR_LEN / 16]));
        let (tweak, keys) = (narrow.load(self.0), reloaded(keys));
        // A lone block need not wait for the others' tweaks.
        if const { I::Vector::BLOCKS > 1 } && data.len() == 16 {
            tweak.store(&mut tweaks.0[0]);
            tweaks
                .batches::<_, 1, false>(&Keys::new(narrow, keys, usize::MAX), data.take_up_to(16));
        } else {
            let first = join!(isa, |i| if i == 0 { tweak } else { advance(narrow, tweak, i) });
            first.store(tweaks.0.as_flattened_mut());
            drive::<_, _, 8>(&mut tweaks, isa, keys, data);
        }
        narrow.load(&tweaks.0[0]).store(self.0);
    }
}
