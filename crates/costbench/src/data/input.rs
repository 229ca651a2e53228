//! The data that a command reads.

use super::paths::{duplicate, is_standard, metadata};
use anyhow::{Context, Result, ensure};
use blockciphers_file::disk::Source;
use std::fs::File;
use std::path::Path;

/// A file, or standard input for `-` or nothing.
pub fn open(path: Option<&Path>) -> Result<Source> {
    let path = path.filter(|path| !is_standard(path));
    let open = || {
        // `Stdin` would pass off a descriptor that cannot be read as an empty one.
        let file = path.map_or_else(|| duplicate(0), File::open)?;
        ensure!(!metadata(&file)?.is_some_and(|found| found.is_dir()), "it is a folder");
        Ok(Source::new(file)?)
    };
    let name = path.unwrap_or(Path::new("standard input"));
    open().with_context(|| format!("cannot read {}", name.display()))
}
