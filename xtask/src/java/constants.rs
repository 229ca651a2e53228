//! `Library.java`, which tells Java what Rust has decided, also where the native library cannot load.

use super::FOLDER;
use crate::c_interface::{CRATE, HEADER};
use crate::tools::{self, PROBES};
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn write(sh: &Shell, check: bool) -> Result<()> {
    let constants = |path: &str, pattern| {
        let (text, pattern) = (sh.read_file(path)?, regex_lite::Regex::new(pattern)?);
        let line = |found: regex_lite::Captures| {
            format!("  static final int {} = {};\n", &found[1], &found[2])
        };
        anyhow::Ok(pattern.captures_iter(&text).map(line).collect::<String>())
    };
    let operations =
        constants(&format!("{CRATE}/src/jni/session.rs"), r"pub const (\w+): i32 = (\d+)")?;
    let statuses = constants(HEADER, r"BLOCKCIPHERS_(STATUS_\w+) = (\d+)")?;
    let rules = cmd!(sh, "cargo run --quiet --locked {PROBES...} --bin=names java").read()?;
    let text = format!(
        "package blockciphers;

/** The library's operations, statuses and rules. {{@code cargo xtask header}} writes this file. */
final class Library {{
{operations}
{statuses}
  private Library() {{}}

  static Rules rulesOf(String mode) {{
    switch (mode) {{
{rules}
      default: throw new IllegalArgumentException(mode);
    }}
  }}
}}
"
    );
    tools::write_or_check(
        sh,
        &format!("{FOLDER}/src/blockciphers/Library.java"),
        &text,
        check,
        "header",
    )
}
