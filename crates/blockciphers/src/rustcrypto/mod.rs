//! RustCrypto's traits, so that its modes can run on these ciphers, and its users' code on these modes.

#[cfg(feature = "aead")]
mod authenticated;
#[cfg(feature = "cipher")]
mod block_ciphers;
#[cfg(all(feature = "digest", feature = "cmac"))]
mod mac;
#[cfg(all(feature = "cipher", feature = "ctr"))]
mod streams;
