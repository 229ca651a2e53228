//! GHASH with carry-less multiplication. The [parent module](super) derives the product and its reduction.

use super::{Absorb, MODULUS, POWERS, RaisePowers};
use crate::arch::{
    AesInstructions, Block, Buffers, Isa, Kernel, TUNED_FOR_IN_ORDER, Vector, reloaded,
};
use crate::bytes::After;
use crate::kernels::fused::Aes;
use crate::word::Word;

/// The sums of `low`, `middle` and `high` over several products, not yet reduced. Where multiplying is dear,
/// `middle` holds Karatsuba's `(a₀ + a₁)·(b₀ + b₁)`, and [`reduce`](Self::reduce) adds the other two to it.
struct Product<I: AesInstructions> {
    isa: I,
    low: I::Vector,
    middle: I::Vector,
    high: I::Vector,
}

impl<I: AesInstructions> Product<I> {
    #[inline(always)]
    fn new(isa: I) -> Self {
        Self { isa, low: isa.zero(), middle: isa.zero(), high: isa.zero() }
    }

    /// As [`add`](Self::add), for a factor in memory. Where [`Vector::load_split`] puts each of its words in a low
    /// half, all four products are of low halves.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_stored(&mut self, a: I::Vector, b: &[u8]) {
        let (isa, [b0, b1]) = (self.isa, a.load_split(b));
        if const { !I::Vector::SPLITS_LOADS } {
            return self.add(a, b0);
        }
        let swapped = a.swap_halves();
        self.low = self.low ^ isa.multiply_low(a, b0);
        self.middle = self.middle ^ isa.multiply_low(a, b1) ^ isa.multiply_low(swapped, b0);
        self.high = self.high ^ isa.multiply_low(swapped, b1);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add(&mut self, a: I::Vector, b: I::Vector) {
        let (isa, swapped) = (self.isa, a.swap_halves());
        let (low, high) = (isa.multiply_low(a, b), isa.multiply_high(a, b));
        let middle = if I::MULTIPLIES_CHEAPLY {
            isa.multiply_across(a, b)
        } else {
            isa.multiply_low(a ^ swapped, b ^ b.swap_halves())
        };
        (self.low, self.middle, self.high) =
            (self.low ^ low, self.middle ^ middle, self.high ^ high);
    }

    /// `fold(fold(low) + middle) + high`, where `fold(t)` is `t` with its words swapped, plus `t₀ · M`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn reduce(&self) -> I::Vector {
        let Self { isa, low, middle, high } = *self;
        let modulus = isa.broadcast(&const { (MODULUS >> 64).to_le_bytes() });
        let middle = if I::MULTIPLIES_CHEAPLY { middle } else { middle ^ low ^ high };
        let middle = middle ^ low.swap_halves() ^ isa.multiply_low(low, modulus);
        high ^ middle.swap_halves() ^ isa.multiply_low(middle, modulus)
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn multiply<I: AesInstructions>(isa: I, a: I::Vector, b: I::Vector) -> I::Vector {
    let mut product = Product::new(isa);
    product.add(a, b);
    product.reduce()
}

/// In each block, `a₀ + a₁` of the first vector and then that of the second.
#[inline(always)]
fn word_sums<V: Vector>([first, second]: [V; 2]) -> V {
    let [low, high] = first.interleave_64(second);
    low ^ high
}

/// In a square, `a₀·a₁ + a₁·a₀` is zero, so `middle` needs no multiplication.
#[inline(always)]
fn square<I: AesInstructions>(isa: I, a: I::Vector) -> I::Vector {
    let (low, high) = (isa.multiply_low(a, a), isa.multiply_high(a, a));
    Product { isa, low, middle: if I::MULTIPLIES_CHEAPLY { isa.zero() } else { low ^ high }, high }
        .reduce()
}

impl<I: Aes> Kernel<I> for RaisePowers<'_> {
    #[inline(always)]
    fn fills_widest(_: usize, _: usize) -> bool {
        true
    }

