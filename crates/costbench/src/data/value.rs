//! Keys, IVs and other bytes, as people write them.

use data_encoding::{BASE64, Encoding};
use zeroize::Zeroizing;

/// Reads hex in either case, in groups split by spaces, colons or commas, each with or without `0x`.
/// Its errors never repeat the text, which may be a key.
pub fn hex(text: &str) -> Result<Zeroizing<Vec<u8>>, String> {
    let mut digits = Zeroizing::new(String::with_capacity(text.len()));
    for group in text.split(|c: char| c.is_whitespace() || c == ':' || c == ',') {
        let group = group.strip_prefix("0x").or(group.strip_prefix("0X")).unwrap_or(group);
        if let Some(offset) = group.find(|c: char| !c.is_ascii_hexdigit()) {
            return Err(format!(
                "hex digit {} is not one of 0-9 and a-f",
                digits.len() + offset + 1
            ));
        }
        // A lone digit could be half of a byte or a whole one without its leading zero.
        if group.len() % 2 == 1 {
            return Err("hex needs two digits for each byte".into());
        }
        digits.push_str(group);
    }
    let mut bytes = Zeroizing::new(vec![0; digits.len() / 2]);
    hex::decode_to_slice(&*digits, &mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes)
}

/// Reads hex, or what follows `base64:` or `text:`. Its errors never repeat the text.
pub fn value(text: &str) -> Result<Zeroizing<Vec<u8>>, String> {
    if let Some(text) = text.strip_prefix("text:") {
        Ok(Zeroizing::new(text.into()))
    } else if let Some(encoded) = text.strip_prefix("base64:") {
        base64(encoded).ok_or("what follows base64: is not base64".into())
    } else {
        hex(text)
    }
}

/// In either alphabet, with or without its padding.
pub fn base64(text: &str) -> Option<Zeroizing<Vec<u8>>> {
    either_base64(None)
        .decode(text.trim().trim_end_matches('=').as_bytes())
        .ok()
        .map(Zeroizing::new)
}

/// Reads the standard and the URL-safe alphabet. Like most decoders, it ignores the last symbol's spare bits.
pub fn either_base64(padding: Option<char>) -> Encoding {
    let mut settings = BASE64.specification();
    (settings.translate.from, settings.translate.to) = ("-_".into(), "+/".into());
    (settings.padding, settings.check_trailing_bits) = (padding, false);
    settings.encoding().expect("the settings are valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_spellings() {
        for text in
            ["00abff", "00ABff\r\n", "0x00abff", "00:ab:ff", "00 ab\nff", "0x00, 0xAB, 0XFF"]
        {
            assert_eq!(*hex(text).unwrap(), [0, 0xab, 0xff], "{text}");
        }
        for text in ["0ab", "0:a", "zz", "00é"] {
            assert!(hex(text).is_err(), "{text}");
        }
    }
}
