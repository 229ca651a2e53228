//! The lists of names that the measuring commands take.

use crate::console::parse::{backend, cipher, mode, named};
use crate::papers::{self, Paper};
use crate::record::case::Op;
use blockciphers::{Backend, CipherInfo, Mode};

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

pub fn paper(text: &str) -> Result<&'static Paper, String> {
    named("paper", text, papers::ALL.iter().map(|paper| (paper.name, paper)))
}
