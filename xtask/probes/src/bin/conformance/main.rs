//! Runs every file in a folder of test vectors on every backend: `conformance DIR [--quick]`.

mod further;
mod json;
mod text;

use anyhow::{Context, Result, ensure};
use blockciphers::Backend;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What became of one case. A failure is an error.
enum Outcome {
    Passed,
    Skipped(&'static str),
}

/// Runs `check` on each backend.
fn everywhere(check: impl Fn(Backend) -> Result<()>) -> Result<Outcome> {
    Backend::available()
        .try_for_each(|backend| check(backend).with_context(|| format!("on {backend}")))?;
    Ok(Outcome::Passed)
}

fn files(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let path = entry?.path();
        if path.is_dir() {
            files(&path, found)?;
        } else if path.extension().is_none_or(|extension| extension != "md") {
            found.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("name the folder of vectors")?);
    let (quick, mut paths) = (std::env::args().any(|argument| argument == "--quick"), Vec::new());
    files(&folder, &mut paths)?;
    ensure!(!paths.is_empty(), "{} has no vectors", folder.display());
    paths.sort();
    let (mut passed, mut skipped) = (0, BTreeMap::new());
    for path in &paths {
        let name = path.strip_prefix(&folder)?.to_string_lossy().to_lowercase();
        let run = |text: String| {
            if name.ends_with(".json") { json::run(&text) } else { text::run(&name, &text, quick) }
        };
        let outcomes = std::fs::read_to_string(path)
            .map_err(Into::into)
            .and_then(run)
            .context(name.clone())?;
        ensure!(!outcomes.is_empty(), "{name} yields no cases");
        for outcome in outcomes {
            match outcome {
                Outcome::Passed => passed += 1,
                Outcome::Skipped(reason) => *skipped.entry(reason).or_insert(0) += 1,
            }
        }
    }
    println!(
        "{} files, on each of: {}",
        paths.len(),
        Backend::available().map(Backend::name).collect::<Vec<_>>().join(", ")
    );
    skipped.iter().for_each(|(reason, count)| println!("skipped {count}: {reason}"));
    println!("conformance: {passed} passed, 0 failed, {} skipped", skipped.values().sum::<usize>());
    Ok(())
}
