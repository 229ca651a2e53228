//! XTS on whole blocks.

use super::batch::{Batch, Parallel, drive};
use super::{Aes, Keys};
use crate::arch::{AesInstructions, Buffers, Isa, Kernel, MAX_VECTOR_LEN, Vector, reloaded};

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
        24 => tweaks.shuffle(&const { bytes_up(3) }),
        32 => tweaks.shuffle(&const { bytes_up(4) }),
        _ => tweaks.shift_left_64(power as u32) ^ isa.zero().interleave_64(carries)[0],
    };
    shifted ^ isa.multiply_high(carries, modulus)
}

const fn bytes_up(count: usize) -> [u8; 16] {
    const_array![0; 16, |i| if i < count { 0x80 } else { (i - count) as u8 }]
}

/// The tweaks of the next vector's blocks. It is bytes so that every width can read it, and stays in a register.
struct Tweaks<const DECRYPT: bool>([u8; MAX_VECTOR_LEN]);

impl<const DECRYPT: bool> Parallel for Tweaks<DECRYPT> {
    const VECTORS_PER_STATE: usize = 2;

    #[inline(always)]
    fn batches<I: AesInstructions, const N: usize, const PARTIAL: bool>(
        &mut self,
        isa: I,
        keys: &[u8],
        mut data: Buffers,
    ) {
        let (keys, width) = (Keys::<I, DECRYPT>::new(isa, reloaded(keys)), I::Vector::BLOCKS);
        let (first, blocks) = (isa.load(&self.0), data.len() / 16);
        let mut tweaks = array![N, |i| if i == 0 { first } else { advance(isa, first, i * width) }];
        while let Some(mut batch) = Batch::<I, N, PARTIAL>::take(isa, &mut data) {
            let states = keys.mix(array![N, |i| keys.begin(batch.load(i) ^ tweaks[i])]);
            for (index, tweak) in tweaks.iter_mut().enumerate() {
                batch.store(index, keys.finish(states[index], *tweak));
                *tweak = advance(isa, *tweak, N * width);
            }
        }
        (if PARTIAL { advance(isa, first, blocks) } else { tweaks[0] }).store(&mut self.0);
    }
}

impl<I: Aes, const DECRYPT: bool> Kernel<I> for Xts<'_, DECRYPT> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], mut data: Buffers) {
        let (narrow, mut tweaks) = (isa.narrow(), Tweaks::<DECRYPT>([0; MAX_VECTOR_LEN]));
        let tweak = narrow.load(self.0);
        // A lone block need not wait for the others' tweaks.
        if const { I::Vector::BLOCKS > 1 } && data.len() == 16 {
            tweak.store(&mut tweaks.0);
            tweaks.batches::<_, 1, false>(narrow, keys, data.take_up_to(16));
        } else {
            join!(isa, |i| if i == 0 { tweak } else { advance(narrow, tweak, i) })
                .store(&mut tweaks.0);
            drive(&mut tweaks, isa, keys, data);
        }
        narrow.load(&tweaks.0).store(self.0);
    }
}
