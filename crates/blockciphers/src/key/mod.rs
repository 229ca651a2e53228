//! A description with its round keys, and the engine that was chosen to run it.

mod algorithm;
mod block_cipher;
mod cipher;

pub use algorithm::{Algorithm, Family};
pub use block_cipher::BlockCipher;
pub use cipher::{Cipher, Decrypt, Encrypt, EncryptOnly, check_key_len};

/// Closes the public traits, whose hidden items are not an interface.
pub trait Sealed {}

/// An argument that only this crate can make, for the hidden methods that would be a danger to call.
pub struct Internal(());

pub const INTERNAL: Internal = Internal(());
