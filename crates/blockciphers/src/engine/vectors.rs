//! Adiantum's stream cipher and hash, on vectors where there are any.

use super::Forward;
use crate::arch::{Buffers, Runs, Scratch, Shuffles, Unit};
use crate::backend::Backend;
use crate::bytes::zero_padded;
use crate::kernels::chacha::{self, ChaCha12, extended_state};
use crate::kernels::hash::nh::{self, Nh};
use zeroize::Zeroize;

/// The vectors for work that has no use for AES instructions.
#[derive(Clone, Copy)]
pub struct Vectors(Option<Shuffles>);

impl Vectors {
    pub(crate) fn fastest() -> Self {
        Self(Shuffles::fastest())
    }

    /// A backend's own vectors, the widest there are beside AES instructions, or none.
    pub fn of(backend: Backend) -> Self {
        Self(Unit::detect(backend).and_then(Unit::shuffles))
    }

    pub(crate) fn beside(cipher: Forward) -> Self {
        Self::of(cipher.choice.backend())
    }

    /// XORs `data` with the stream.
    pub fn xchacha12(self, key: &[u8; 32], nonce: &[u8; 24], mut data: Buffers) {
        let mut state = extended_state(key, nonce);
        if let Some(unit) = self.0 {
            let batch_len = chacha::BLOCK_LEN * unit.vector_len() / 4;
            let batches = data.take_batches(batch_len);
            let blocks = batches.len() / chacha::BLOCK_LEN;
            unit.run(ChaCha12(&state), &[], batches);
            state[12] = blocks as u32;
            if data.len() > chacha::BLOCK_LEN {
                let mut scratch = Scratch::<u8, 512>::new();
                let stream = scratch.filled(batch_len, 0);
                unit.run(ChaCha12(&state), &[], stream.into());
                data.take_up_to(batch_len).xor(stream);
            }
        }
        ChaCha12(&state).run_portable(data);
        state.zeroize();
    }

    /// NH of at most one chunk, padded with zeros to whole units.
    pub fn nh(self, key: &[u8; nh::KEY_LEN], chunk: &[u8]) -> [u64; 4] {
        let mut sums = [0; 4];
        let mut add = |offset, units: &[u8]| {
            let kernel = Nh { key, offset, sums: &mut sums };
            match self.0 {
                Some(unit) => unit.run(kernel, units, Buffers::none()),
                None => kernel.run_portable(units),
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
