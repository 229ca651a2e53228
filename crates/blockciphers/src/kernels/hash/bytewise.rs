//! GHASH from NEON's multiplication of bytes, after Câmara, Gouvêa, López and Dahab, *Fast Software
//! Polynomial Multiplication on ARM Processors Using the NEON Engine* (2013).
//!
//! One instruction multiplies eight pairs of bytes. With one operand rotated by `k` bytes, it gives
//! the products `aᵢ · bⱼ` whose indices are `k` apart, so eight instructions give all 64 products of
//! two 64-bit words. Each sum of products then moves up by its `k` bytes, except for the lanes where
//! the rotation wrapped round, which belong eight bytes lower:
//!
//! ```text
//! k = 1     lanes       a1·b0  a2·b1  ...  a7·b6  a0·b7
//!           belong at   1      3      ...  13     7
//! ```
//!
//! Those moves are linear, so here a batch of blocks shares them, as it shares the reduction.

use super::{Absorb, POWERS, RaisePowers};
use crate::arch::{Buffers, ByteProducts, Isa, Kernel, Vector, WithoutAes};
use crate::bytes::After;

impl<V: Vector> Kernel<WithoutAes<V>> for &mut Absorb<'_>
where
    WithoutAes<V>: ByteProducts<Vector = V>,
{
    #[inline(always)]
    fn run(self, isa: WithoutAes<V>, input: &[u8], last: Buffers) {
        let order = isa.load(self.order);
        let (mut hash, mut blocks) = (isa.load(self.hash).permute(order), [order; POWERS]);
        let [mut segment, mut next, mut later] = self.segments(input, last.source());
        let mut left = segment.len() + next.len() + later.len();
        while left > 0 {
            let (count, mut filled) = (left.min(POWERS), 0);
            while filled < count {
                let (taken, rest) = segment.cut(segment.len().min(count - filled));
                for (block, bytes) in blocks[filled..].iter_mut().zip(taken) {
                    *block = isa.load(bytes).permute(order);
                }
                filled += taken.len();
                (segment, next, later) =
                    if rest.is_empty() { (next, later, rest) } else { (rest, next, later) };
            }
            blocks[0] = blocks[0] ^ hash;
            hash = sum_of_products(isa, &blocks, self.powers.0.after(POWERS - count));
            left -= count;
        }
        hash.permute(order).store(self.hash);
    }
}

impl<V: Vector> Kernel<WithoutAes<V>> for RaisePowers<'_>
where
    WithoutAes<V>: ByteProducts<Vector = V>,
{
    #[inline(always)]
    fn run(self, isa: WithoutAes<V>, _: &[u8], _: Buffers) {
        let (higher, first) = self.0.0.split_at_mut(POWERS - 1);
        let mut power = isa.load(&first[0]);
        for bytes in higher.iter_mut().rev().take(self.1.saturating_sub(1)) {
            power = sum_of_products(isa, &[power], first);
            power.store(bytes);
        }
    }
}

/// The reduced sum of each block times its power. Karatsuba's three terms each take a pass of their own over the
/// blocks, because a term needs five running sums, and fifteen would not fit the registers.
#[inline(always)]
fn sum_of_products<I: ByteProducts>(
    isa: I,
    blocks: &[I::Vector],
    powers: &[[u8; 16]],
) -> I::Vector {
    let mut terms = array![3, |_| isa.zero()];
    unroll!(TERM in 0..3 => {
        let mut sums = array![5, |_| isa.zero()];
        for (&block, power) in blocks.iter().zip(powers) {
            let [a, b] = [operand::<_, TERM>(block), operand::<_, TERM>(isa.load(power))];
            sums = [
                sums[0] ^ isa.multiply_bytes::<0, 0>(a, b),
                sums[1] ^ isa.multiply_bytes::<1, 0>(a, b) ^ isa.multiply_bytes::<0, 1>(a, b),
                sums[2] ^ isa.multiply_bytes::<2, 0>(a, b) ^ isa.multiply_bytes::<0, 2>(a, b),
                sums[3] ^ isa.multiply_bytes::<3, 0>(a, b) ^ isa.multiply_bytes::<0, 3>(a, b),
                sums[4] ^ isa.multiply_bytes::<0, 4>(a, b),
            ];
        }
        terms[TERM] = sums[0]
            ^ (place::<_, 15>(sums[1]) ^ place::<_, 14>(sums[2]))
            ^ (place::<_, 13>(sums[3]) ^ place::<_, 12>(sums[4]));
    });
    let [low, high, both] = terms;
    high ^ fold(both ^ low ^ high ^ fold(low))
}

/// The low word, the high word or their sum, in the low half.
#[inline(always)]
fn operand<V: Vector, const TERM: usize>(words: V) -> V {
    [words, words.swap_halves(), words ^ words.swap_halves()][TERM]
}

/// Puts the products whose indices are `16 - ROTATION` apart where they belong.
#[inline(always)]
fn place<V: Vector, const ROTATION: i32>(sum: V) -> V {
    let mask = &const { (u128::MAX << (128 - 16 * (16 - ROTATION))).to_le_bytes() };
    let wrapped = sum & sum.indices(mask);
    (sum ^ wrapped ^ wrapped.swap_halves()).rotate_bytes::<ROTATION>()
}

/// Divides by x⁶⁴, as the [parent module](super) derives. The shifts give the two words of `t₀ · M`.
#[inline(always)]
fn fold<V: Vector>(x: V) -> V {
    let low = x.shift_left_64(63) ^ x.shift_left_64(62) ^ x.shift_left_64(57);
    let high = x.shift_right_64(1) ^ x.shift_right_64(2) ^ x.shift_right_64(7);
    x.swap_halves() ^ low.interleave_64(high)[0]
}