    #[inline(always)]
    fn run(self, isa: I, _: &[u8], _: Buffers) {
        let (narrow, len, end) = (isa.narrow(), I::Vector::LEN, 16 * POWERS);
        let powers = self.0.0.as_flattened_mut();
        let first = narrow.load(powers.after(end - 16));
        let second = square(narrow, first);
        let lowest = [first, second, multiply(narrow, first, second), square(narrow, second)];
        let lowest = join!(isa, |i| lowest[I::Vector::BLOCKS - 1 - i]);
        lowest.store(powers.after_mut(end - len));
        // Each step doubles the table by multiplying all of it by its highest power.
        let mut table = array![8, |_| lowest];
        unroll!(STEP in 0..3 => {
            let known = 1 << STEP;
            if known * I::Vector::BLOCKS >= self.1 {
                return;
            }
            let highest = isa.repeat(table[known - 1].block(0));
            each!(1 << (STEP % 3), |i| {
                table[known + i] = multiply(isa, table[i], highest);
                table[known + i].store(powers.after_mut(end - (known + i + 1) * len));
            });
        });
    }
}

impl<I: Aes> Kernel<I> for &mut Absorb<'_> {
    /// GCM over AES has a kernel of its own, except in 32-bit code.
    const WIDEST: usize = if cfg!(any(
        feature = "gcm-siv",
        feature = "hctr2",
        feature = "research",
        feature = "seed",
        not(target_pointer_width = "64")
    )) {
        64
    } else {
        16
    };

    #[inline(always)]
    fn fills_widest(input_len: usize, _: usize) -> bool {
        input_len >= 128
    }

    /// Whole batches come first. What is left shares one reduction with the message's ends, if they fit.
    #[inline(always)]
    fn run(self, isa: I, input: &[u8], last: Buffers) {
        let (order, batch_len) = (isa.broadcast(self.order), Sum::<I>::MOST_BLOCKS);
        let (narrow, powers) = (isa.narrow(), &self.powers.0);
        let mut hash = narrow.load(self.hash).permute(order.block(0));
        let [mut first, mut body, mut last] = self.segments(input, last.source());
        // One block alone is common, and needs none of the bookkeeping.
        if let ([], [block], [], false) = (first, body, last, I::HAS_FEW_REGISTERS) {
            let block = narrow.load(block).permute(order.block(0)) ^ hash;
            hash = multiply(narrow, block, narrow.load(&powers[POWERS - 1]));
            return hash.permute(order.block(0)).store(self.hash);
        }
        // So are a few, which fill no batch.
        if let count @ 1..4 = first.len() + body.len() + last.len()
            && !I::HAS_FEW_REGISTERS
        {
            let mut sum = Sum::new(isa, order, hash, powers, count);
            each!(3, |i| sum.add_singly(&mut [first, body, last][i]));
            return sum.reduce().permute(order.block(0)).store(self.hash);
        }
        while first.len() + body.len() + last.len() > 0 {
            while first.is_empty() && body.len() >= batch_len {
                let mut sum = Sum::new(isa, order, hash, powers, batch_len);
                sum.add_batch(body.as_flattened());
                (hash, body) = (sum.reduce(), body.after(batch_len));
            }
            let count = (first.len() + body.len() + last.len()).min(batch_len);
            if count == 0 {
                break;
            }
            let mut sum = Sum::new(isa, order, hash, powers, count);
            sum.add_singly(&mut first);
            sum.add_vectors(&mut body);
            sum.add_singly(&mut body);
            sum.add_singly(&mut last);
            hash = sum.reduce();
        }
        hash.permute(order.block(0)).store(self.hash);
    }
}

/// Blocks that share a reduction. Each is multiplied by the power for its distance from their end.
#[cfg_attr(
    not(target_pointer_width = "64"),
    allow(dead_code, reason = "GCM has no kernel of its own there")
)]
pub struct Sum<'a, I: Aes> {
    product: Product<I>,
    /// How a block's bytes are put in POLYVAL's order.
    order: I::Vector,
    /// The hash so far, which goes into the first block.
    carried: I::Vector,
    table: &'a [[u8; 16]; POWERS],
    /// One for each block that is still to come.
    powers: &'a [u8],
}

