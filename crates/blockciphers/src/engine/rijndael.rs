//! Engines for the Rijndael family.

use super::key_forms::Standard;
use super::{Blocks, Engine, KeySchedule, Units};
use crate::arch::{Buffers, Hardware, Runs, Shuffles, Unit};
use crate::backend::Backend;
use crate::block::ByteArray;
use crate::ciphers::{Shape, aes::AesShape};
use crate::kernels::vector::any_shape::{AnyShape, Plan};
use crate::kernels::vector::key_schedule::{ExpandKey, fits_vectors};
use crate::kernels::vector::shuffled_keys::{ForwardKeys, InverseKeys};
use crate::kernels::vector::sliced::{self, Inputs, Sliced};
use crate::kernels::vector::{self, Form};
use crate::kernels::{
    DECRYPT, ENCRYPT, bitsliced, fused, reference, runs_in_bulk, schedule, table,
};
use core::marker::PhantomData;

const fn leaky(portable: Backend, expand_key: KeySchedule, blocks: [Blocks; 2]) -> Engine {
    Engine {
        portable,
        units: Units::None,
        expand_key,
        encrypt: blocks[0],
        decrypt: blocks[1],
        cbc: None,
    }
}

const fn constant_time(units: Units, expand_key: KeySchedule, blocks: [Blocks; 2]) -> Engine {
    Engine { units, ..leaky(Backend::Bitsliced, expand_key, blocks) }
}

pub const fn reference<S: Shape>() -> Engine {
    fn each_block<S: Shape>(data: Buffers, cipher: impl Fn(S::Block) -> S::Block) {
        for block in data.copied().chunks_exact_mut(S::Block::LEN) {
            block.copy_from_slice(cipher(S::Block::split(block)[0]).as_ref());
        }
    }
    leaky(
        Backend::Reference,
        |_, key, encrypt, decrypt| {
            reference::expand_key::<S>(key, encrypt);
            decrypt.copy_from_slice(&encrypt[..decrypt.len()]);
        },
        [
            |_, keys, data| each_block::<S>(data, |x| reference::encrypt::<S>(keys, x, |_, _| ())),
            |_, keys, data| each_block::<S>(data, |x| reference::decrypt::<S>(keys, x)),
        ],
    )
}

pub const fn table<S: Shape>() -> Engine {
    leaky(
        Backend::Table,
        |_, key, encrypt, decrypt| table::expand_key::<S>(key, encrypt, decrypt),
        [
            |_, keys, data| table::blocks::<S, ENCRYPT>(keys, data.copied()),
            |_, keys, data| table::blocks::<S, DECRYPT>(keys, data.copied()),
        ],
    )
}

#[inline(never)]
fn portable_blocks<S: Shape, const DECRYPT: bool>(keys: &[u8], data: Buffers) {
    bitsliced::blocks::<S, DECRYPT>(keys, data.copied());
}

/// For a shape outside the catalogue.
pub const fn any_shape<S: Shape>() -> Engine {
    constant_time(
        Units::Shuffles,
        |unit, key, encrypt, decrypt| {
            Standard::expand::<S>(key, encrypt, decrypt).for_any_shape::<S>(unit)
        },
        [any_shape_blocks::<S, ENCRYPT>, any_shape_blocks::<S, DECRYPT>],
    )
}

fn any_shape_blocks<S: Shape, const DECRYPT: bool>(unit: Option<Unit>, keys: &[u8], data: Buffers)
where
    Shuffles: for<'a> Runs<AnyShape<'a, DECRYPT>>,
{
    match unit.and_then(Unit::shuffles) {
        Some(unit) => unit.run(AnyShape(&const { Plan::new::<S, DECRYPT>() }), keys, data),
        None => portable_blocks::<S, DECRYPT>(keys, data),
    }
}

/// Has both directions of a shape's [`vector::Blocks`].
pub trait RunsBlocks<S>:
    Runs<vector::Blocks<S, ENCRYPT>> + Runs<vector::Blocks<S, DECRYPT>>
{
}
impl<S, T: Runs<vector::Blocks<S, ENCRYPT>> + Runs<vector::Blocks<S, DECRYPT>>> RunsBlocks<S>
    for T
{
}

/// Rounds built from AES's.
pub const fn vector<S: Form>() -> Engine
where
    Unit: RunsBlocks<S>,
{
    constant_time(
        Units::All,
        |unit, key, encrypt, decrypt| {
            Standard::expand::<S>(key, encrypt, decrypt).for_aes_rounds::<S>(unit)
        },
        [blocks::<S, ENCRYPT>, blocks::<S, DECRYPT>],
    )
}

#[inline(never)]
fn blocks<S: Form, const DECRYPT: bool>(unit: Option<Unit>, keys: &[u8], data: Buffers)
where
    Unit: Runs<vector::Blocks<S, DECRYPT>>,
{
    match unit {
        Some(unit) => unit.run(vector::Blocks(PhantomData), keys, data),
        None => portable_blocks::<S, DECRYPT>(keys, data),
    }
}

