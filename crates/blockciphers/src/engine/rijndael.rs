//! Engines for the Rijndael family.

use super::{Blocks, Engine, KeySchedule};
use crate::Backend;
use crate::arch::{Hardware, Runs, Shuffles, Unit};
use crate::ciphers::{Shape, aes::AesShape};
use crate::kernels::vector::{self, ExpandKey, Form, SLICED_LEN, Sliced};
use crate::kernels::{
    DECRYPT, ENCRYPT, bitsliced, fused, reference, schedule, table, whole_batches,
};
use core::marker::PhantomData;

const fn portable(
    backend: Backend,
    expand_key: KeySchedule,
    [encrypt, decrypt]: [Blocks; 2],
) -> Engine {
    Engine {
        portable: backend,
        has_vector_kernels: false,
        is_aes: false,
        expand_key,
        encrypt,
        decrypt,
    }
}

pub const fn reference<S: Shape>() -> Engine {
    portable(
        Backend::Reference,
        |_, key, encrypt, decrypt| {
            reference::expand_key::<S>(key, encrypt);
            decrypt.copy_from_slice(&encrypt[..decrypt.len()]);
        },
        [
            |_, keys, data| reference::encrypt::<S>(keys, data),
            |_, keys, data| reference::decrypt::<S>(keys, data),
        ],
    )
}

pub const fn table<S: Shape>() -> Engine {
    portable(
        Backend::Table,
        |_, key, encrypt, decrypt| table::expand_key::<S>(key, encrypt, decrypt),
        [
            |_, keys, data| table::blocks::<S, ENCRYPT>(keys, data),
            |_, keys, data| table::blocks::<S, DECRYPT>(keys, data),
        ],
    )
}

pub const fn bitsliced<S: Shape>() -> Engine {
    portable(
        Backend::Bitsliced,
        |_, key, encrypt, decrypt| {
            bitsliced::expand_key::<S>(key, encrypt);
            bitsliced::invert_keys::<S>(encrypt, decrypt);
            schedule::absorb_sbox_constant::<S>(encrypt, decrypt);
        },
        [
            |_, keys, data| bitsliced::blocks::<S, ENCRYPT>(keys, data),
            |_, keys, data| bitsliced::blocks::<S, DECRYPT>(keys, data),
        ],
    )
}

/// Every constant-time backend.
pub const fn vector<S: Form>() -> Engine
where
    Unit: Runs<vector::Blocks<S, ENCRYPT>> + Runs<vector::Blocks<S, DECRYPT>>,
{
    Engine {
        has_vector_kernels: true,
        expand_key: expand_key::<S>,
        encrypt: blocks::<S, ENCRYPT>,
        decrypt: blocks::<S, DECRYPT>,
        ..bitsliced::<S>()
    }
}

/// As [`vector`], with bulk data bitsliced across vectors when there are no AES instructions.
#[cfg(feature = "research")]
pub const fn sliced<S: Form>() -> Engine
where
    Unit: Runs<vector::Blocks<S, ENCRYPT>> + Runs<vector::Blocks<S, DECRYPT>>,
    Shuffles: Runs<Sliced<S, ENCRYPT>> + Runs<Sliced<S, DECRYPT>>,
{
    Engine {
        encrypt: |unit, keys, data| {
            blocks::<S, ENCRYPT>(unit, keys, slice_bulk::<S, ENCRYPT>(unit, keys, data))
        },
        decrypt: |unit, keys, data| {
            blocks::<S, DECRYPT>(unit, keys, slice_bulk::<S, DECRYPT>(unit, keys, data))
        },
        ..vector::<S>()
    }
}

