//! GHASH with carry-less multiplication. The [parent module](super) derives the product and its reduction.

use super::{Absorb, MODULUS, POWERS, Powers, RaisePowers};
use crate::arch::{AesInstructions, Block, Buffers, Isa, Kernel, MAX_VECTOR_LEN, Scratch, Vector};
use crate::kernels::fused::Aes;
#[cfg(target_pointer_width = "64")]
use crate::word::Word;

/// The sums of `low`, `middle` and `high` over several products, not yet reduced. Where multiplying is dear,
/// `middle` holds Karatsuba's `(a₀ + a₁)·(b₀ + b₁)`, and [`reduce`](Self::reduce) adds the other two to it.
pub struct Product<I: AesInstructions> {
    isa: I,
    low: I::Vector,
    middle: I::Vector,
    high: I::Vector,
}

impl<I: AesInstructions> Product<I> {
    #[inline(always)]
    pub fn new(isa: I) -> Self {
        Self { isa, low: isa.zero(), middle: isa.zero(), high: isa.zero() }
    }

    /// Adds a product at this point in the instruction stream. Left alone, the optimiser would move every
    /// multiplication behind the AES rounds that it should overlap.
    ///
    /// `swapped` is `blocks` with each block's words exchanged. The powers come from [`Vector::load_split`]: where
    /// that puts each of their words in a low half, all four products are of low halves.
    #[cfg(target_pointer_width = "64")]
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn add_split(
        &mut self,
        [blocks, swapped]: [I::Vector; 2],
        [first, second]: [I::Vector; 2],
    ) {
        if const { !I::Vector::SPLITS_LOADS } {
            self.add(blocks, first);
            (self.low, self.middle, self.high) =
                (self.low.pin(), self.middle.pin(), self.high.pin());
            return;
        }
        let (isa, blocks) = (self.isa, blocks.ordered());
        let low = isa.multiply_low(blocks, first).ordered();
        let across = isa.multiply_low(blocks, second).ordered();
        self.low = (self.low ^ low).ordered();
        let back = isa.multiply_low(swapped, first).ordered();
        self.middle = (self.middle ^ across).ordered();
        let high = isa.multiply_low(swapped, second).ordered();
        self.middle = (self.middle ^ back).ordered();
        self.high = (self.high ^ high).ordered();
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add(&mut self, a: I::Vector, b: I::Vector) {
        let (isa, swapped) = (self.isa, a.swap_halves());
        let (low, high) = (isa.multiply_low(a, b), isa.multiply_high(a, b));
        let middle = if I::MULTIPLIES_CHEAPLY {
            isa.multiply_low(swapped, b) ^ isa.multiply_high(swapped, b)
        } else {
            isa.multiply_low(a ^ swapped, b ^ b.swap_halves())
        };
        (self.low, self.middle, self.high) =
            (self.low ^ low, self.middle ^ middle, self.high ^ high);
    }

    /// `fold(fold(low) + middle) + high`, where `fold(t)` is `t` with its words swapped, plus `t₀ · M`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn reduce(self) -> I::Vector {
        let Self { isa, low, middle, high } = self;
        let modulus = isa.broadcast(&const { (MODULUS >> 64).to_le_bytes() });
        let middle = if I::MULTIPLIES_CHEAPLY { middle } else { middle ^ low ^ high };
        let middle = middle ^ low.swap_halves() ^ isa.multiply_low(low, modulus);
        high ^ middle.swap_halves() ^ isa.multiply_low(middle, modulus)
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
pub fn multiply<I: AesInstructions>(isa: I, a: I::Vector, b: I::Vector) -> I::Vector {
    let mut product = Product::new(isa);
    product.add(a, b);
    product.reduce()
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
        false
    }

    #[inline(always)]
    fn run(self, isa: I, _: &[u8], _: Buffers) {
        let (narrow, powers) = (isa.narrow(), self.0.0.as_flattened_mut());
        let first = narrow.load(&powers[16 * (POWERS - 1)..]);
        let second = square(narrow, first);
        let lowest = join!(isa, |i| if i == 0 { second } else { first });
        lowest.store_partial(&mut powers[16 * (POWERS - 2)..]);
        // Each step doubles the table by multiplying all of it by its highest power.
        unroll!(STEP in 0..2 => {
            let known = 32 << STEP;
            let (lower, higher) = (16 * POWERS - known, 16 * POWERS - 2 * known);
            let highest = isa.broadcast(&powers[lower..]);
            for offset in (0..known).step_by(I::Vector::LEN) {
                let product = multiply(isa, isa.load_partial(&powers[lower + offset..]), highest);
                product.store_partial(&mut powers[higher + offset..lower]);
            }
        });
    }
}

/// The powers for a batch of eight vectors, highest first. Those above the key's come by doubling its table.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn powers_in_vectors<I: AesInstructions>(isa: I, stored: &Powers) -> [I::Vector; 8] {
    let (stored, mut powers) = (stored.0.as_flattened(), [isa.zero(); 8]);
    let missing = 8 - POWERS / I::Vector::BLOCKS;
    unroll!(STEP in 0..8 => {
        let (index, known) = (7 - STEP, 1 << (STEP | 1).ilog2());
        powers[index] = match index.checked_sub(missing) {
            Some(index) => isa.load(&stored[index * I::Vector::LEN..]),
            None => multiply(isa, powers[index + known], isa.repeat(powers[8 - known].block(0))),
        };
    });
    powers
}

