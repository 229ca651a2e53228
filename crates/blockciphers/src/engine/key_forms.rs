//! The forms that the constant-time kernels want round keys in.

use crate::arch::{Hardware, Unit};
use crate::ciphers::Shape;
use crate::kernels::vector::{self, Form, any_shape};
use crate::kernels::{DECRYPT, ENCRYPT, bitsliced, schedule};

/// The standard round keys for encryption, and room for those of decryption if they are wanted.
pub struct Standard<'a> {
    pub encrypt: &'a mut [u8],
    pub decrypt: &'a mut [u8],
}

impl<'a> Standard<'a> {
    pub fn expand<S: Shape>(key: &[u8], encrypt: &'a mut [u8], decrypt: &'a mut [u8]) -> Self {
        bitsliced::expand_key::<S>(key, encrypt);
        Self { encrypt, decrypt }
    }

    fn invert<S: Shape>(&mut self) {
        if !self.decrypt.is_empty() {
            bitsliced::invert_keys::<S>(self.encrypt, self.decrypt);
            // The call above spills words of the keys to the stack.
            zeroize::zeroize_stack::<512>();
        }
    }

    /// For an S-box that leaves out its constant, as the circuit and the shuffles do.
    #[inline(never)]
    pub fn for_circuit<S: Shape>(&mut self) {
        self.invert::<S>();
        schedule::absorb_sbox_constant::<S>(self.encrypt, self.decrypt);
    }

    /// For [`any_shape::AnyShape`], or for the circuit where there are no vectors.
    pub fn for_any_shape<S: Shape>(mut self, unit: Option<Unit>) {
        self.for_circuit::<S>();
        if unit.is_some() {
            any_shape::arrange_keys::<S>(self.encrypt);
            any_shape::arrange_keys::<S>(self.decrypt);
        }
    }

    /// For rounds that are built from AES's, or for the circuit where there are no vectors.
    #[inline(never)]
    pub fn for_aes_rounds<S: Form>(mut self, unit: Option<Unit>) {
        let added_first = match unit {
            None => return self.for_circuit::<S>(),
            Some(Unit::Hardware(_)) => {
                self.invert::<S>();
                Hardware::ADDS_KEY_FIRST
            }
            Some(Unit::Shuffles(_)) => {
                self.for_circuit::<S>();
                vector::change_basis::<ENCRYPT>(self.encrypt);
                vector::change_basis::<DECRYPT>(self.decrypt);
                true
            }
        };
        vector::arrange_keys::<S, ENCRYPT>(self.encrypt, added_first);
        vector::arrange_keys::<S, DECRYPT>(self.decrypt, added_first);
    }
}
