//! Passwords, tokens and key files.

use super::output::{Kind, Output};
use crate::console::interrupt;
use crate::console::{Console, usage};
use crate::data::value;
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

pub fn read_password(path: &Path) -> Result<Zeroizing<String>> {
    password_in(&read_file(path)?, path)
}

/// A file's one line, without a byte order mark or line ends. Spaces count.
pub fn password_in(bytes: &[u8], path: &Path) -> Result<Zeroizing<String>> {
    let context = || format!("cannot use the password in {}", path.display());
    let text =
        Zeroizing::new(crate::console::text::decode(bytes).with_context(context)?.into_owned());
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

/// A key of `len` bytes: as `--key` takes it, or bare if the file is not text.
pub fn read_key(path: &Path, len: usize) -> Result<Zeroizing<Vec<u8>>> {
    const AS_TEXT: &str = "If the text itself is the key, write text: before it";
    let (bytes, name) = (read_file(path)?, path.display());
    // Random bytes are often valid UTF-16, but almost never UTF-8, or ASCII in UTF-16.
    let is_text = |text: &str| {
        (text.is_ascii() || str::from_utf8(&bytes).is_ok())
            && text.chars().all(|c| !c.is_control() || c.is_ascii_whitespace())
    };
    let Some(text) = crate::console::text::decode(&bytes).ok().filter(|text| is_text(text)) else {
        // Half of such bytes are zeros, so they would make a poor key, whatever they are.
        let is_unmarked_utf16 =
            bytes.chunks(2).all(|pair| matches!(pair, [0, b'\t'..=b'~'] | [b'\t'..=b'~', 0]));
        ensure!(
            bytes.is_empty() || !is_unmarked_utf16,
            "{name} is UTF-16 without a byte order mark; save it as UTF-8. {AS_TEXT}"
        );
        ensure!(bytes.len() == len, "{name} holds neither {len} bare bytes nor hex");
        return Ok(bytes.clone());
    };
    match value::value(text.trim_end_matches(['\r', '\n'])) {
        Ok(key) if key.len() != len && bytes.len() == len => Err(usage(format!(
            "the key in {name} must be {len} bytes long, not {}. {AS_TEXT}",
            key.len()
        ))),
        Ok(key) => Ok(key),
        Err(error) => bail!("{name} holds neither {len} bare bytes nor hex: {error}. {AS_TEXT}"),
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
