//! Writes SEED-CBC that OpenSSL can read:
//!
//! ```sh
//! cargo run --example seed_cbc | openssl enc -d -seed-cbc -provider legacy -provider default \
//!     -K 000102030405060708090a0b0c0d0e0f -iv 0f0e0d0c0b0a09080706050403020100
//! ```

use blockciphers::{Cbc, Padding, Seed};
use std::io::Write;

fn main() -> anyhow::Result<()> {
    // Real keys are random, and so is each message's IV.
    let key = std::array::from_fn(|i| i as u8);
    let iv = std::array::from_fn(|i| 15 - i as u8);
    let message = b"SEED, as OpenSSL reads it\n";

    let mut buffer = [0; 64];
    buffer[..message.len()].copy_from_slice(message);
    let ciphertext = Cbc::new(Seed::new(&key), &iv).encrypt_padded(
        &mut buffer,
        message.len(),
        Padding::Pkcs7,
    )?;
    Ok(std::io::stdout().write_all(ciphertext)?)
}
