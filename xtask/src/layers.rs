//! Imports run one way: a module uses only what stands in a lower layer.

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use xshell::Shell;

/// Each crate's modules, from the lowest layer up. Modules of one layer do not use each other.
const CRATES: [(&str, &[&[&str]]); 2] = [
    (
        "blockciphers",
        &[
            &["unroll", "backend", "mode"],
            &["error", "field"],
            &["bytes"],
            &["block", "checks", "word"],
            &["ciphers", "arch"],
            &["kernels", "padding"],
            &["engine"],
            &["key"],
            &["modes", "research"],
            &["armv7", "catalogue", "rustcrypto"],
            &["any", "names"],
            &["describe"],
        ],
    ),
    (
        "costbench",
        &[
            &["console"],
            &["analysis"],
            &["record"],
            &["document", "measure"],
            &["data", "papers"],
            &["report"],
            &["cli"],
            &["embed"],
        ],
    ),
];

pub fn check(sh: &Shell) -> Result<()> {
    let mut faults = Vec::new();
    for (name, layers) in CRATES {
        let root = sh.current_dir().join("crates").join(name).join("src");
        for file in walkdir::WalkDir::new(&root) {
            let path = file?.into_path();
            let parts: Vec<_> =
                path.strip_prefix(&root)?.iter().filter_map(|part| part.to_str()).collect();
            if parts.last().is_some_and(|last| last.ends_with(".rs"))
                && !["lib.rs", "main.rs"].contains(&parts[0])
            {
                let found = upward(layers, &parts, &sh.read_file(&path)?)?;
                faults.extend(
                    found.iter().map(|import| format!("{name}: {} uses {import}", parts.join("/"))),
                );
            }
        }
    }
    ensure!(faults.is_empty(), "these imports do not go down a layer:\n{}", faults.join("\n"));
    println!("imports run one way");
    Ok(())
}

/// What a file names at the crate's root that is not below it. An item re-exported there would hide
/// its layer, so that counts too.
fn upward(layers: &[&[&str]], path: &[&str], source: &str) -> Result<Vec<String>> {
    let layer = |module: &str| layers.iter().position(|layer| layer.contains(&module));
    let own = path[0].trim_end_matches(".rs");
    let own_layer = layer(own).with_context(|| format!("{own} is in no layer"))?;
    let code =
        Regex::new(r"(?m)^\s*//.*$|(?s)#\[cfg\(test\)\]\nmod \w+ \{.*")?.replace_all(source, "");
    let depth = path.len() - usize::from(path.last() == Some(&"mod.rs"));
    let from_root =
        Regex::new(&format!(r"(?m)(?:\bcrate::|^use (?:super::){{{depth}}})(\w+|\{{[^;]*;|\*)"))?;
    let first_names = Regex::new(r"(?:^|[{,]\s*)([\w*]+)(?:::\{[^}]*\})?")?;
    let paths = from_root.captures_iter(&code).map(|found| found[1].to_owned()).collect::<Vec<_>>();
    let names = paths
        .iter()
        .flat_map(|path| first_names.captures_iter(path))
        .map(|found| found[1].to_owned());
    Ok(names
        .filter(|name| name != own && layer(name).is_none_or(|layer| layer >= own_layer))
        .collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_way_up_is_seen() {
        let upward = |path: &[&str], source| {
            super::upward(&[&["low"], &["mid", "peer"], &["top"]], path, source).unwrap()
        };
        assert!(
            upward(
                &["mid.rs"],
                "use crate::low::{A, B};\n/// [`crate::top`]\nuse crate::{low::{A, B}, mid};"
            )
            .is_empty()
        );
        assert_eq!(
            upward(&["mid.rs"], "use crate::{low, top::A};\nfn f() { crate::peer::g() }"),
            ["top", "peer"]
        );
        assert_eq!(
            upward(&["mid", "a.rs"], "use super::b;\nuse super::super::top;\nuse crate::Item;"),
            ["top", "Item"]
        );
        assert_eq!(upward(&["mid", "mod.rs"], "use super::*;"), ["*"]);
    }
}
