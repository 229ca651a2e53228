//! Names and sizes, as people type them.

use blockciphers::{Backend, CipherInfo, Mode, Padding};

/// Larger sizes are mistakes, and are refused before anything is allocated.
pub const MAX_SIZE: usize = 1 << 30;

pub fn named<T>(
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

pub fn mode(text: &str) -> Result<Mode, String> {
    named("mode", text, Mode::ALL.iter().map(|&mode| (mode.name(), mode))).map_err(|error| {
        let readings = [
            (
                "cfb",
                "mcrypt's and .NET's \"CFB\" is cfb8. OpenSSL's, and mcrypt's \"nCFB\", is cfb.",
            ),
            ("ofb", "mcrypt's \"OFB\" is ofb8. OpenSSL's, and mcrypt's \"nOFB\", is ofb."),
            ("cts", "OpenSSL's \"CTS\" is cbc-cs1. Java's and Kerberos's is cbc-cts."),
        ];
        let known = readings.iter().find(|(name, _)| text.to_lowercase().contains(name));
        known.map_or(error, |(_, readings)| format!("there is no such mode. {readings}"))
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

/// Reads `4096`, `4KiB` or `4 kb`. As in the papers, a kilobyte is 1,024 bytes however it is spelt.
pub fn size(text: &str) -> Result<usize, String> {
    size_up_to(text, 1).map(|bytes| bytes as usize)
}

pub fn size_or_zero(text: &str) -> Result<usize, String> {
    if text == "0" { Ok(0) } else { size(text) }
}

/// A size of memory, in KiB.
pub fn memory_kib(text: &str) -> Result<u32, String> {
    size_up_to(text, 1024).map(|bytes| (bytes >> 10) as u32)
}

fn size_up_to(text: &str, most_gib: u64) -> Result<u64, String> {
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
        Some(bytes) if bytes > (most_gib << 30) as f64 || bytes < 1.0 => {
            Err(format!("a size must be from 1 byte to {most_gib} GiB"))
        }
        // `1.500` could be meant either way.
        Some(bytes) if bytes.fract() == 0.0 && !(power == Some(0) && number.contains('.')) => {
            Ok(bytes as u64)
        }
        _ => Err("write a whole number of bytes, such as 4096, 4KiB or \"4 kb\"".into()),
    }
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
    fn names_ignore_case_and_get_a_suggestion() {
        assert_eq!(cipher("AES-256").unwrap().name(), "aes-256");
        assert!(cipher("aes256").unwrap_err().contains("Did you mean aes-256?"));
        assert!(mode("gmc").unwrap_err().contains("Did you mean gcm?"));
    }
}
