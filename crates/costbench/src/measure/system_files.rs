//! The small text files of `/proc` and `/sys`.

use std::path::Path;

pub fn read(path: impl AsRef<Path>) -> Option<String> {
    std::fs::read_to_string(path).ok().map(|text| text.trim().to_owned())
}

pub fn number(path: impl AsRef<Path>) -> Option<f64> {
    read(path)?.parse().ok()
}

/// The value in the first line of the form `name: value`.
pub fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
    pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}
