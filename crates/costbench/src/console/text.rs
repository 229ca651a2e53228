//! Text files as editors and shells save them.

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;

/// Decodes UTF-8 or UTF-16 that starts with an ASCII character, with or without a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (encoding, mark_len) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark_len..]);
    text.with_context(|| format!("it is not valid {} text", encoding.name()))
}

/// Names come from files, and must not steer a terminal or break a line.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
