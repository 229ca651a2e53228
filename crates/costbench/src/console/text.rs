//! Text from users' files.

use anyhow::{Result, ensure};
use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 after a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(
        !is_malformed && !text.contains('\0'),
        "it is not valid UTF-8 text, nor UTF-16 with a byte order mark"
    );
    Ok(text)
}

/// Names come from files, and must not steer a terminal or break a line.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
