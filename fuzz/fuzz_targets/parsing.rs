//! Values, sizes and ciphertext as text: what is accepted means the same when written plainly.
#![no_main]

use costbench::internals::{TextReader, parse_hex, parse_size, parse_value};
use std::io::Read;

fn decode(text: &[u8], is_hex: bool) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    TextReader::new(text, is_hex).read_to_end(&mut bytes).ok().map(|_| bytes)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(decode(hex::encode(bytes).as_bytes(), true).as_deref(), Some(bytes));
    // The reader takes 64 KiB at a time, and where that ends must not matter.
    let late = [&[b'\n'; (1 << 16) - 7][..], bytes].concat();
    for is_hex in [false, true] {
        let decoded = decode(bytes, is_hex);
        assert!(!bytes.is_ascii() || decoded == decode(&late, is_hex));
    }
    let Ok(text) = str::from_utf8(bytes) else { return };
    if let Ok(bytes) = parse_hex(text) {
        assert_eq!(parse_hex(&hex::encode(&bytes)), Ok(bytes));
    }
    if let Ok(bytes) = parse_value(text) {
        assert_eq!(parse_value(&hex::encode(&bytes)), Ok(bytes));
    }
    assert_eq!(*parse_value(&format!("text:{text}")).unwrap(), text.as_bytes());
    if let Ok(size) = parse_size(text) {
        assert!((1..=1 << 30).contains(&size) && parse_size(&size.to_string()) == Ok(size));
    }
});
