//! The bulk of GCM: one multiplication of GHASH between each two rounds of CTR, so that the AES unit
//! and the multiplier work at once.
//!
//! Opening hashes the batch that it decrypts. Sealing can hash only what is already encrypted, so its
//! hash runs a batch behind, and the caller does the two ends:
//!
//! ```text
//! batch      0        1        2        3
//! encrypt    caller   kernel   kernel   kernel
//! hash       kernel   kernel   kernel   caller
//! ```

use super::{Aes, Keys, store_all};
use crate::arch::{Buffers, Isa, Kernel, Vector, prefetch, reloaded};
use crate::kernels::ENCRYPT;
use crate::kernels::hash::clmul::{Product, multiply};
use crate::kernels::hash::{Powers, REVERSE};
use crate::kernels::vector::Counters;

/// The kernel takes multiples of this many bytes.
pub const GCM_BATCH_LEN: usize = 256;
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
        let (keys, len) = (Keys::<I, ENCRYPT>::new(isa, reloaded(keys)), I::Vector::LEN);
        let lag = if OPEN { 0 } else { GCM_BATCH_LEN };
        let mut counters = Counters::<I>::new(isa, self.counter);
        let mut hash = isa.narrow().load(self.hash).shuffle(&REVERSE);
        // A key has powers for eight blocks. Eight wide vectors need as many again.
        let (stored, missing) = (self.powers.0.as_flattened(), if len > 16 { 4 } else { 0 });
        let eighth = isa.broadcast(stored);
        let higher = array![4, |i| multiply(isa, isa.load(&stored[i * len..]), eighth)];
        let mut rest = data;
        while rest.len() >= lag + 8 * len {
            prefetch(rest.source(), 8 * len);
            let mut states = array![8, |_| keys.begin(counters.take())];
            keys.extra_rounds(&mut states);
            let mut product = Product::new(isa);
            unroll!(STEP in 0..8 => {
                keys.round(&mut states, &keys.common[STEP]);
                let ciphertext = if OPEN { rest.source() } else { rest.destination() };
                let blocks = isa.load(&ciphertext[STEP * len..]).shuffle(&REVERSE);
                let blocks = if STEP == 0 { blocks ^ isa.widen(hash) } else { blocks };
                product.add(blocks, match STEP.checked_sub(missing) {
                    Some(index) => isa.load(&stored[index * len..]),
                    None => higher[STEP],
                });
            });
            keys.round(&mut states, &keys.common[8]);
            hash = isa.fold_blocks(product.reduce());
            let results =
                array![8, |i| keys.finish(states[i], isa.load(&rest.source()[lag + i * len..]))];
            store_all(results, &mut rest.destination()[lag..]);
            rest.take(8 * len);
        }
        counters.save(self.counter);
        hash.shuffle(&REVERSE).store(self.hash);
    }
}
