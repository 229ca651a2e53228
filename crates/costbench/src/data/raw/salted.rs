//! The ways of `openssl enc`: its header, its reading of a password file, and its keys from a password.

use super::arguments::{Kdf, Md, PasswordAs, Raw};
use crate::console::usage;
use crate::data::{secrets, value};
use anyhow::{Context, Result, bail, ensure};
use md5::Md5;
use pbkdf2::pbkdf2_hmac;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};
use std::io::Read;
use std::path::Path;
use zeroize::Zeroizing;

pub const MAGIC: &[u8; 8] = b"Salted__";
/// How base64 of the magic starts.
pub const MAGIC_IN_BASE64: &[u8] = b"U2FsdGVkX1";
pub const SALT_LEN: usize = 8;
/// OpenSSL reads no more of a password file.
const LONGEST_PASSWORD: usize = 1023;

/// Reads the header, and returns its salt.
pub fn read_salt(input: &mut dyn Read) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    input.take(16).read_to_end(&mut start).context("cannot read the input")?;
    match start.strip_prefix(MAGIC) {
        Some(salt) if salt.len() == SALT_LEN => Ok(salt.into()),
        Some(_) => bail!("the input ends inside its Salted__ header"),
        None => bail!(
            "the input does not start with Salted__. If it was made with -nosalt or -S, add --salt none or --salt HEX. \
             If it was made without a password, use --key and --iv in place of --kdf"
        ),
    }
}

/// What `--salt` gives.
pub fn parse_salt(text: &str, kdf: Kdf) -> Result<Vec<u8>> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(Vec::new());
    }
    let salt = value::value(text).map_err(|error| usage(format!("--salt: {error}")))?;
    if salt.len() < SALT_LEN || salt.len() > SALT_LEN && kdf != Kdf::Pbkdf2 {
        return Err(usage(
            "--salt takes 8 bytes. OpenSSL fills a shorter -S with zeros and cuts a longer one, so write that",
        ));
    }
    Ok(salt.to_vec())
}

/// Without `reading`, the file must give the same password both ways.
pub fn read_password(path: &Path, reading: Option<PasswordAs>) -> Result<Zeroizing<Vec<u8>>> {
    let (file, name) = (secrets::read_file(path)?, path.display());
    let line = file.split(|byte| b"\n\0".contains(byte)).next().unwrap_or_default();
    let line = &line[..line.len().min(LONGEST_PASSWORD)];
    let text =
        secrets::password_in(&file, path).map(|text| Zeroizing::new(text.as_bytes().to_vec()));
    let cause = match (reading, &text) {
        (Some(PasswordAs::Text), _) => return text,
        (Some(PasswordAs::Bytes), _) => {
            ensure!(!line.is_empty(), "cannot use the password in {name}: its first line is empty");
            return Ok(Zeroizing::new(line.into()));
        }
        (None, Ok(same)) if **same == line => return text,
        (None, Err(_)) if line.is_empty() => return text,
        (None, Err(error)) => {
            return Err(usage(format!("{error:#}. --password-as bytes reads it as OpenSSL does")));
        }
        (None, Ok(_)) if encoding_rs::Encoding::for_bom(&file).is_some() => {
            "starts with a byte order mark"
        }
        (None, Ok(_)) if line.ends_with(b"\r") => "ends its line with a CR",
        (None, Ok(_)) => "is longer than the 1,023 bytes that OpenSSL reads",
    };
    Err(usage(format!(
        "{name} {cause}, so it has two readings. Add --password-as bytes for OpenSSL's on Unix, or --password-as text \
         for the text that an editor shows"
    )))
}

/// Fills `output` with the key and then the IV.
pub fn derive(arguments: &Raw, kdf: Kdf, password: &[u8], salt: &[u8], output: &mut [u8]) {
    let iterations = arguments.iter.map_or(10_000, u32::from);
    match (kdf, arguments.md.unwrap_or(Md::Sha256)) {
        (Kdf::Pbkdf2, Md::Md5) => pbkdf2_hmac::<Md5>(password, salt, iterations, output),
        (Kdf::Pbkdf2, Md::Sha1) => pbkdf2_hmac::<Sha1>(password, salt, iterations, output),
        (Kdf::Pbkdf2, Md::Sha256) => pbkdf2_hmac::<Sha256>(password, salt, iterations, output),
        (Kdf::Pbkdf2, Md::Sha512) => pbkdf2_hmac::<Sha512>(password, salt, iterations, output),
        (Kdf::Md5, _) => bytes_to_key::<Md5>(password, salt, output),
        (Kdf::Sha1, _) => bytes_to_key::<Sha1>(password, salt, output),
        (Kdf::Sha256, _) => bytes_to_key::<Sha256>(password, salt, output),
        (Kdf::Sha512, _) => bytes_to_key::<Sha512>(password, salt, output),
    }
}

/// OpenSSL's `EVP_BytesToKey`, with one iteration.
fn bytes_to_key<D: Digest>(password: &[u8], salt: &[u8], output: &mut [u8]) {
    let mut previous = Zeroizing::new(Vec::new());
    for part in output.chunks_mut(<D as Digest>::output_size()) {
        let hash = D::new_with_prefix(&*previous).chain_update(password).chain_update(salt);
        previous = Zeroizing::new(hash.finalize().to_vec());
        part.copy_from_slice(&previous[..part.len()]);
    }
}
