//! The library on microcontrollers: its results, its stack, and its multiplies.
//!
//! qemu 7.2 cannot start a Cortex-M in user mode, so the same Thumb-2 code runs on a model of a Cortex-A15.

use crate::tools::{self, ARMV7};
use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use std::collections::BTreeMap;
use xshell::{Cmd, Shell, cmd};

const M3: &str = "thumbv7m-none-eabi";
const M4: &str = "thumbv7em-none-eabi";
const FLAGS: [&str; 4] =
    ["--release", "--package=firmware", "--bin=every-mode", "--features=every-cipher"];
const STACK_LIMIT: u32 = 8704;
const EVERY_CIPHER: u8 = u8::MAX;

pub fn test(sh: &Shell) -> Result<()> {
    // The reference backend has little to do, so building it quickly matters more.
    let plain = "--config=profile.release.opt-level=0";
    let expected = cmd!(sh, "cargo run --quiet --locked {plain} {FLAGS...}")
        .stdin([0, EVERY_CIPHER])
        .output()?
        .stdout;
    for target in [M3, M4] {
        tools::cargo(sh, "build", target)?.args(FLAGS).run()?;
        let report = qemu(sh)?.arg(program(target)).stdin([0, EVERY_CIPHER]).output()?.stdout;
        let (checksum, depth) = report.split_at_checked(4).context("it reported nothing")?;
        let depth = u32::from_le_bytes(depth.try_into()?);
        ensure!(checksum == expected, "{target} disagrees with the reference backend");
        println!(
            "{target}: the known answers and every cipher and mode are right, in {depth} bytes of stack"
        );
        ensure!(depth <= STACK_LIMIT, "that is over {STACK_LIMIT}");
    }
    let leaks = secret_multiplies(sh, M3, EVERY_CIPHER)?;
    ensure!(leaks.is_empty(), "on a Cortex-M3, a long multiply takes a secret in {leaks:?}");
    // Stepping is slow, and one cipher is enough to show that the check can fail.
    ensure!(
        !secret_multiplies(sh, M4, 1)?.is_empty(),
        "the check missed the Cortex-M4's multiplies"
    );
    println!("No long multiply takes a secret on {M3}. Some do on {M4}, where they are safe");
    Ok(())
}

fn program(target: &str) -> String {
    format!("target/{target}/release/every-mode")
}

fn qemu(sh: &Shell) -> Result<Cmd<'_>> {
    ARMV7.qemu(sh, "cortex-a15")
}

/// Finds every long multiply in the built code, and logs its factors under two different secrets. Returns
/// the functions in which they differ. The others multiply only lengths.
fn secret_multiplies(sh: &Shell, target: &str, ciphers: u8) -> Result<Vec<String>> {
    let (objdump, program) = (tools::llvm(sh, "objdump")?, program(target));
    let listing = cmd!(sh, "{objdump} -d --demangle --no-show-raw-insn {program}").read()?;
    let multiply =
        Regex::new(r"^ *(\w+):\s+(?:[us]mull|[us]mlal|umaal)\w*\s+\w+, \w+, (\w+), (\w+)")?;
    let (mut sites, mut function) = (BTreeMap::new(), "");
    for line in listing.lines() {
        if let Some(found) = multiply.captures(line) {
            let factors = [register(&found[2])?, register(&found[3])?];
            sites.insert(u32::from_str_radix(&found[1], 16)?, (function, factors));
        } else if line.ends_with(">:") {
            function = line;
        }
    }
    let filter: Vec<_> = sites.keys().map(|address| format!("{address:#x}+1")).collect();
    let value = Regex::new(r"R\d\d=(\w{8})")?;
    let factors_under = |secret: u8| {
        let flags = ["-singlestep", "-d", "cpu,nochain", "-dfilter", &filter.join(",")];
        let log = qemu(sh)?.args(flags).arg(&program).stdin([secret, ciphers]).output()?.stderr;
        let log = String::from_utf8(log)?;
        let values = value.captures_iter(&log).map(|found| u32::from_str_radix(&found[1], 16));
        let mut factors = BTreeMap::<_, Vec<_>>::new();
        for registers in values.collect::<Result<Vec<_>, _>>()?.chunks_exact(16) {
            let (function, indices) = sites.get(&registers[15]).context("qemu logged elsewhere")?;
            factors.entry(*function).or_default().push(indices.map(|index| registers[index]));
        }
        anyhow::Ok(factors)
    };
    let (first, second) = (factors_under(0)?, factors_under(77)?);
    let functions = first.keys().chain(second.keys());
    Ok(functions
        .filter(|name| first.get(*name) != second.get(*name))
        .map(|name| name.to_string())
        .collect())
}

fn register(name: &str) -> Result<usize> {
    if name == "lr" { Ok(14) } else { Ok(name.trim_start_matches('r').parse()?) }
}