/// As `sliced`, with kernels of its own on hardware.
pub const fn aes() -> Engine {
    Engine {
        has_vector_kernels: true,
        is_aes: true,
        expand_key: |unit, key, encrypt, decrypt| match unit {
            Some(Unit::Hardware(hardware)) => {
                hardware.run(ExpandKey, key, encrypt);
                if !decrypt.is_empty() {
                    hardware.run(fused::InvertKeys, encrypt, decrypt);
                }
            }
            _ => expand_key::<AesShape>(unit, key, encrypt, decrypt),
        },
        encrypt: aes_blocks::<ENCRYPT>,
        decrypt: aes_blocks::<DECRYPT>,
        ..bitsliced::<AesShape>()
    }
}

#[inline(never)]
fn expand_key<S: Form>(unit: Option<Unit>, key: &[u8], encrypt: &mut [u8], decrypt: &mut [u8]) {
    match unit {
        Some(unit) if S::ROWS == 4 && (key.len() == 24 || key.len().is_multiple_of(16)) => {
            unit.run(ExpandKey, key, encrypt)
        }
        _ => bitsliced::expand_key::<S>(key, encrypt),
    }
    bitsliced::invert_keys::<S>(encrypt, decrypt);
    let on_hardware = matches!(unit, Some(Unit::Hardware(_)));
    if !on_hardware {
        schedule::absorb_sbox_constant::<S>(encrypt, decrypt);
    }
    if unit.is_some() {
        if !on_hardware {
            vector::change_basis::<ENCRYPT>(encrypt);
            vector::change_basis::<DECRYPT>(decrypt);
        }
        let added_first = !on_hardware || Hardware::ADDS_KEY_FIRST;
        vector::arrange_keys::<S, ENCRYPT>(encrypt, added_first);
        vector::arrange_keys::<S, DECRYPT>(decrypt, added_first);
    }
}

fn blocks<S: Form, const DECRYPT: bool>(unit: Option<Unit>, keys: &[u8], data: &mut [u8])
where
    Unit: Runs<vector::Blocks<S, DECRYPT>>,
{
    match unit {
        Some(unit) => unit.run(vector::Blocks(PhantomData), keys, data),
        None => bitsliced::blocks::<S, DECRYPT>(keys, data),
    }
}

fn aes_blocks<const DECRYPT: bool>(unit: Option<Unit>, keys: &[u8], data: &mut [u8])
where
    Hardware: Runs<fused::Ecb<DECRYPT>>,
    Shuffles: Runs<Sliced<AesShape, DECRYPT>> + Runs<vector::Blocks<AesShape, DECRYPT>>,
{
    match unit {
        Some(Unit::Hardware(hardware)) => hardware.run(fused::Ecb, keys, data),
        Some(Unit::Shuffles(shuffles)) => shuffled_aes_blocks::<DECRYPT>(shuffles, keys, data),
        None => bitsliced::blocks::<AesShape, DECRYPT>(keys, data),
    }
}

/// Out of line, so that the way to the hardware kernels saves no registers.
#[inline(never)]
fn shuffled_aes_blocks<const DECRYPT: bool>(shuffles: Shuffles, keys: &[u8], data: &mut [u8])
where
    Shuffles: Runs<Sliced<AesShape, DECRYPT>> + Runs<vector::Blocks<AesShape, DECRYPT>>,
{
    let rest = slice_bulk::<AesShape, DECRYPT>(Some(Unit::Shuffles(shuffles)), keys, data);
    shuffles.run(vector::Blocks(PhantomData), keys, rest);
}

/// Runs as much as [`Sliced`] should, and returns the rest.
#[inline(always)]
fn slice_bulk<'a, S: Shape, const DECRYPT: bool>(
    unit: Option<Unit>,
    keys: &[u8],
    data: &'a mut [u8],
) -> &'a mut [u8]
where
    Shuffles: Runs<Sliced<S, DECRYPT>>,
{
    match unit {
        Some(Unit::Shuffles(shuffles)) if data.len() >= SLICED_LEN => {
            let (bulk, rest) = whole_batches(data, SLICED_LEN);
            shuffles.run(Sliced(PhantomData), keys, bulk);
            rest
        }
        _ => data,
    }
}
