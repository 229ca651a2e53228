//! GHASH with carry-less multiplication.

use super::{MODULUS, POWERS, Powers};
use crate::arch::{AesInstructions, Isa, Kernel, Vector};
use crate::kernels::fused::Aes;
use crate::word::Word;

pub const REVERSE: [u8; 16] = const_array![0; 16, |i| 15 - i as u8];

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
    #[inline(always)]
    pub fn add(&mut self, blocks: I::Vector, powers: I::Vector) {
        self.add_product(blocks, powers);
        (self.low, self.middle, self.high) = (self.low.pin(), self.middle.pin(), self.high.pin());
    }

    #[inline(always)]
    fn add_product(&mut self, a: I::Vector, b: I::Vector) {
        let isa = self.isa;
        self.low = self.low ^ isa.multiply_low(a, b);
        self.high = self.high ^ isa.multiply_high(a, b);
        self.middle = self.middle ^ isa.multiply_low(a ^ a.swap_halves(), b ^ b.swap_halves());
    }

    /// Montgomery reduction, 64 bits at a time.
    #[inline(always)]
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

/// [`Powers::fill`] for all of the powers. The input is the encrypted zero block.
#[repr(C)]
pub struct RaisePowers<'a>(pub &'a mut Powers);

impl<I: Aes> Kernel<I> for RaisePowers<'_> {
    #[inline(always)]
    fn run(self, isa: I, input: &[u8], _: &mut [u8]) {
        let (narrow, powers) = (isa.narrow(), self.0.0.as_flattened_mut());
        let key = narrow.load(input).shuffle(&REVERSE);
        let carry = narrow.zero().interleave_64(key.shift_right_64(63))[0];
        let overflow = key.shuffle(&[15; 16]).spread_bit(7) & narrow.load(&MODULUS.to_le_bytes());
        let first = key.shift_left_64(1) ^ carry ^ overflow;
        let second = square(narrow, first);
        first.store(&mut powers[16 * (POWERS - 1)..]);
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

/// Absorbs the input, which is whole blocks.
#[repr(C)]
pub struct Ghash<'a> {
    pub powers: &'a Powers,
    pub hash: &'a mut [u8; 16],
}

impl<I: Aes> Kernel<I> for Ghash<'_> {
    #[inline(always)]
    fn run(self, isa: I, input: &[u8], _: &mut [u8]) {
        let (narrow, len) = (isa.narrow(), I::Vector::LEN);
        let mut hash = narrow.load(self.hash).shuffle(&REVERSE);
        for batch in input.chunks(16 * POWERS) {
            let powers = self.powers.0[POWERS - batch.len() / 16..].as_flattened();
            let (mut product, mut carried) = (Product::new(isa), isa.widen(hash));
            let (vectors, factors) = (batch.chunks_exact(len), powers.chunks_exact(len));
            let (odd_block, odd_power) = (vectors.remainder(), factors.remainder());
            for (blocks, powers) in vectors.zip(factors) {
                product.add_product(isa.load(blocks).shuffle(&REVERSE) ^ carried, isa.load(powers));
                carried = isa.zero();
            }
            if len > 16 && !odd_block.is_empty() {
                let block = isa.widen(narrow.load(odd_block).shuffle(&REVERSE));
                product.add_product(block ^ carried, isa.broadcast(odd_power));
            }
            hash = isa.fold_blocks(product.reduce());
        }
        hash.shuffle(&REVERSE).store(self.hash);
    }
}
