//! The promises about timing and size.

use crate::tools;
use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

pub fn constant_time(sh: &Shell) -> Result<()> {
    const LEAKED: i32 = 99;
    let valgrind = tools::tool(sh, "valgrind", "valgrind")?;
    cmd!(sh, "cargo build --quiet --locked --release --package probes --bin constant-time")
        .arg("--target-dir=target/valgrind")
        .env("RUSTFLAGS", "--cfg blockciphers_valgrind")
        .run()?;
    let flags = ["--quiet", "--exit-on-first-error=yes", &format!("--error-exitcode={LEAKED}")];
    let check = |backend: &str| {
        cmd!(sh, "{valgrind} {flags...} target/valgrind/release/constant-time {backend}").quiet()
    };
    for backend in ["bitsliced", "ssse3", "avx2", "aesni"] {
        check(backend).run().with_context(|| format!("{backend} did not pass"))?;
    }
    ensure!(
        check("table").ignore_status().output()?.status.code() == Some(LEAKED),
        "the check missed table's leak"
    );
    println!("table leaks, as it should, and no other backend does");
    Ok(())
}

pub fn timing(sh: &Shell, backend: &str) -> Result<()> {
    Ok(cmd!(sh, "cargo run --quiet --locked --release --package probes --bin timing -- {backend}")
        .run()?)
}

pub fn size(sh: &Shell) -> Result<()> {
    const LIMIT: usize = 12 << 10;
    let (target, nm) = ("thumbv7em-none-eabi", tools::llvm(sh, "nm")?);
    tools::cargo(sh, "build", target)?.args(["--package=firmware", "--release"]).run()?;
    let symbols =
        cmd!(sh, "{nm} --demangle --print-size --radix=d target/{target}/release/firmware")
            .read()?;
    // The entry point counts, because our generic code is inlined into it.
    let ours = symbols.lines().filter(|line| {
        ["blockciphers", "firmware", "_start"].iter().any(|name| line.contains(name))
    });
    let total: usize =
        ours.clone().filter_map(|line| line.split_whitespace().nth(1)?.parse::<usize>().ok()).sum();
    let unwanted = ours.clone().find(|line| {
        ["::table", "::reference", "::seed", "SBOX"].iter().any(|name| line.contains(name))
    });
    println!("AES-128-CTR takes {total} bytes on {target}, of at most {LIMIT}");
    ensure!(unwanted.is_none(), "it holds code that it never names: {unwanted:?}");
    ensure!((1..=LIMIT).contains(&total), "it is too large");
    Ok(())
}