/// Absorbs eight vectors with one reduction.
#[cfg(target_pointer_width = "64")]
#[cfg_attr(not(unoptimised), inline(always))]
pub fn absorb_batch<I: Aes>(
    isa: I,
    order: I::Vector,
    hash: Block<I>,
    batch: &[u8],
    powers: &[I::Vector; 8],
) -> Block<I> {
    // Only the first vector depends on the hash so far. It goes last, so that the other seven can start before
    // the previous batch is reduced.
    let mut product = Product::new(isa);
    unroll!(STEP in 0..8 => {
        let blocks = isa.load(&batch[(7 - STEP) * I::Vector::LEN..]).permute(order);
        product.add(if STEP == 7 { blocks ^ isa.widen(hash) } else { blocks }, powers[7 - STEP]);
    });
    product.reduce().fold_blocks()
}

impl<I: Aes> Kernel<I> for &mut Absorb<'_> {
    #[inline(always)]
    fn fills_widest(input_len: usize, _: usize) -> bool {
        input_len >= 320
    }

    #[inline(always)]
    fn run(self, isa: I, input: &[u8], last: Buffers) {
        // Each reduction waits for the one before, so fewer are faster. The key's powers fill only two or four wide
        // vectors, and deriving higher ones lets eight vectors share a reduction.
        if const { I::Vector::BLOCKS > 2 } || const { I::Vector::BLOCKS > 1 } && input.len() >= 512
        {
            let mut table = Scratch::<u8, { 8 * MAX_VECTOR_LEN }>::new();
            let table = table.filled(8 * I::Vector::LEN, 0);
            for (index, powers) in powers_in_vectors(isa, self.powers).into_iter().enumerate() {
                powers.store(&mut table[index * I::Vector::LEN..]);
            }
            self.with_powers(isa, table.as_chunks().0, input, last.source());
        } else {
            let powers = &self.powers.0;
            self.with_powers(isa, powers, input, last.source());
        }
    }
}

impl Absorb<'_> {
    /// Whole batches come first. What is left shares one reduction with the message's ends, if they fit.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn with_powers<I: Aes>(&mut self, isa: I, powers: &[[u8; 16]], input: &[u8], last: &[u8]) {
        let (order, batch_len) = (isa.broadcast(self.order), powers.len());
        let mut hash = isa.narrow().load(self.hash).permute(order.block(0));
        let [mut first, mut body, mut last] = self.segments(input, last);
        // One block alone is common, and needs none of the bookkeeping.
        if let ([], [block], [], false) = (first, body, last, I::HAS_FEW_REGISTERS) {
            let (narrow, power) = (isa.narrow(), &powers[batch_len - 1]);
            hash = multiply(
                narrow,
                narrow.load(block).permute(order.block(0)) ^ hash,
                narrow.load(power),
            );
            return hash.permute(order.block(0)).store(self.hash);
        }
        while first.len() + body.len() + last.len() > 0 {
            while let ([], Some((batch, rest))) = (first, body.split_at_checked(batch_len)) {
                let mut sum = Sum::new(isa, order, hash);
                sum.add(batch, powers);
                (hash, body) = (sum.reduce(), rest);
            }
            let count = (first.len() + body.len() + last.len()).min(batch_len);
            if count == 0 {
                break;
            }
            let (mut sum, mut powers) = (Sum::new(isa, order, hash), &powers[batch_len - count..]);
            sum.add_singly(&mut first, &mut powers);
            let (taken, rest) = body.split_at(body.len().min(powers.len()));
            sum.add(taken, &powers[..taken.len()]);
            (body, powers) = (rest, &powers[taken.len()..]);
            sum.add_singly(&mut last, &mut powers);
            hash = sum.reduce();
        }
        hash.permute(order.block(0)).store(self.hash);
    }
}

/// Blocks times their powers, with the hash so far carried into the first.
struct Sum<I: Aes> {
    product: Product<I>,
    order: I::Vector,
    carried: I::Vector,
}

impl<I: Aes> Sum<I> {
    #[inline(always)]
    fn new(isa: I, order: I::Vector, hash: Block<I>) -> Self {
        Self { product: Product::new(isa), order, carried: isa.widen(hash) }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_vector(&mut self, blocks: I::Vector, powers: I::Vector) {
        self.product.add(blocks.permute(self.order) ^ self.carried, powers);
        self.carried = self.product.isa.zero();
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add(&mut self, blocks: &[[u8; 16]], powers: &[[u8; 16]]) {
        // One-block vectors go in pairs, which halves the loop's own instructions.
        let (isa, step) = (self.product.isa, I::Vector::BLOCKS.max(2));
        let (groups, factors) = (blocks.chunks_exact(step), powers.chunks_exact(step));
        let (mut blocks, mut powers) = (groups.remainder(), factors.remainder());
        for (blocks, powers) in groups.zip(factors) {
            unroll!(INDEX in 0..2_usize.div_ceil(I::Vector::BLOCKS) => {
                self.add_vector(isa.load(blocks[INDEX..].as_flattened()), isa.load(powers[INDEX..].as_flattened()));
            });
        }
        if const { I::Vector::HAS_MASKS } && blocks.len() > 1 {
            let [blocks, powers] = [blocks.as_flattened(), powers.as_flattened()];
            return self.add_vector(isa.load_partial(blocks), isa.load_partial(powers));
        }
        self.add_singly(&mut blocks, &mut powers);
    }

    /// Takes one block at a time, for as long as there are powers. The blocks at a message's ends were only just
    /// stored, and a wider load over them would stall.
    #[inline(always)]
    fn add_singly(&mut self, blocks: &mut &[[u8; 16]], powers: &mut &[[u8; 16]]) {
        let isa = self.product.isa;
        while let ([block, later @ ..], [power, lower @ ..]) = (*blocks, *powers) {
            self.add_vector(isa.widen(isa.narrow().load(block)), isa.broadcast(power));
            (*blocks, *powers) = (later, lower);
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn reduce(self) -> Block<I> {
        self.product.reduce().fold_blocks()
    }
}
