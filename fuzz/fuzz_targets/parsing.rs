//! Values and sizes: what is accepted means the same when written plainly.
#![no_main]

use costbench::internals::{parse_hex, parse_size, parse_value};

libfuzzer_sys::fuzz_target!(|text: &str| {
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
