//! A description with its round keys, and the engine that was chosen to run it.

mod algorithm;
mod block_cipher;
mod cipher;
mod shared;

pub use algorithm::{Algorithm, Family};
pub use block_cipher::BlockCipher;
pub use cipher::{Cipher, Decrypt, Encrypt, EncryptOnly};

/// Closes the public traits, whose hidden items are not an interface.
pub trait Sealed {}

/// An argument that only this crate can make, for the hidden methods that would be a danger to call.
pub struct Internal(());

pub const INTERNAL: Internal = Internal(());

#[cfg(feature = "getrandom")]
pub fn fill_at_random(bytes: &mut [u8]) -> Result<(), crate::error::Error> {
    getrandom::fill(bytes).map_err(|_| crate::error::Error::NoRandomness)
}
