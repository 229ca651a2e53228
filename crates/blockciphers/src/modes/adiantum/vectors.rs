//! Adiantum's stream cipher and hash, on vectors where there are any.

use super::chacha::{self, ChaCha, extended_state};
use super::nh::{self, Nh};
use crate::arch::{Buffers, MAX_VECTOR_LEN, Runs, Scratch, Shuffles, Unit, Vaes512};
use crate::backend::Backend;
use crate::bytes::zero_padded;
use zeroize::Zeroize;

/// The vectors for work that has no use for AES instructions.
#[derive(Clone, Copy)]
pub struct Vectors {
    unit: Option<Shuffles>,
    widest: Option<Vaes512>,
}

/// A block for each 32-bit lane of the widest vector.
const LONGEST_BATCH: usize = MAX_VECTOR_LEN / 4 * chacha::BLOCK_LEN;
/// For fewer bytes, adding up the widest words costs more than they save.
const WIDEST_HASH_FROM: usize = 256;

impl Vectors {
    /// A backend's own vectors, or none. Beside AES instructions, short data takes the fastest set without them.
    pub fn of(backend: Backend) -> Self {
        let unit = Unit::detect(backend);
        let widest =
            if let Some(Unit::Hardware(hardware)) = unit { hardware.vaes512() } else { None };
        Self { unit: unit.and_then(Unit::shuffles), widest }
    }

    /// XORs `data` with the stream.
    pub fn xchacha(self, rounds: usize, key: &[u8; 32], nonce: &[u8; 24], mut data: Buffers) {
        let mut state = extended_state(rounds, key, nonce);
        if let Some(unit) = self.widest {
            let run =
                |state: &[u32; 16], data: Buffers| unit.run(ChaCha { state, rounds }, &[], data);
            in_batches(&mut state, &mut data, LONGEST_BATCH, LONGEST_BATCH / 2, run);
        }
        if let Some(unit) = self.unit {
            let run =
                |state: &[u32; 16], data: Buffers| unit.run(ChaCha { state, rounds }, &[], data);
            let batch_len = chacha::BLOCK_LEN * unit.vector_len() / 4;
            in_batches(&mut state, &mut data, batch_len, chacha::BLOCK_LEN, run);
        }
        ChaCha { state: &state, rounds }.run_portable(data);
        state.zeroize();
    }

    /// NH of at most one chunk, padded with zeros to whole units.
    pub fn nh(self, key: &[u8; nh::KEY_LEN], chunk: &[u8]) -> [u64; 4] {
        let mut sums = [0; 4];
        let mut add = |offset, units: &[u8]| {
            let kernel = Nh { key, offset, sums: &mut sums };
            match (self.widest, self.unit) {
                (Some(unit), _) if units.len() >= WIDEST_HASH_FROM => {
                    unit.run(kernel, units, Buffers::none())
                }
                (_, Some(unit)) => unit.run(kernel, units, Buffers::none()),
                (_, None) => kernel.run_portable(units),
            }
        };
        let (units, tail) = chunk.split_at(chunk.len() - chunk.len() % 16);
        add(0, units);
        if !tail.is_empty() {
            add(units.len(), &zero_padded(tail).to_le_bytes());
        }
        sums
    }
}

/// Takes whole batches from `data`, and the rest too unless it is at most `leave` bytes.
#[inline(always)]
fn in_batches(
    state: &mut [u32; 16],
    data: &mut Buffers,
    batch_len: usize,
    leave: usize,
    run: impl Fn(&[u32; 16], Buffers),
) {
    let batches = data.take_batches(batch_len);
    if !batches.is_empty() {
        let blocks = (batches.len() / chacha::BLOCK_LEN) as u32;
        run(state, batches);
        state[12] = state[12].wrapping_add(blocks);
    }
    if data.len() > leave {
        let mut scratch = Scratch::<u8, LONGEST_BATCH>::new();
        let stream = scratch.zeroed(batch_len);
        run(state, stream.into());
        data.take_up_to(batch_len).xor(stream);
    }
}
