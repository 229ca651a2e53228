//! The likely cause of a failure, and the flag that mends it. A hint never changes what runs.

use super::super::parse;
use super::arguments::Raw;
use super::keys::Secret;
use super::{Job, salted};
use blockciphers::{Error, Mode};

/// How much of the input the hints look at.
pub const HEAD_LEN: u64 = 256;

/// The start of a file, as the text that it may be.
pub fn text(head: &[u8]) -> String {
    encoding_rs::UTF_8.decode(head).0.into_owned()
}

pub fn about_input(arguments: &Raw, head: &[u8]) -> Option<String> {
    let text = text(head);
    let symbols: Vec<_> = text.bytes().filter(|symbol| !symbol.is_ascii_whitespace()).collect();
    let all = |is_symbol: fn(&u8) -> bool| {
        !arguments.base64 && symbols.len() >= 12 && symbols.iter().all(is_symbol)
    };
    let password = "--password-file and --kdf (pbkdf2, sha256 or md5) in place of the key and IV";
    Some(if head.starts_with(salted::MAGIC) {
        format!(
            "The input starts with Salted__, as `openssl enc` and CryptoJS write it: use {password}"
        )
    } else if symbols.starts_with(salted::MAGIC_IN_BASE64) {
        format!("The input is a Salted__ file in base64: use --base64, with {password}")
    } else if all(u8::is_ascii_hexdigit) {
        "The input looks like hex: turn it into bytes first, as `xxd -r -p` does".into()
    } else if all(|symbol| symbol.is_ascii_alphanumeric() || b"+/=".contains(symbol)) {
        "The input looks like base64: add --base64".into()
    } else {
        return None;
    })
}

/// Either CFB decrypts the other's data without an error, so this tries the start both ways.
pub fn about_cfb(arguments: &Raw, secret: &Secret, job: &Job, head: &[u8]) -> Option<String> {
    let (other, meaning) = match arguments.mode? {
        Mode::Cfb => (Mode::Cfb8, "mcrypt and .NET"),
        Mode::Cfb8 => (Mode::Cfb, "OpenSSL and Java"),
        _ => return None,
    };
    let gives_text = |job: &Job| {
        let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        job.keyed
            .decrypt(&job.iv, &[], &mut head.to_vec())
            .is_ok_and(|data| data.len() >= 8 && data.iter().all(is_text))
    };
    let alternative = arguments.job(other, secret.key_and_iv(arguments, other, None).ok()?).ok()?;
    (!gives_text(job) && gives_text(&alternative)).then(|| {
        format!("With --mode {other}, which is what {meaning} mean by \"CFB\", it would be text")
    })
}

/// For a value that is not hex, or not as long as `len`.
pub fn about_value(flag: &str, text: &str, len: Option<usize>) -> String {
    let is_base64 = parse::base64(text).is_some_and(|bytes| Some(bytes.len()) == len);
    let (kind, prefix) = match (is_base64, len.is_none_or(|len| text.len() == len)) {
        _ if text.starts_with("base64:") || text.starts_with("text:") => return String::new(),
        (true, _) => ("base64", "base64:"),
        (false, true) => ("text", "text:"),
        (false, false)
            if flag == "key"
                && parse::hex(text).is_err()
                && text.contains(|c: char| c.is_alphabetic() && !c.is_ascii_hexdigit()) =>
        {
            return ". If it is a password, use --password-file and --kdf".into();
        }
        (false, false) => return String::new(),
    };
    format!(". It looks like {kind}: if so, write --{flag} {prefix}…")
}

/// Text can be valid hex too, of half the length.
pub fn about_length(arguments: &Raw, error: Error) -> String {
    match (error, &arguments.key, &arguments.iv) {
        (Error::KeyLength { expected, .. }, Some(key), _) => {
            about_value("key", key, Some(expected))
        }
        (Error::IvLength { maximum, .. }, _, Some(iv)) => about_value("iv", iv, Some(maximum)),
        _ => String::new(),
    }
}
