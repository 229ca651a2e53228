//! Joins ciphers to kernels, with their types erased so that each mode is compiled once.

pub mod rijndael;
#[cfg(feature = "seed")]
pub mod seed;

use crate::arch::{Hardware, Unit};
use crate::{Backend, Error};

/// A shape has one engine for each of these. They are separate so that the linker can drop the
/// leaky ones from a program that never names them.
#[derive(Clone, Copy)]
pub enum Technique {
    ConstantTime,
    /// The same without decryption, which halves a microcontroller's code.
    ConstantTimeForward,
    Table,
    Reference,
}

/// `decrypt` is empty for a key that only encrypts.
type KeySchedule = fn(Option<Unit>, key: &[u8], encrypt: &mut [u8], decrypt: &mut [u8]);
type Blocks = fn(Option<Unit>, keys: &[u8], data: &mut [u8]);

/// The kernels of one shape. Without a [`Unit`] they run portable code.
pub struct Engine {
    /// The backend when there is no unit.
    portable: Backend,
    has_vector_kernels: bool,
    /// Whether this is AES, for which the modes have fused kernels.
    is_aes: bool,
    expand_key: KeySchedule,
    encrypt: Blocks,
    decrypt: Blocks,
}

impl Engine {
    pub const fn forward_only(self) -> Self {
        Self { decrypt: |_, _, _| unreachable!("an encrypt-only key has no inverse"), ..self }
    }
}

/// An engine with the instruction set to run it on: what a key remembers of its backend.
#[derive(Clone, Copy)]
pub struct Choice {
    engine: &'static Engine,
    unit: Option<Unit>,
}

impl Choice {
    #[inline]
    pub fn fastest(engine: &'static Engine) -> Self {
        Self { engine, unit: engine.has_vector_kernels.then(Unit::fastest).flatten() }
    }

    /// Inlined, so that a constant `backend` refers to one engine only.
    #[inline(always)]
    pub fn named(
        backend: Backend,
        engine: impl FnOnce(Technique) -> &'static Engine,
    ) -> Result<Self, Error> {
        let engine = engine(match backend {
            Backend::Reference => Technique::Reference,
            Backend::Table => Technique::Table,
            _ => Technique::ConstantTime,
        });
        match backend {
            Backend::Auto => Ok(Self::fastest(engine)),
            _ if backend == engine.portable => Ok(Self { engine, unit: None }),
            _ => match Unit::detect(backend) {
                unit @ Some(_) if engine.has_vector_kernels => Ok(Self { engine, unit }),
                _ => Err(Error::BackendUnavailable(backend)),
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
    #[inline]
    pub(crate) fn blocks(self, data: &mut [u8]) {
        let Choice { engine, unit } = *self.choice;
        (if DECRYPT { engine.decrypt } else { engine.encrypt })(unit, self.keys, data);
    }

    #[inline]
    pub(crate) fn unit(self) -> Option<Unit> {
        self.choice.unit
    }

    #[inline]
    pub(crate) fn hardware(self) -> Option<Hardware> {
        match self.choice.unit {
            Some(Unit::Hardware(hardware)) => Some(hardware),
            _ => None,
        }
    }

    /// The instruction set, if this is AES and has one.
    #[inline]
    pub(crate) fn aes_unit(self) -> Option<Unit> {
        self.choice.unit.filter(|_| self.choice.engine.is_aes)
    }

    /// Where to run the fused kernels, if they apply.
    #[inline]
    pub(crate) fn fused(self) -> Option<Hardware> {
        self.hardware().filter(|_| self.choice.engine.is_aes)
    }
}
