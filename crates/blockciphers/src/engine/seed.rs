//! Engines for SEED.

use super::{Blocks, Engine, KeySchedule};
use crate::Backend;
use crate::arch::Runs;
use crate::kernels::seed::{bitsliced, key_words, reference, reverse_keys, table, vector};

const fn engine(portable: Backend, expand_key: KeySchedule, blocks: Blocks) -> Engine {
    let has_vector_kernels = portable.is_constant_time();
    Engine {
        portable,
        has_vector_kernels,
        is_aes: false,
        expand_key,
        encrypt: blocks,
        decrypt: blocks,
    }
}

#[inline(always)]
fn expand_key(key: &[u8], encrypt: &mut [u8], decrypt: &mut [u8], finish: impl FnOnce(&mut [u8])) {
    key_words(key, encrypt);
    finish(encrypt);
    reverse_keys(encrypt, decrypt);
}

pub static REFERENCE: Engine = engine(
    Backend::Reference,
    |_, key, encrypt, decrypt| expand_key(key, encrypt, decrypt, reference::finish_keys),
    |_, keys, data| reference::blocks(keys, data),
);

pub static TABLE: Engine = engine(
    Backend::Table,
    |_, key, encrypt, decrypt| expand_key(key, encrypt, decrypt, table::finish_keys),
    |_, keys, data| table::blocks(keys, data),
);

pub static CONSTANT_TIME: Engine = engine(
    Backend::Bitsliced,
    |unit, key, encrypt, decrypt| {
        expand_key(key, encrypt, decrypt, |keys| match unit {
            Some(unit) => unit.run(vector::FinishKeys, &[], keys),
            None => bitsliced::finish_keys(keys),
        });
    },
    |unit, keys, data| match unit {
        Some(unit) => unit.run(vector::Blocks, keys, data),
        None => bitsliced::blocks(keys, data),
    },
);
