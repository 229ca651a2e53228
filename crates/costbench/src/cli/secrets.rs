//! Passwords, tokens and key files.

use super::console::{Console, usage};
use super::output::{Kind, Output};
use super::parse;
use crate::interrupt;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use zeroize::Zeroizing;

/// Nothing longer is a secret. It is more likely the wrong file.
const MAX_LEN: usize = 64 << 10;

pub fn read_file(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(MAX_LEN + 2));
    let read =
        File::open(path).and_then(|file| file.take(MAX_LEN as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() <= MAX_LEN,
        "{} is too long to be a key, password or token",
        path.display()
    );
    Ok(bytes)
}

/// The file's one line, without a byte order mark or line ends. Spaces count.
pub fn read_password(path: &Path) -> Result<Zeroizing<String>> {
    let bytes = read_file(path)?;
    let context = || format!("cannot use the password in {}", path.display());
    let text = Zeroizing::new(crate::text::decode(&bytes).with_context(context)?.into_owned());
    let password = text.trim_end_matches(['\r', '\n']);
    ensure!(!password.contains(['\r', '\n']), "{}: it has more than one line", context());
    ensure!(!password.is_empty(), "{}: it is empty", context());
    Ok(Zeroizing::new(password.into()))
}

pub fn ask_password(twice: bool) -> Result<Zeroizing<String>> {
    interrupt::remember_terminal();
    let ask = |prompt| {
        rpassword::prompt_password(prompt).map(Zeroizing::new).map_err(|error| match error.kind() {
            ErrorKind::Interrupted | ErrorKind::UnexpectedEof => anyhow!("no password was given"),
            _ => usage("cannot ask for a password without a terminal; use --password-file"),
        })
    };
    let password = ask("Password: ")?;
    ensure!(!twice || password == ask("Again: ")?, "the two passwords differ");
    Ok(password)
}

/// A key of `len` bytes: bare, or as `--key` takes it.
pub fn read_key(path: &Path, len: usize) -> Result<Zeroizing<Vec<u8>>> {
    let bytes = read_file(path)?;
    let as_hex = crate::text::decode(&bytes)
        .map_err(|error| error.to_string())
        .and_then(|text| parse::value(text.trim_end_matches(['\r', '\n'])));
    match as_hex {
        // Hex of the wrong length is a mistake, even if the file happens to have `len` bytes.
        Ok(key)
            if bytes.len() != len
                || !bytes.starts_with(b"text:") && !bytes.starts_with(b"base64:") =>
        {
            Ok(key)
        }
        Ok(_) => Ok(bytes),
        Err(_) if bytes.len() == len => Ok(bytes),
        Err(error) => bail!("{} holds neither {len} bare bytes nor hex: {error}", path.display()),
    }
}

pub fn write_token(path: &Path, len: usize, console: &mut Console) -> Result<()> {
    if len != 64 && len != 128 {
        return Err(usage("a token has 64 or 128 bytes"));
    }
    let mut token = Zeroizing::new(vec![0; len]);
    blockciphers_file::random_token(&mut token)?;
    interrupt::listen(false);
    Output::open(Some(path), Kind::Token)?.finish(&token, console)
}
