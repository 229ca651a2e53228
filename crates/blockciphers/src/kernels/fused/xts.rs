//! XTS on whole blocks.

use super::parallel::{Parallel, drive, prefetch_after};
use super::{Aes, Keys};
use crate::arch::{AesInstructions, Buffers, Kernel, Vector, reloaded};

/// Holds the next block's tweak.
#[repr(C)]
pub struct Xts<'a, const DECRYPT: bool>(pub &'a mut [u8; 16]);

/// Multiplies by x to a power from 1 to 57, modulo x¹²⁸ + x⁷ + x² + x + 1.
#[cfg_attr(not(unoptimised), inline(always))]
fn advance<I: AesInstructions>(isa: I, tweaks: I::Vector, power: usize) -> I::Vector {
    let modulus = isa.broadcast(&const { 0x87_u128.to_be_bytes() }).shift_right_64(56);
    let carries = tweaks.shift_right_64(64 - power as u32);
    let shifted = match power {
        8 => tweaks.shuffle(&const { bytes_up(1) }),
        16 => tweaks.shuffle(&const { bytes_up(2) }),
        _ => tweaks.shift_left_64(power as u32) ^ isa.zero().interleave_64(carries)[0],
    };
    shifted ^ isa.multiply_high(carries, modulus)
}

const fn bytes_up(count: usize) -> [u8; 16] {
    const_array![0; 16, |i| if i < count { 0x80 } else { (i - count) as u8 }]
}

impl<const DECRYPT: bool> Parallel for Xts<'_, DECRYPT> {
    #[inline(always)]
    fn batches<I: AesInstructions, const N: usize>(
        &mut self,
        isa: I,
        keys: &[u8],
        mut data: Buffers,
    ) {
        let (keys, len) = (Keys::<I, DECRYPT>::new(isa, reloaded(keys)), I::Vector::LEN);
        let tweak = isa.broadcast(self.0);
        let first = isa.join(isa.first_block(tweak), isa.first_block(advance(isa, tweak, 1)));
        let mut tweaks = [first; N];
        unroll!(INDEX in 0..N => {
            if INDEX > 0 {
                tweaks[INDEX] = advance(isa, first, INDEX * len / 16);
            }
        });
        while let Some(mut batch) = data.take(N * len) {
            prefetch_after::<N>(&batch);
            let states = keys
                .mix(array![N, |i| keys.begin(isa.load(&batch.source()[i * len..]) ^ tweaks[i])]);
            unroll!(INDEX in 0..N => {
                let tweak = &mut tweaks[INDEX];
                keys.finish(states[INDEX], *tweak).store(&mut batch.destination()[INDEX * len..]);
                *tweak = advance(isa, *tweak, N * len / 16);
            });
        }
        isa.first_block(tweaks[0]).store(self.0);
    }
}

impl<I: Aes, const DECRYPT: bool> Kernel<I> for Xts<'_, DECRYPT> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: Buffers) {
        drive(self, isa, keys, data);
    }
}
