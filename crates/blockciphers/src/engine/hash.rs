//! GHASH and POLYVAL, on the best multiplier that a cipher's backend has.

use super::Forward;
use crate::arch::{Buffers, Runs, Unit, whole_block};
use crate::bytes::{After, wipe, zero_padded};
use crate::kernels::hash::{Absorb, IN_ORDER, POWERS, Powers, REVERSE, RaisePowers, key_for_ghash};

/// A hash key, prepared for the backend of one cipher. It is wiped on drop.
#[derive(Clone)]
pub struct HashKey(pub(crate) Powers);

/// A hash key with the cipher that it was prepared for.
#[derive(Clone, Copy)]
pub struct Hasher<'a, const GHASH: bool> {
    pub cipher: Forward<'a>,
    pub key: &'a HashKey,
}

/// It shows nothing, so that a mode can derive `Debug`.
impl core::fmt::Debug for HashKey {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("..")
    }
}

impl HashKey {
    pub const ZERO: Self = Self(Powers::ZERO);

    /// Takes the key from `bytes`, and wipes them. No call may then hash more than `most_blocks`.
    #[inline]
    pub fn set<const GHASH: bool>(
        &mut self,
        cipher: Forward,
        bytes: &mut [u8; 16],
        most_blocks: usize,
    ) {
        self.0.0[POWERS - 1] = if GHASH { whole_block(key_for_ghash(*bytes)) } else { *bytes };
        wipe(bytes);
        self.raise(cipher.choice.unit, most_blocks);
    }

    /// Unlike `clone`, it needs no temporary.
    pub fn copy_from(&mut self, source: &Self) {
        self.0.0.copy_from_slice(&source.0.0);
    }

    #[inline(never)]
    fn raise(&mut self, unit: Option<Unit>, most_blocks: usize) {
        let kernel = RaisePowers(&mut self.0, most_blocks);
        match unit {
            Some(Unit::Hardware(unit)) => unit.run(kernel, &[], Buffers::none()),
            Some(Unit::Shuffles(unit)) => {
                if let Some(multiplier) = unit.byte_multiplier() {
                    multiplier.run(kernel, &[], Buffers::none());
                }
            }
            None => {}
        }
    }
}

impl<const GHASH: bool> Hasher<'_, GHASH> {
    /// `blocks` is whole blocks.
    #[inline(always)]
    pub fn absorb(&self, hash: &mut [u8; 16], blocks: &[u8]) {
        if !blocks.is_empty() {
            self.absorb_parts(hash, None, blocks, &mut []);
        }
    }

    /// Absorbs the whole blocks `first`, `blocks` and `last` in one call, in which short parts share a reduction.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn absorb_parts(
        &self,
        hash: &mut [u8; 16],
        first: Option<&[u8; 16]>,
        blocks: &[u8],
        last: &mut [u8],
    ) {
        let order = if GHASH { &REVERSE } else { &IN_ORDER };
        let mut kernel = Absorb { powers: &self.key.0, order, hash, first };
        match self.cipher.choice.unit {
            Some(Unit::Hardware(unit)) => unit.run(&mut kernel, blocks, last.into()),
            unit => absorb_without_hardware(unit, &mut kernel, blocks, last),
        }
    }

    /// Fills the last block with zeros.
    #[inline(always)]
    pub fn absorb_padded(&self, hash: &mut [u8; 16], bytes: &[u8]) {
        let (blocks, tail) = bytes.cut(bytes.len() & !15);
        if !bytes.is_empty() {
            let last = &mut whole_block(zero_padded(tail));
            self.absorb_parts(hash, None, blocks, if tail.is_empty() { &mut [] } else { last });
        }
    }
}

#[inline(never)]
fn absorb_without_hardware(
    unit: Option<Unit>,
    kernel: &mut Absorb,
    blocks: &[u8],
    last: &mut [u8],
) {
    match unit.and_then(|unit| unit.shuffles()?.byte_multiplier()) {
        Some(multiplier) => multiplier.run(kernel, blocks, last.into()),
        None => kernel.run_portable(blocks, last),
    }
}
