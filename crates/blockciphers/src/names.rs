//! Parsing the names of things chosen at run time, in either case.

use crate::backend::Backend;
use crate::error::Error;
use crate::mode::Mode;
use crate::padding::Padding;
use core::str::FromStr;

/// The one of `all` that has this name.
#[inline]
fn find<T: Copy>(
    kind: &'static str,
    all: impl IntoIterator<Item = T>,
    name_of: impl Fn(T) -> &'static str,
    name: &str,
) -> Result<T, Error> {
    let found = all.into_iter().find(|&item| name_of(item).eq_ignore_ascii_case(name));
    found.ok_or(Error::UnknownName { kind })
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        find("backend", Self::ALL.iter().copied().chain([Self::Auto]), Self::name, name)
    }
}

impl FromStr for Mode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        find("mode", Self::ALL.iter().copied(), Self::name, name)
    }
}

impl FromStr for Padding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        find("padding", Self::ALL.iter().copied(), Self::name, name)
    }
}
