//! The bulk of GCM: one multiplication of GHASH between each two rounds of CTR.

use super::parallel::Counters;
use super::{Aes, Keys};
use crate::arch::{Isa, Kernel, Vector, prefetch};
use crate::kernels::ENCRYPT;
use crate::kernels::hash::Powers;
use crate::kernels::hash::clmul::{Product, REVERSE, multiply};

/// The kernel takes multiples of this many bytes.
pub const GCM_BATCH_LEN: usize = 256;

/// Opening hashes and decrypts all the data. Sealing can hash only what is already encrypted, so it
/// hashes all but the last batch, and encrypts all but the first.
#[repr(C)]
pub struct Gcm<'a, const OPEN: bool> {
    pub powers: &'a Powers,
    pub counter: &'a mut [u8; 16],
    pub hash: &'a mut [u8; 16],
}

impl<I: Aes, const OPEN: bool> Kernel<I> for Gcm<'_, OPEN> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: &mut [u8]) {
        let (keys, len) = (Keys::<I, ENCRYPT>::new(isa, keys), I::Vector::LEN);
        let lag = if OPEN { 0 } else { GCM_BATCH_LEN };
        let mut counters = Counters::new(isa, self.counter);
        let mut hash = isa.narrow().load(self.hash).shuffle(&REVERSE);
        // A key has powers for eight blocks. Eight wide vectors need as many again.
        let (stored, missing) = (self.powers.0.as_flattened(), if len > 16 { 4 } else { 0 });
        let eighth = isa.broadcast(stored);
        let higher =
            const_array![eighth; 4, |i| multiply(isa, isa.load(&stored[i * len..]), eighth)];
        let mut rest = data;
        while rest.len() >= lag + 8 * len {
            prefetch(rest, 8 * len);
            let mut states = const_array![isa.zero(); 8, |_i| keys.begin(counters.take())];
            keys.extra_rounds(&mut states);
            let mut product = Product::new(isa);
            unroll!(STEP in 0..8 => {
                keys.round(&mut states, &keys.common[STEP]);
                let blocks = isa.load(&rest[STEP * len..]).shuffle(&REVERSE);
                let blocks = if STEP == 0 { blocks ^ isa.widen(hash) } else { blocks };
                product.add(blocks, match STEP.checked_sub(missing) {
                    Some(index) => isa.load(&stored[index * len..]),
                    None => higher[STEP],
                });
            });
            keys.round(&mut states, &keys.common[8]);
            hash = isa.fold_blocks(product.reduce());
            for (state, bytes) in states.iter().zip(rest[lag..].chunks_exact_mut(len)) {
                keys.finish(*state, isa.load(bytes)).store(bytes);
            }
            rest = &mut rest[8 * len..];
        }
        counters.save(self.counter);
        hash.shuffle(&REVERSE).store(self.hash);
    }
}
