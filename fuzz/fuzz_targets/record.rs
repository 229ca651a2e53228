//! Whatever loads as a record renders in every format, and its JSON loads again.
#![no_main]

use costbench::{Format, Record, render};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(record) = Record::parse(bytes) else { return };
    for format in [Format::Text, Format::Markdown, Format::Csv, Format::Html] {
        assert!(!render(&record, format).unwrap().contains('\u{1b}'));
    }
    let again = Record::parse(render(&record, Format::Json).unwrap().as_bytes()).unwrap();
    assert_eq!(again.measurements.len(), record.measurements.len());
});
