//! What a flag's bad value was probably meant to be.

use super::arguments::Raw;
use crate::data::value;
use blockciphers::{Error, Mode};
use data_encoding::HEXLOWER;

/// Without its tag, either mode is CTR from a counter that follows from the nonce.
pub fn about_no_tag(mode: Mode, nonce: Option<&[u8]>) -> String {
    let counter = match nonce {
        Some(nonce) if mode == Mode::Gcm && nonce.len() == 12 => {
            HEXLOWER.encode(&[nonce, &[0, 0, 0, 2]].concat())
        }
        Some(nonce) if mode == Mode::Ccm && (7..=13).contains(&nonce.len()) => {
            let width = 14 - nonce.len();
            HEXLOWER.encode(&[&[width as u8], nonce, &[0; 7][..width], &[1]].concat())
        }
        _ => "with the first counter block".into(),
    };
    format!(
        "{mode} needs a tag. Data without one is unauthenticated CTR, which --mode ctr32 --iv {counter} opens"
    )
}

/// For a value that is not hex, or not as long as `len`.
pub fn about_value(flag: &str, text: &str, len: Option<usize>) -> String {
    let is_base64 = value::base64(text).is_some_and(|bytes| Some(bytes.len()) == len);
    let (kind, prefix) = match (is_base64, len.is_none_or(|len| text.len() == len)) {
        _ if text.starts_with("base64:") || text.starts_with("text:") => return String::new(),
        (true, _) => ("base64", "base64:"),
        (false, true) => ("text", "text:"),
        (false, false)
            if flag == "key"
                && value::hex(text).is_err()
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
