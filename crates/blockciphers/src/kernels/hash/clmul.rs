//! GHASH with carry-less multiplication.

use super::{Absorb, MODULUS, POWERS, RaisePowers};
use crate::arch::{AesInstructions, Block, Buffers, Isa, Kernel, Vector};
use crate::kernels::fused::Aes;

/// A sum of unreduced products, as the three terms of Karatsuba's method.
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

    /// Adds a product, here and now: left alone, the optimiser would put all of them off to the end.
    #[cfg(target_pointer_width = "64")]
    #[inline(always)]
    pub fn add(&mut self, blocks: I::Vector, powers: I::Vector) {
        use crate::word::Word;
        self.add_product(blocks, powers);
        (self.low, self.middle, self.high) = (self.low.pin(), self.middle.pin(), self.high.pin());
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_product(&mut self, a: I::Vector, b: I::Vector) {
        let isa = self.isa;
        self.low = self.low ^ isa.multiply_low(a, b);
        self.high = self.high ^ isa.multiply_high(a, b);
        self.middle = self.middle ^ isa.multiply_low(a ^ a.swap_halves(), b ^ b.swap_halves());
    }

    /// Montgomery reduction, 64 bits at a time.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn reduce(self) -> I::Vector {
        let Self { isa, low, middle, high } = self;
        let modulus = isa.broadcast(&const { (MODULUS >> 64).to_le_bytes() });
        let middle = middle ^ low ^ high ^ low.swap_halves() ^ isa.multiply_low(low, modulus);
        high ^ middle.swap_halves() ^ isa.multiply_low(middle, modulus)
    }
}

#[inline(always)]
pub fn multiply<I: AesInstructions>(isa: I, a: I::Vector, b: I::Vector) -> I::Vector {
    let mut product = Product::new(isa);
    product.add_product(a, b);
    product.reduce()
}

/// The cross terms cancel, so the middle one is known without multiplying.
#[inline(always)]
fn square<I: AesInstructions>(isa: I, a: I::Vector) -> I::Vector {
    let (low, high) = (isa.multiply_low(a, a), isa.multiply_high(a, a));
    Product { isa, low, middle: low ^ high, high }.reduce()
}

impl<I: Aes> Kernel<I> for RaisePowers<'_> {
    #[inline(always)]
    fn run(self, isa: I, _: &[u8], _: Buffers) {
        let (narrow, powers) = (isa.narrow(), self.0.0.as_flattened_mut());
        let first = narrow.load(&powers[16 * (POWERS - 1)..]);
        let second = square(narrow, first);
        isa.join(second, first).store(&mut powers[16 * (POWERS - 2)..]);
        // Each step doubles the table by multiplying all of it by its highest power.
        unroll!(STEP in 0..2 => {
            let known = 32 << STEP;
            let (lower, higher) = (16 * POWERS - known, 16 * POWERS - 2 * known);
            let highest = isa.broadcast(&powers[lower..]);
            for offset in (0..known / I::Vector::LEN).map(|i| i * I::Vector::LEN) {
                let product = multiply(isa, isa.load(&powers[lower + offset..]), highest);
                product.store(&mut powers[higher + offset..]);
            }
        });
    }
}

/// Whole batches come first. What is left shares one reduction with the message's ends, if they fit.
impl<I: Aes> Kernel<I> for Absorb<'_> {
    #[inline(always)]
    fn run(self, isa: I, input: &[u8], last: Buffers) {
        let (narrow, order, powers) = (isa.narrow(), isa.broadcast(self.order), &self.powers.0);
        let narrow_order = isa.first_block(order);
        let mut hash = narrow.load(self.hash).permute(narrow_order);
        let [mut first, mut body, mut last] = self.segments(input, last.source());
        while first.len() + body.len() + last.len() > 0 {
            while let ([], Some((batch, rest))) = (first, body.split_first_chunk::<POWERS>()) {
                let mut sum = Sum::new(isa, order, hash);
                sum.add(batch, powers);
                (hash, body) = (sum.reduce(), rest);
            }
            let count = (first.len() + body.len() + last.len()).min(POWERS);
            if count == 0 {
                break;
            }
            let (mut sum, mut powers) = (Sum::new(isa, order, hash), &powers[POWERS - count..]);
            sum.add_singly(&mut first, &mut powers);
            let (taken, rest) = body.split_at(body.len().min(powers.len()));
            sum.add(taken, &powers[..taken.len()]);
            (body, powers) = (rest, &powers[taken.len()..]);
            sum.add_singly(&mut last, &mut powers);
            hash = sum.reduce();
        }
        hash.permute(narrow_order).store(self.hash);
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

    #[inline(always)]
    fn add_vector(&mut self, blocks: I::Vector, powers: I::Vector) {
        self.product.add_product(blocks.permute(self.order) ^ self.carried, powers);
        self.carried = self.product.isa.zero();
    }

    #[inline(always)]
    fn add(&mut self, blocks: &[[u8; 16]], powers: &[[u8; 16]]) {
        let isa = self.product.isa;
        let ((pairs, mut odd_block), (factors, mut odd_power)) =
            (blocks.as_chunks::<2>(), powers.as_chunks::<2>());
        for (blocks, powers) in pairs.iter().zip(factors) {
            unroll!(INDEX in 0..32 / I::Vector::LEN => {
                self.add_vector(isa.load(blocks[INDEX..].as_flattened()), isa.load(powers[INDEX..].as_flattened()));
            });
        }
        self.add_singly(&mut odd_block, &mut odd_power);
    }

    /// Takes blocks for as long as there are powers. One that was just stored is best loaded alone.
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
        self.product.isa.fold_blocks(self.product.reduce())
    }
}
