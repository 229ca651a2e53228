//! Names, sizes and hex, as people type them.

use crate::case::Op;
use crate::papers::{self, Paper};
use blockciphers::{Backend, CipherInfo, Mode, Padding};
use zeroize::Zeroizing;

/// Larger sizes are mistakes, and are refused before anything is allocated.
pub const MAX_SIZE: usize = 1 << 30;

fn named<T>(
    kind: &str,
    text: &str,
    all: impl Iterator<Item = (&'static str, T)>,
) -> Result<T, String> {
    let (wanted, mut names) = (text.trim().to_lowercase(), Vec::new());
    for (name, value) in all {
        if name == wanted {
            return Ok(value);
        }
        names.push(name);
    }
    let closest =
        names.iter().min_by_key(|name| strsim::damerau_levenshtein(name, &wanted)).unwrap_or(&"");
    let choices = if names.len() > 20 {
        "`costbench list` has them all".into()
    } else {
        format!("Choose from {}", names.join(", "))
    };
    Err(format!("there is no such {kind}. Did you mean {closest}? {choices}."))
}

pub fn cipher(text: &str) -> Result<&'static CipherInfo, String> {
    named("cipher", text, CipherInfo::all().iter().map(|cipher| (cipher.name(), cipher)))
}

/// A list's item: one name, or `all`.
#[derive(Clone)]
pub struct Several<T>(pub Vec<T>);

fn or_all<T: Clone>(
    text: &str,
    all: impl Iterator<Item = T>,
    one: fn(&str) -> Result<T, String>,
) -> Result<Several<T>, String> {
    Ok(Several(if text.trim().eq_ignore_ascii_case("all") {
        all.collect()
    } else {
        vec![one(text)?]
    }))
}

pub fn ciphers(text: &str) -> Result<Several<&'static CipherInfo>, String> {
    or_all(text, CipherInfo::all().iter(), cipher)
}

pub fn modes(text: &str) -> Result<Several<Mode>, String> {
    or_all(text, Mode::ALL.iter().copied(), mode)
}

pub fn ops(text: &str) -> Result<Several<Op>, String> {
    const OPS: [(&str, Op); 4] = [
        ("encrypt", Op::Encrypt),
        ("decrypt", Op::Decrypt),
        ("key-setup", Op::KeySetup),
        ("mac", Op::Mac),
    ];
    or_all(text, OPS.iter().map(|&(_, op)| op), |text| named("operation", text, OPS.into_iter()))
}

/// `all` is those that this CPU runs.
pub fn backends(text: &str) -> Result<Several<Backend>, String> {
    or_all(text, Backend::available(), backend)
}

pub fn flatten<T: Copy>(list: &[Several<T>]) -> impl Iterator<Item = T> + Clone {
    list.iter().flat_map(|item| item.0.iter().copied())
}

pub fn mode(text: &str) -> Result<Mode, String> {
    named("mode", text, Mode::ALL.iter().map(|&mode| (mode.name(), mode))).map_err(|error| {
        match text.to_lowercase().contains("cfb") {
            true => "there is no such mode. mcrypt's and .NET's \"CFB\" is cfb8. OpenSSL's, and mcrypt's \"nCFB\", is cfb.".into(),
            false => error,
        }
    })
}

pub fn padding(text: &str) -> Result<Padding, String> {
    named("padding", text, Padding::ALL.iter().map(|&padding| (padding.name(), padding)))
}

pub fn backend(text: &str) -> Result<Backend, String> {
    named(
        "backend",
        text,
        [Backend::Auto].iter().chain(Backend::ALL).map(|&backend| (backend.name(), backend)),
    )
}

pub fn paper(text: &str) -> Result<&'static Paper, String> {
    named("paper", text, papers::ALL.iter().map(|paper| (paper.name, paper)))
}

/// Reads `4096`, `4KiB` or `4 kb`. As in the papers, a kilobyte is 1,024 bytes however it is spelt.
pub fn size(text: &str) -> Result<usize, String> {
    let text = text.trim().to_lowercase();
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let power = match unit.trim() {
        "" | "b" | "bytes" => Some(0),
        unit => ["k", "m", "g", "t"].iter().zip(1..).find_map(|(prefix, power)| {
            matches!(unit.strip_prefix(prefix)?, "" | "b" | "ib").then_some(power)
        }),
    };
    let bytes =
        number.parse::<f64>().ok().zip(power).map(|(number, power)| number * 1024_f64.powi(power));
    match bytes {
        Some(bytes) if bytes > MAX_SIZE as f64 || bytes < 1.0 => {
            Err("a size must be from 1 byte to 1 GiB".into())
        }
        // `1.500` could be meant either way.
        Some(bytes) if bytes.fract() == 0.0 && !(power == Some(0) && number.contains('.')) => {
            Ok(bytes as usize)
        }
        _ => Err("write a whole number of bytes, such as 4096, 4KiB or \"4 kb\"".into()),
    }
}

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

/// With or without its padding.
pub fn base64(text: &str) -> Option<Zeroizing<Vec<u8>>> {
    data_encoding::BASE64_NOPAD
        .decode(text.trim().trim_end_matches('=').as_bytes())
        .ok()
        .map(Zeroizing::new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        for text in ["4096", "4KiB", "4 kb", " 4K ", "4096 B", "0.00390625MiB"] {
            assert_eq!(size(text), Ok(4096), "{text}");
        }
        for text in
            ["", "0", "-1", "1.5", "1.000", "4 kg", "2GiB", "99999999999999999999999", "1e3", "é"]
        {
            assert!(size(text).is_err(), "{text}");
        }
    }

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

    #[test]
    fn names_ignore_case_and_get_a_suggestion() {
        assert_eq!(cipher("AES-256").unwrap().name(), "aes-256");
        assert!(cipher("aes256").unwrap_err().contains("Did you mean aes-256?"));
        assert!(mode("gmc").unwrap_err().contains("Did you mean gcm?"));
    }
}