/// As [`vector`], with the key schedule on vectors too.
pub const fn four_rows<S: Form>() -> Engine
where
    Unit: RunsBlocks<S>,
{
    Engine { expand_key: expand_on_vectors::<S>, ..vector::<S>() }
}

#[inline(never)]
fn expand_on_vectors<S: Form>(
    unit: Option<Unit>,
    key: &[u8],
    encrypt: &mut [u8],
    decrypt: &mut [u8],
) {
    match unit {
        Some(unit) if fits_vectors(key) => unit.run(ExpandKey, key, encrypt.into()),
        _ => bitsliced::expand_key::<S>(key, encrypt),
    }
    Standard { encrypt, decrypt }.for_aes_rounds::<S>(unit);
}

/// As [`four_rows`], with bulk data bitsliced where there are no AES instructions.
pub const fn sliced<S: Form>() -> Engine
where
    Unit: RunsBlocks<S>,
    Shuffles: RunsBlocks<S>,
    Shuffles: for<'a> Runs<Sliced<'a, S, ENCRYPT>> + for<'a> Runs<Sliced<'a, S, DECRYPT>>,
{
    Engine {
        encrypt: sliced_blocks::<S, ENCRYPT>,
        decrypt: sliced_blocks::<S, DECRYPT>,
        ..four_rows::<S>()
    }
}

fn sliced_blocks<S: Form, const DECRYPT: bool>(unit: Option<Unit>, keys: &[u8], data: Buffers)
where
    Unit: Runs<vector::Blocks<S, DECRYPT>>,
    Shuffles: for<'a> Runs<Sliced<'a, S, DECRYPT>> + Runs<vector::Blocks<S, DECRYPT>>,
{
    match unit {
        Some(Unit::Shuffles(unit)) => shuffled_blocks::<S, DECRYPT>(unit, keys, data),
        _ => blocks::<S, DECRYPT>(unit, keys, data),
    }
}

/// As `sliced`, with kernels of its own on hardware. Unless it `DECRYPTS`, it links nothing that inverts keys.
pub const fn aes<const DECRYPTS: bool>() -> Engine {
    constant_time(
        Units::AllForAes,
        expand_aes::<DECRYPTS>,
        [aes_blocks::<ENCRYPT>, aes_blocks::<DECRYPT>],
    )
}

fn expand_aes<const DECRYPTS: bool>(
    unit: Option<Unit>,
    key: &[u8],
    encrypt: &mut [u8],
    decrypt: &mut [u8],
) {
    let decrypts = DECRYPTS && !decrypt.is_empty();
    match unit {
        Some(_) if !fits_vectors(key) => {
            Standard::expand::<AesShape>(key, encrypt, decrypt).for_aes_rounds::<AesShape>(unit)
        }
        Some(Unit::Hardware(hardware)) => {
            hardware.run(ExpandKey, key, encrypt.into());
            if decrypts {
                hardware.run(fused::InvertKeys, encrypt, decrypt.into());
            }
        }
        Some(Unit::Shuffles(shuffles)) => {
            shuffles.run(ExpandKey, key, encrypt.into());
            if decrypts {
                shuffles.run(InverseKeys, encrypt, decrypt.into());
            }
            shuffles.run(ForwardKeys, &[], encrypt.into());
        }
        None if DECRYPTS => {
            Standard::expand::<AesShape>(key, encrypt, decrypt).for_circuit::<AesShape>()
        }
        None => {
            bitsliced::expand_key::<AesShape>(key, encrypt);
            schedule::absorb_sbox_constant::<AesShape>(encrypt, &mut []);
        }
    }
}

fn aes_blocks<const DECRYPT: bool>(unit: Option<Unit>, keys: &[u8], data: Buffers)
where
    Hardware: Runs<fused::Ecb<DECRYPT>>,
    Shuffles: for<'a> Runs<Sliced<'a, AesShape, DECRYPT>> + Runs<vector::Blocks<AesShape, DECRYPT>>,
{
    match unit {
        Some(Unit::Hardware(unit)) => unit.run(fused::Ecb, keys, data),
        Some(Unit::Shuffles(unit)) => shuffled_blocks::<AesShape, DECRYPT>(unit, keys, data),
        None => portable_blocks::<AesShape, DECRYPT>(keys, data),
    }
}

/// Out of line, so that the way to the hardware kernels saves no registers.
#[inline(never)]
fn shuffled_blocks<S, const DECRYPT: bool>(unit: Shuffles, keys: &[u8], mut data: Buffers)
where
    Shuffles: for<'a> Runs<Sliced<'a, S, DECRYPT>> + Runs<vector::Blocks<S, DECRYPT>>,
{
    if const { !DECRYPT || runs_in_bulk(DECRYPT) }
        && let len @ 1.. = sliced::worth_slicing(data.len(), unit.vector_len(), keys)
    {
        let (inputs, register) = (Inputs::Ecb, &mut [0; 16]);
        unit.run(
            Sliced::<S, DECRYPT> { inputs, register, shape: PhantomData },
            keys,
            data.take_up_to(len),
        );
    }
    if !data.is_empty() {
        unit.run(vector::Blocks::<S, DECRYPT>(PhantomData), keys, data);
    }
}
