//! Engines for SEED.

use super::{Blocks, Engine, Engines, KeySchedule, Units};
use crate::arch::{Buffers, Runs, Unit};
use crate::backend::Backend;
use crate::kernels::seed::{
    bitsliced, key_words, reference, reverse_keys, sum_keys, table, vector,
};

pub const ENGINES: Engines = Engines {
    constant_time: &CONSTANT_TIME,
    forward: &CONSTANT_TIME,
    table: &TABLE,
    reference: &REFERENCE,
};

const fn engine(portable: Backend, expand_key: KeySchedule, blocks: Blocks) -> Engine {
    let units = if portable.is_constant_time() { Units::All } else { Units::None };
    Engine { portable, units, expand_key, encrypt: blocks, decrypt: blocks, cbc: None }
}

#[inline(always)]
fn expand_key(key: &[u8], encrypt: &mut [u8], decrypt: &mut [u8], finish: impl FnOnce(&mut [u8])) {
    key_words(key, encrypt);
    finish(encrypt);
    reverse_keys(encrypt, decrypt);
}

static REFERENCE: Engine = engine(
    Backend::Reference,
    |_, key, encrypt, decrypt| expand_key(key, encrypt, decrypt, reference::finish_keys),
    |_, keys, data| {
        for block in data.copied().as_chunks_mut().0 {
            *block = reference::encrypt(keys, *block, |_, _| ());
        }
    },
);

static TABLE: Engine = engine(
    Backend::Table,
    |_, key, encrypt, decrypt| {
        expand_key(key, encrypt, decrypt, |keys| {
            table::finish_keys(keys);
            sum_keys(keys);
        })
    },
    |_, keys, data| table::blocks(keys, data),
);

static CONSTANT_TIME: Engine = Engine {
    #[cfg(target_pointer_width = "64")]
    cbc: Some(|unit, keys, register, data| unit.run(vector::CbcEncrypt(register), keys, data)),
    ..engine(Backend::Bitsliced, expand_in_constant_time, constant_time_blocks)
};

fn expand_in_constant_time(unit: Option<Unit>, key: &[u8], encrypt: &mut [u8], decrypt: &mut [u8]) {
    expand_key(key, encrypt, decrypt, |keys| {
        match unit {
            Some(unit) => unit.run(vector::FinishKeys, &[], keys.into()),
            None => bitsliced::finish_keys(keys),
        }
        sum_keys(keys);
    });
}

fn constant_time_blocks(unit: Option<Unit>, keys: &[u8], data: Buffers) {
    match unit {
        Some(unit) => unit.run(vector::Blocks, keys, data),
        None => bitsliced::blocks(keys, data),
    }
}
