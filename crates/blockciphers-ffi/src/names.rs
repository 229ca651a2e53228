//! The library's names as static C strings.

use blockciphers::{Backend, CipherInfo};
use core::ffi::c_char;

/// Room for the longest name and a zero.
type Name = [u8; 20];

const fn terminated(name: &str) -> Name {
    let mut bytes: Name = [0; _];
    assert!(name.len() < bytes.len(), "a name needs a zero after it");
    bytes.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
    bytes
}

/// A static list with each item's name.
macro_rules! names_of {
    ($all:expr) => {{
        static NAMES: [Name; $all.len()] = {
            let (mut names, mut index) = ([terminated(""); $all.len()], 0);
            while index < names.len() {
                names[index] = terminated($all[index].name());
                index += 1;
            }
            names
        };
        &NAMES
    }};
}

fn find<T: PartialEq>(all: &[T], names: &'static [Name], item: &T) -> *const c_char {
    all.iter()
        .zip(names)
        .find(|(other, _)| *other == item)
        .map_or(c"".as_ptr(), |(_, name)| name.as_ptr().cast())
}

pub fn backend(backend: Backend) -> *const c_char {
    find(Backend::ALL, names_of!(Backend::ALL), &backend)
}

pub fn cipher(cipher: &CipherInfo) -> *const c_char {
    find(CipherInfo::all(), names_of!(CipherInfo::all()), cipher)
}
