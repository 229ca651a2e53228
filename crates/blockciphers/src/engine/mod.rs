//! Picks kernels for a description, and hides their types so that each mode is compiled once.

mod family;
mod hash;
#[cfg(feature = "cipher")]
mod inlined;
mod key_forms;
mod rijndael;
#[cfg(feature = "seed")]
pub mod seed;

pub use family::engines;
pub use hash::{HashKey, Hasher};
#[cfg(feature = "cipher")]
pub use inlined::Caller;

use crate::arch::{Buffers, Hardware, Runs, Shuffles, Unit};
use crate::backend::Backend;
use crate::ciphers::aes::AesShape;
use crate::error::Error;
use crate::kernels::vector::sliced::{Inputs, Sliced, worth_slicing};
use core::marker::PhantomData;

/// `decrypt` is empty for a key that only encrypts.
type KeySchedule = fn(Option<Unit>, key: &[u8], encrypt: &mut [u8], decrypt: &mut [u8]);
type Blocks = fn(Option<Unit>, keys: &[u8], data: Buffers);
type Chained = fn(Unit, keys: &[u8], register: &mut [u8; 16], data: Buffers);

/// The instruction sets that an engine has kernels for.
#[derive(Clone, Copy, PartialEq)]
enum Units {
    None,
    Shuffles,
    All,
    /// All, and the cipher is AES, which also has kernels for whole modes.
    AllForAes,
}

impl Units {
    #[inline]
    fn fastest(self) -> Option<Unit> {
        match self {
            Self::None => None,
            Self::Shuffles => Shuffles::fastest().map(Unit::Shuffles),
            Self::All | Self::AllForAes => Unit::fastest(),
        }
    }
}

/// The kernels of one shape. Without a [`Unit`] they run portable code.
pub struct Engine {
    /// The backend when there is no unit.
    portable: Backend,
    units: Units,
    expand_key: KeySchedule,
    encrypt: Blocks,
    decrypt: Blocks,
    /// A kernel for CBC encryption, for a cipher that is not AES.
    cbc: Option<Chained>,
}

impl Engine {
    const fn forward_only(self) -> Self {
        Self { decrypt: |_, _, _| unreachable!("an encrypt-only key has no inverse"), ..self }
    }
}

/// A cipher's engines. They are separate so that a program that never names the leaky ones does not compile or
/// link them.
#[derive(Clone, Copy)]
pub struct Engines {
    pub(crate) constant_time: &'static Engine,
    /// The same without decryption, which halves a microcontroller's code.
    pub(crate) forward: &'static Engine,
    table: &'static Engine,
    reference: &'static Engine,
}

/// An engine with the instruction set to run it on: what a key remembers of its backend.
#[derive(Clone, Copy)]
pub struct Choice {
    engine: &'static Engine,
    unit: Option<Unit>,
    /// The unit again, if the cipher is AES and has AES instructions. Every call asks, so the answer is kept.
    fused: Option<Hardware>,
}

impl Choice {
    #[inline(always)]
    pub fn new(engine: &'static Engine, unit: Option<Unit>) -> Self {
        let fused = match (unit, engine.units) {
            (Some(Unit::Hardware(unit)), Units::AllForAes) => Some(unit),
            _ => None,
        };
        Self { engine, unit, fused }
    }

    #[inline(always)]
    pub fn fastest(engine: &'static Engine) -> Self {
        Self::new(engine, engine.units.fastest())
    }

    /// The engine whose round keys are those of the specifications.
    #[inline]
    pub fn reference(engines: Engines) -> Self {
        Self::new(engines.reference, None)
    }

    /// Inlined, so that a constant `backend` refers to one engine only.
    #[inline(always)]
    pub fn named(backend: Backend, engines: Engines) -> Result<Self, Error> {
        let engine = engines.constant_time;
        match backend {
            Backend::Auto => Ok(Self::fastest(engine)),
            Backend::Reference => Ok(Self::reference(engines)),
            Backend::Table => Ok(Self::new(engines.table, None)),
            Backend::Bitsliced => Ok(Self::new(engine, None)),
            _ => match (Unit::detect(backend), engine.units) {
                (None, _) | (_, Units::None) | (Some(Unit::Hardware(_)), Units::Shuffles) => {
                    Err(Error::BackendUnavailable(backend))
                }
                (unit, _) => Ok(Self::new(engine, unit)),
            },
        }
    }

    #[inline]
    pub fn backend(self) -> Backend {
        self.unit.map_or(self.engine.portable, Unit::backend)
    }

    #[inline]
    pub fn expand_key(self, key: &[u8], encrypt: &mut [u8], decrypt: &mut [u8]) {
        (self.engine.expand_key)(self.unit, key, encrypt, decrypt);
    }
}

/// One direction of a keyed cipher, as the modes see it.
#[derive(Clone, Copy)]
pub struct Direction<'a, const DECRYPT: bool> {
    pub(crate) choice: &'a Choice,
    pub(crate) keys: &'a [u8],
}

pub type Forward<'a> = Direction<'a, false>;
pub type Inverse<'a> = Direction<'a, true>;

impl<const DECRYPT: bool> Direction<'_, DECRYPT> {
    /// `data` is whole blocks.
    #[inline(always)]
    pub(crate) fn blocks<'a>(self, data: impl Into<Buffers<'a>>) {
        let Choice { engine, unit, .. } = *self.choice;
        (if DECRYPT { engine.decrypt } else { engine.encrypt })(unit, self.keys, data.into());
    }

    /// Where a mode can run its own kernel: if the cipher is AES, and has AES instructions.
    #[inline(always)]
    pub(crate) fn fused_unit(self) -> Option<Hardware> {
        self.choice.fused
    }

    /// The same, with the block that the mode carries from each block to the next.
    #[inline(always)]
    pub(crate) fn fused(self, register: &mut [u8]) -> Option<(Hardware, &mut [u8; 16])> {
        Some((self.fused_unit()?, register.first_chunk_mut()?))
    }

    /// As [`fused`](Self::fused), for AES on vectors without those instructions.
    #[inline(always)]
    pub(crate) fn shuffled(self, register: &mut [u8]) -> Option<(Shuffles, &mut [u8; 16])> {
        let Some(Unit::Shuffles(unit)) = self.choice.unit else { return None };
        (self.choice.engine.units == Units::AllForAes)
            .then_some((unit, register.first_chunk_mut()?))
    }

    /// The kernel for CBC encryption of a cipher that has its own.
    #[inline(always)]
    pub(crate) fn own_cbc(self) -> Option<(Chained, Unit)> {
        self.choice.engine.cbc.zip(self.choice.unit)
    }

    /// For [shuffled](Self::shuffled) AES, bitslices as much of a mode's whole blocks as that pays for. Returns the rest.
    #[inline(always)]
    pub(crate) fn sliced<'a>(
        self,
        inputs: Inputs,
        register: &mut [u8],
        mut data: Buffers<'a>,
    ) -> Buffers<'a>
    where
        Shuffles: for<'b> Runs<Sliced<'b, AesShape, DECRYPT>>,
    {
        if let Some((unit, register)) = self.shuffled(register)
            && let len @ 1.. = worth_slicing(data.len(), unit.vector_len(), self.keys)
        {
            let kernel = Sliced::<AesShape, DECRYPT> { inputs, register, shape: PhantomData };
            unit.run(kernel, self.keys, data.take_up_to(len));
        }
        data
    }
}
