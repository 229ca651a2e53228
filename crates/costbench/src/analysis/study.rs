//! A member of the Rijndael family with any number of rounds, through the library's own steps.

use blockciphers::CipherInfo;
use blockciphers::describe::{AnyState, Matrix, Step};

pub struct Study {
    cipher: &'static CipherInfo,
    pub rows: usize,
    pub block_len: usize,
    pub key_len: usize,
    pub rounds: usize,
    pub matrix: Matrix,
}

impl Study {
    /// `None` for SEED.
    pub fn new(cipher: &'static CipherInfo, rounds: usize) -> Option<Self> {
        let (rows, block_len, key_len) = (cipher.rows(), cipher.block_len(), cipher.key_len());
        Some(Self { cipher, rows, block_len, key_len, rounds, matrix: cipher.linear_layer()?.1 })
    }

    pub fn state(&self, block: &[u8]) -> AnyState<'static> {
        AnyState::new(self.cipher, block).expect("a whole block of the Rijndael family")
    }

    pub fn after(&self, step: Step, block: &[u8]) -> Vec<u8> {
        let mut state = self.state(block);
        state.apply(step);
        state.block().to_vec()
    }

    /// Where ShiftRows takes each byte from.
    pub fn sources(&self) -> Vec<usize> {
        let places: Vec<u8> = (0..self.block_len as u8).collect();
        self.after(Step::ShiftRows, &places).into_iter().map(usize::from).collect()
    }

    pub fn schedule(&self, key: &[u8]) -> Vec<u8> {
        let mut keys = vec![0; self.block_len * (self.rounds + 1)];
        self.state(&keys[..self.block_len]).round_keys(key, &mut keys).expect("the cipher's key");
        keys
    }

    /// The state after each round, starting with the first key addition.
    pub fn trace(&self, keys: &[u8], plaintext: &[u8]) -> Vec<Vec<u8>> {
        let mut state = self.state(plaintext);
        let round = |(round, key)| {
            let count = if round == 0 {
                0
            } else if round < self.rounds {
                3
            } else {
                2
            };
            [Step::SubBytes, Step::ShiftRows, Step::MixColumns][..count]
                .iter()
                .for_each(|&step| state.apply(step));
            state.add_round_key(key).expect("a whole round key");
            state.block().to_vec()
        };
        keys.chunks(self.block_len).enumerate().map(round).collect()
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
