//! The likely cause of a failure on some data, and the flag that mends it. A hint never changes what runs.

use super::arguments::Raw;
use super::keys::KeyAndIv;
use super::pump::Tail;
use super::text::{self, Form};
use super::{Job, salted};
use blockciphers::{AnyMode, Error, Mode, Padding};

/// How much of the input the hints look at.
pub const HEAD_LEN: u64 = 256;

/// Why a ciphertext is plainly not in the form that the flags say. Random bytes look so less than once in a million.
pub fn about_form(arguments: &Raw, head: &[u8]) -> Option<String> {
    let text = encoding_rs::UTF_8.decode(head).0;
    let symbols: Vec<_> = text.bytes().filter(|symbol| !symbol.is_ascii_whitespace()).collect();
    let hex_len =
        text::hex(&mut text.as_bytes().to_vec(), false).map_or(0, |(bytes, _)| bytes.len());
    let is_base64 =
        symbols.iter().all(|symbol| symbol.is_ascii_alphanumeric() || b"+/-_=".contains(symbol));
    let advice = match arguments.form() {
        Form::Bytes if symbols.starts_with(salted::MAGIC_IN_BASE64) && arguments.kdf.is_none() => {
            "is a Salted__ file in base64: use --base64, with --password-file and --kdf in place of the key and IV"
        }
        Form::Bytes if hex_len >= 4 => "looks like hex: add --hex",
        Form::Bytes if is_base64 && symbols.len() >= 12 => "looks like base64: add --base64",
        Form::Lines | Form::UrlSafe if hex_len >= 8 => {
            "looks like hex: use --hex in place of --base64"
        }
        _ => return None,
    };
    Some(format!("the input {advice}. If it is not, add --insist"))
}

pub fn about_header(arguments: &Raw, head: &[u8]) -> Option<String> {
    (head.starts_with(salted::MAGIC) && arguments.kdf.is_none()).then(|| {
        "The input starts with Salted__, as `openssl enc` and CryptoJS write it: use --password-file and --kdf in \
         place of the key and IV".into()
    })
}

fn is_text(bytes: &[u8]) -> bool {
    bytes.len() >= 8
        && bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

/// A mode that feeds back bytes and one that feeds back blocks share a name, and each decrypts the other's data
/// without an error. So this tries the start both ways.
pub fn about_feedback(arguments: &Raw, key_and_iv: &KeyAndIv, head: &[u8]) -> Option<String> {
    let mode = arguments.mode()?;
    let (other, meaning) = match mode {
        Mode::Cfb => (Mode::Cfb8, "mcrypt and .NET mean by \"CFB\""),
        Mode::Cfb8 => (Mode::Cfb, "OpenSSL and Java mean by \"CFB\""),
        Mode::Ofb => (Mode::Ofb8, "mcrypt means by \"OFB\""),
        Mode::Ofb8 => (Mode::Ofb, "OpenSSL and Java mean by \"OFB\""),
        _ => return None,
    };
    let gives_text = |mode| {
        let (key, iv) = (&key_and_iv.0, key_and_iv.1.as_deref()?);
        let keyed =
            AnyMode::new(arguments.cipher, mode, Padding::None, key, arguments.backend).ok()?;
        Some(is_text(keyed.decrypt(iv, &[], &mut head.to_vec()).ok()?))
    };
    (!gives_text(mode)? && gives_text(other)?)
        .then(|| format!("With --mode {other}, which is what {meaning}, it would be text"))
}

/// Two mistakes spoil only the end of a plaintext, and give no error.
pub fn about_end(job: &Job, Tail { bytes, output_len, .. }: &Tail) -> Option<String> {
    let (mode, block_len) = (job.keyed.mode(), job.keyed.cipher().block_len());
    let stolen_len = block_len + (output_len.checked_sub(1)? % block_len as u64) as usize + 1;
    let ends_badly = || {
        bytes
            .len()
            .checked_sub(stolen_len)
            .is_some_and(|body| is_text(&bytes[..body]) && !is_text(bytes))
    };
    let is_unpadded = job.keyed.padding() == Padding::None && job.own_padding.is_none();
    let looks_padded = || {
        let last = &bytes[bytes.len() % block_len..];
        output_len.is_multiple_of(block_len as u64)
            && !is_text(last)
            && Padding::Pkcs7.unpad(last, block_len).is_ok_and(is_text)
    };
    let hint = match mode {
        _ if job.encrypts => return None,
        Mode::CbcCts if ends_badly() => {
            "Only its end is not text. OpenSSL's \"CTS\" is --mode cbc-cs1"
        }
        Mode::CbcCs1 if ends_badly() => {
            "Only its end is not text. Java's and Kerberos's \"CTS\" is --mode cbc-cts"
        }
        _ if mode.allows_padding() && !mode.takes_padding() && is_unpadded && looks_padded() => {
            "It is text that ends in padding, which crypto-js and CryptoSwift add in every mode: add --padding pkcs7"
        }
        _ => return None,
    };
    Some(hint.into())
}

/// What else a wrong tag or bad padding may mean.
pub fn about_failure(arguments: &Raw, error: &anyhow::Error) -> Option<String> {
    let hint = match (error.downcast_ref()?, arguments.kdf) {
        (Error::BadPadding, Some(_)) => {
            "The file does not say how its key was derived, so check --kdf, --md and --iter too"
        }
        (Error::BadPadding, None) if arguments.pad_to.is_none() => {
            "If it was padded to more than a block, as WeChat pads to 32 bytes, add --pad-to"
        }
        (Error::Authentication, None) if !arguments.iv_first && arguments.iv.is_some() => {
            "If the nonce leads the data, use --iv-first in place of --iv"
        }
        _ => return None,
    };
    Some(hint.into())
}
