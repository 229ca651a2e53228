//! RustCrypto's traits, so that its modes and MACs can run on these ciphers.

#[cfg(feature = "aead")]
mod authenticated;
#[cfg(feature = "cipher")]
mod block_ciphers;