#[cfg_attr(not(target_pointer_width = "64"), allow(dead_code))]
impl<'a, I: Aes> Sum<'a, I> {
    pub const MOST_BLOCKS: usize = 8 * I::Vector::BLOCKS;
    /// Whether whole batches go through [`add_pair`](Self::add_pair), which needs AVX-512's registers.
    pub const TAKES_PAIRS: bool = I::HAS_TERNARY_LOGIC && I::MULTIPLIES_CHEAPLY;

    /// Starts a sum of `count` blocks, which must all be added.
    #[inline(always)]
    pub fn new(
        isa: I,
        order: I::Vector,
        hash: Block<I>,
        table: &'a [[u8; 16]; POWERS],
        count: usize,
    ) -> Self {
        let powers = reloaded(table.as_flattened()).after(16 * (POWERS - count));
        Self { product: Product::new(isa), order, carried: isa.widen(hash), table, powers }
    }

    /// Reduces this sum, and goes on from it with another.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn restart(&mut self, count: usize) {
        *self = Self::new(self.product.isa, self.order, self.reduce(), self.table, count);
    }

    /// Keeps the products so far at this point. Left alone, the optimiser would move every multiplication behind the
    /// AES rounds that it should overlap.
    #[inline(always)]
    pub fn pin(&mut self) {
        let Product { low, middle, high, .. } = &mut self.product;
        (*low, *middle, *high) = (low.pin(), middle.pin(), high.pin());
    }

    #[inline(always)]
    pub fn is_complete(&self) -> bool {
        self.powers.is_empty()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn prepare(&mut self, blocks: I::Vector) -> I::Vector {
        blocks.permute(self.order) ^ core::mem::replace(&mut self.carried, self.product.isa.zero())
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn add(&mut self, blocks: I::Vector) {
        let blocks = self.prepare(blocks);
        self.product.add_stored(blocks, self.powers);
        self.powers = self.powers.after(I::Vector::LEN);
    }

    /// Adds a whole batch of eight vectors.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn add_batch(&mut self, bytes: &[u8]) {
        let (isa, len) = (self.product.isa, I::Vector::LEN);
        if const { TUNED_FOR_IN_ORDER && I::Vector::SPLITS_LOADS } {
            self.add_in_order(array![8, |i| isa.load(bytes.after(i * len))], 8);
        } else if const { Self::TAKES_PAIRS } {
            let mut paired_powers = self.paired_powers();
            each!(4, |i| self.add_pair(bytes.after(2 * i * len), &mut paired_powers));
        } else {
            each!(8, |i| self.add(isa.load(bytes.after(i * len))));
        }
    }

    /// The [`word_sums`] of a whole batch's powers, which a loop can keep in registers.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn paired_powers(&self) -> [I::Vector; 4] {
        let (isa, len) = (self.product.isa, I::Vector::LEN);
        let powers = reloaded(self.table.as_flattened()).after(16 * POWERS - 8 * len);
        array![4, |i| word_sums(array![2, |j| isa.load(powers.after((2 * i + j) * len))])]
    }

    /// Adds the next two vectors of a whole batch, by Karatsuba's method. Two share the work of adding their words,
    /// so it takes no more instructions than the plain product, and a quarter fewer multiplications.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn add_pair(&mut self, bytes: &[u8], paired_powers: &mut [I::Vector; 4]) {
        let (isa, len) = (self.product.isa, I::Vector::LEN);
        let a = array![2, |i| self.prepare(isa.load(bytes.after(i * len)))];
        let b = array![2, |i| isa.load(self.powers.after(i * len))];
        let (a_sums, b_sums) = (word_sums(a), paired_powers[0]);
        // They go round once in a batch. An index would put them on the stack wherever it is not a constant.
        *paired_powers = array![4, |i| paired_powers[(i + 1) % 4]];
        self.powers = self.powers.after(2 * len);
        let Product { low, middle, high, .. } = &mut self.product;
        *low = *low ^ isa.multiply_low(a[0], b[0]) ^ isa.multiply_low(a[1], b[1]);
        *high = *high ^ isa.multiply_high(a[0], b[0]) ^ isa.multiply_high(a[1], b[1]);
        *middle = *middle ^ isa.multiply_low(a_sums, b_sums) ^ isa.multiply_high(a_sums, b_sums);
        // Where multiplying is cheap, `reduce` expects the plain product's `middle`.
        if self.powers.is_empty() {
            *middle = *middle ^ *low ^ *high;
        }
    }

    /// Adds the first `count` vectors, on a core that runs instructions in order. Such a core waits if a value is used
    /// just after it is made, so each block's factors are fetched while the products of the one before are on their way.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn add_in_order<const N: usize>(&mut self, blocks: [I::Vector; N], count: usize) {
        if count == 0 {
            return;
        }
        let (isa, (powers, rest)) = (self.product.isa, self.powers.cut(16 * count));
        let mut power = isa.zero().load_split(powers);
        let mut blocks = array![N, |i| if i < count {
            blocks[i].permute(self.order).ordered()
        } else {
            blocks[i]
        }];
        blocks[0] = blocks[0] ^ core::mem::replace(&mut self.carried, isa.zero());
        let (mut swapped, Product { low, middle, high, .. }) =
            (blocks[0].swap_halves(), &mut self.product);
        each!(N, |i| if i < count {
            let products = array![4, |part| {
                let half = if part < 2 { blocks[i] } else { swapped };
                isa.multiply_low(half, power[1 - part % 2]).ordered()
            }];
            // Loads of 64 bits cost nothing beside other work, unless the compiler merges two.
            if i + 1 < count {
                swapped = blocks[(i + 1) % N].swap_halves().ordered();
                power[1] = isa.zero().load_split(powers.after(16 * (i + 1)))[1].ordered();
            }
            *middle = (*middle ^ products[0]).ordered();
            if i + 1 < count {
                power[0] = isa.zero().load_split(powers.after(16 * (i + 1)))[0].ordered();
            }
            *low = (*low ^ products[1]).ordered();
            *high = (*high ^ products[2]).ordered();
            *middle = (*middle ^ products[3]).ordered();
        });
        self.powers = rest;
    }

    /// Adds the first `count` blocks of a vector, at least one. The others must be zero.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn add_some(&mut self, blocks: I::Vector, count: usize) {
        if const { I::Vector::BLOCKS == 1 } {
            return self.add(blocks);
        }
        let (blocks, powers) = (self.prepare(blocks), self.powers.cut(16 * count));
        self.product.add(blocks, self.product.isa.load_partial(powers.0));
        self.powers = powers.1;
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn add_block(&mut self, block: &[u8; 16]) {
        let isa = self.product.isa;
        let block = self.prepare(isa.widen(isa.narrow().load(block)));
        self.product.add(block, isa.broadcast(self.powers));
        self.powers = self.powers.after(16);
    }

    /// Takes whole vectors, for as long as there are powers. Those of one block go in pairs, which halves the
    /// loop's own instructions.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_vectors(&mut self, blocks: &mut &[[u8; 16]]) {
        let (isa, step) = (self.product.isa, const { if I::Vector::BLOCKS > 2 { 4 } else { 2 } });
        while blocks.len() >= step && self.powers.len() >= 16 * step {
            self.add(isa.load(blocks.as_flattened()));
            if const { I::Vector::BLOCKS == 1 } {
                self.add(isa.load(&blocks[1]));
            }
            *blocks = blocks.after(step);
        }
    }

    /// Takes one block at a time, for as long as there are powers. The blocks at a message's ends were only just
    /// stored, and a wider load over them would stall.
    #[inline(always)]
    fn add_singly(&mut self, blocks: &mut &[[u8; 16]]) {
        while self.powers.len() >= 16
            && let [block, later @ ..] = *blocks
        {
            self.add_block(block);
            *blocks = later;
        }
    }

    /// The hash after the blocks, even if there were none.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn reduce(&self) -> Block<I> {
        (self.product.reduce() ^ self.carried).fold_blocks()
    }
}
