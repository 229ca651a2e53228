//! The bulk of GCM: one multiplication of GHASH between each two rounds of CTR, so that the AES unit
//! and the multiplier work at once.
//!
//! Opening hashes the batch that it decrypts. Sealing can hash only what is already encrypted, so its
//! hash runs a batch behind, and the caller encrypts the first:
//!
//! ```text
//! batch      0        1        2        3
//! encrypt    caller   kernel   kernel   kernel
//! hash       kernel   kernel   kernel   kernel, after its loop
//! ```

use super::{Aes, Keys};
use crate::arch::{Buffers, Isa, Kernel, Vector, prefetch, reloaded};
use crate::kernels::ENCRYPT;
use crate::kernels::hash::clmul::{Product, absorb_batch, powers_in_vectors};
use crate::kernels::hash::{POWERS, Powers, REVERSE};
use crate::kernels::vector::Counters;

/// The kernel takes multiples of this many bytes, and in sealing its hash runs so far behind.
#[inline(always)]
pub const fn gcm_batch_len(vector_len: usize) -> usize {
    if vector_len < 32 { 256 } else { 8 * vector_len }
}

/// For less than this, the extra calls cost more than running both units at once saves.
pub const GCM_WORTHWHILE_LEN: usize = if cfg!(target_arch = "aarch64") { 1024 } else { 512 };

#[repr(C)]
pub struct Gcm<'a, const OPEN: bool> {
    pub powers: &'a Powers,
    pub counter: &'a mut [u8; 16],
    pub hash: &'a mut [u8; 16],
}

impl<I: Aes, const OPEN: bool> Kernel<I> for Gcm<'_, OPEN> {
    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: Buffers) {
        // Wide vectors also hold the hash key's higher powers in registers, which leaves none for round keys.
        let busy = if I::Vector::BLOCKS > 1 { 32 } else { 21 };
        let (keys, len) = (Keys::new(isa, reloaded(keys), busy), I::Vector::LEN);
        let lag = if OPEN { 0 } else { gcm_batch_len(len) };
        let mut counters = Counters::<I>::new(isa, self.counter);
        let mut hash = isa.narrow().load(self.hash).shuffle(&REVERSE);
        let (powers, stored) = (powers_in_vectors(isa, self.powers), self.powers.0.as_flattened());
        let (mut rest, order) = (data, isa.broadcast(&REVERSE).ordered());
        while rest.len() >= lag + 8 * len {
            prefetch(rest.source(), 8 * len);
            let mut states = array![8, |_| keys.begin(counters.take())];
            keys.extra_rounds::<ENCRYPT, 8>(&mut states);
            let mut product = Product::new(isa);
            unroll!(STEP in 0..8 => {
                // An in-order core stalls if a value is used just after its load, so some rounds go between the two.
                let ciphertext = if OPEN { rest.source() } else { rest.destination() };
                let blocks = isa.load(&ciphertext[STEP * len..]);
                let [early, middle] = if I::Vector::SPLITS_LOADS { [4, 6] } else { [8, 8] };
                keys.common_round::<ENCRYPT>(&mut states[..early], STEP);
                let blocks = blocks.ordered().permute(order).ordered();
                let first = power::<I>(&powers, stored, STEP, 0);
                keys.common_round::<ENCRYPT>(&mut states[early..middle], STEP);
                let blocks = if STEP == 0 { blocks ^ isa.widen(hash) } else { blocks }.ordered();
                let swapped = blocks.swap_halves().ordered();
                let second = power::<I>(&powers, stored, STEP, 1);
                keys.common_round::<ENCRYPT>(&mut states[middle..], STEP);
                product.add_split([blocks, swapped], [first, second]);
            });
            keys.common_round::<ENCRYPT>(&mut states, 8);
            hash = product.reduce().fold_blocks();
            let results = array![8, |i| keys
                .finish::<ENCRYPT>(states[i], isa.load(&rest.source()[lag + i * len..]))];
            unroll!(INDEX in 0..8 => { results[INDEX].store(&mut rest.destination()[lag + INDEX * len..]); });
            rest.take(8 * len);
        }
        // One-block vectors load the powers afresh, or the compiler would hold them in registers through the loop.
        let powers =
            if I::Vector::BLOCKS > 1 { powers } else { powers_in_vectors(isa, self.powers) };
        while !OPEN && let Some(mut batch) = rest.take(8 * len) {
            hash = absorb_batch(isa, order, hash, batch.destination(), &powers);
        }
        counters.save(self.counter);
        hash.shuffle(&REVERSE).store(self.hash);
    }
}

/// The hash key's power for a step, as part `half` of [`Vector::load_split`]. Where registers are scarce, a power that
/// the key stores is loaded from there each time, which is cheaper than spilling and reloading it.
#[inline(always)]
fn power<I: Isa>(derived: &[I::Vector; 8], stored: &[u8], step: usize, half: usize) -> I::Vector {
    match step.checked_sub(if I::IN_FLIGHT >= 16 { 8 } else { 8 - POWERS / I::Vector::BLOCKS }) {
        Some(index) => derived[0].load_split(&stored[index * I::Vector::LEN..])[half].ordered(),
        None => derived[step],
    }
}
