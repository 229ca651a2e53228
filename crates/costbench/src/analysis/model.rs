//! A member of the Rijndael family with any number of rounds, and with its steps exposed.

use super::field::{SBOXES, expand_key, multiply};
use blockciphers::CipherInfo;
use blockciphers::describe::Matrix;
use std::sync::LazyLock;

pub struct Model {
    pub rows: usize,
    pub block_len: usize,
    pub key_len: usize,
    pub rounds: usize,
    pub matrix: Matrix,
    pub inverse: Matrix,
    /// Where ShiftRows takes each byte from.
    pub sources: Vec<usize>,
}

impl Model {
    /// `None` for SEED.
    pub fn new(cipher: &CipherInfo, rounds: usize) -> Option<Self> {
        let (shifts, matrix) = cipher.linear_layer()?;
        let (rows, block_len) = (cipher.rows(), cipher.block_len());
        let sources = (0..block_len).map(|i| (i + rows * shifts[i % rows]) % block_len).collect();
        Some(Self {
            rows,
            block_len,
            key_len: cipher.key_len(),
            rounds,
            matrix,
            inverse: matrix.inverse()?,
            sources,
        })
    }

    pub fn schedule(&self, key: &[u8]) -> Vec<u8> {
        let mut keys = vec![0; self.block_len * (self.rounds + 1)];
        expand_key(key, self.rows, &mut keys);
        keys
    }

    pub fn mix(&self, matrix: &Matrix, state: &[u8]) -> Vec<u8> {
        static PRODUCTS: LazyLock<Vec<[u8; 256]>> = LazyLock::new(|| {
            (0..=255).map(|a| std::array::from_fn(|b| multiply(a, b as u8))).collect()
        });
        let (products, mut mixed) = (&*PRODUCTS, Vec::with_capacity(state.len()));
        for column in state.chunks(self.rows) {
            mixed.extend((0..self.rows).map(|row| {
                let terms = matrix.row(row).iter().zip(column);
                terms.fold(0, |sum, (&a, &b)| sum ^ products[usize::from(a)][usize::from(b)])
            }));
        }
        mixed
    }

    /// The state after each round, starting with the first key addition.
    pub fn trace(&self, keys: &[u8], plaintext: &[u8]) -> Vec<Vec<u8>> {
        let mut states = vec![xor(plaintext, keys)];
        for (round, key) in keys.chunks(self.block_len).enumerate().skip(1) {
            let substitute =
                |&source: &usize| SBOXES.forward[usize::from(states[round - 1][source])];
            let shifted: Vec<u8> = self.sources.iter().map(substitute).collect();
            let mixed =
                if round < self.rounds { self.mix(&self.matrix, &shifted) } else { shifted };
            states.push(xor(&mixed, key));
        }
        states
    }

    pub fn encrypt(&self, keys: &[u8], plaintext: &[u8]) -> Vec<u8> {
        self.trace(keys, plaintext).swap_remove(self.rounds)
    }
}

pub fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

pub fn random_bytes(random: &mut fastrand::Rng, len: usize) -> Vec<u8> {
    (0..len).map(|_| random.u8(..)).collect()
}

/// 256 copies of a random block, with every value in turn at the `active` positions.
pub fn integral_set(random: &mut fastrand::Rng, len: usize, active: &[usize]) -> Vec<Vec<u8>> {
    let base = random_bytes(random, len);
    let member = |value| {
        (0..len).map(|i| if active.contains(&i) { base[i] ^ value } else { base[i] }).collect()
    };
    (0..=255).map(member).collect()
}
