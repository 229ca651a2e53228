//! The header of `openssl enc`, and its ways to make a key from a password.

use super::arguments::Kdf;
use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};
use std::io::Read;
use zeroize::Zeroizing;

pub const MAGIC: &[u8; 8] = b"Salted__";
/// How base64 of the magic starts.
pub const MAGIC_IN_BASE64: &[u8] = b"U2FsdGVkX1";

pub struct Header {
    salt: [u8; 8],
}

impl Header {
    pub fn new() -> Result<Self> {
        let mut salt = [0; 8];
        blockciphers_file::random_token(&mut salt)?;
        Ok(Self { salt })
    }

    pub fn read(input: &mut dyn Read) -> Result<Self> {
        let mut start = Vec::new();
        input.take(16).read_to_end(&mut start).context("cannot read the input")?;
        match start.strip_prefix(MAGIC).map(<[u8; 8]>::try_from) {
            Some(Ok(salt)) => Ok(Self { salt }),
            Some(Err(_)) => bail!("the input ends inside its Salted__ header"),
            None if super::hints::text(&start)
                .trim_start()
                .as_bytes()
                .starts_with(&MAGIC_IN_BASE64[..6]) =>
            {
                bail!("the input is a Salted__ file in base64; add --base64")
            }
            None => bail!(
                "the input does not start with Salted__, so it needs --key and --iv in place of --kdf"
            ),
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        [*MAGIC, self.salt].concat()
    }

    /// Fills `output` with the key and then the IV.
    pub fn derive(&self, kdf: Kdf, password: &[u8], iterations: u32, output: &mut [u8]) {
        match kdf {
            Kdf::Pbkdf2 => pbkdf2::pbkdf2_hmac::<Sha256>(password, &self.salt, iterations, output),
            Kdf::Sha256 => self.bytes_to_key::<Sha256>(password, output),
            Kdf::Md5 => self.bytes_to_key::<md5::Md5>(password, output),
        }
    }

    /// OpenSSL's `EVP_BytesToKey`, with one iteration.
    fn bytes_to_key<D: Digest>(&self, password: &[u8], output: &mut [u8]) {
        let mut previous = Zeroizing::new(Vec::new());
        for part in output.chunks_mut(<D as Digest>::output_size()) {
            let hash =
                D::new_with_prefix(&*previous).chain_update(password).chain_update(self.salt);
            previous = Zeroizing::new(hash.finalize().to_vec());
            part.copy_from_slice(&previous[..part.len()]);
        }
    }
}
