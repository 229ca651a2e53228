//! Instruction counts on ARM, and modelled cycles on a small aarch64 core. Neither is a timing.

mod model;
mod rows;

use crate::emulated::{ARM_CPUS, Cpu};
use crate::tools::{self, AARCH64};
use anyhow::{Result, ensure};
use rows::{FOR_SIZE, Limit, ROWS, Row};
use xshell::{Shell, cmd};

const HEADINGS: [&str; 5] =
    ["aarch64, AES: cycles", "aarch64, AES", "aarch64, NEON", "armv7, AES", "armv7, NEON"];
const PLUGIN: &str = "target/count-instructions.so";

/// Cycles a byte for AES-128 on a real Cortex-A53, from libgcrypt's commit ff2a647d and OpenSSL's `aesv8-armx.pl`.
const PUBLISHED: [(&str, &str, f64); 7] = [
    ("libgcrypt", "cbc", 1.31),
    ("libgcrypt", "cbc decrypt", 0.97),
    ("libgcrypt", "ctr", 1.03),
    ("libgcrypt", "xts", 1.41),
    ("openssl", "cbc", 1.32),
    ("openssl", "cbc decrypt", 1.17),
    ("openssl", "ctr", 1.36),
];

fn build(sh: &Shell, cpus: &[Cpu]) -> Result<()> {
    let (cc, source) = (tools::tool(sh, "cc", "gcc")?, "xtask/scripts/count-instructions.c");
    sh.create_dir("target")?;
    cmd!(sh, "{cc} -O2 -Wall -Wextra -Werror -shared -fPIC {source} -o {PLUGIN}").quiet().run()?;
    for cpu in cpus {
        let flags = ["--bin=count", "--features=peers"];
        cpu.linux.cargo(sh, "build")?.args(tools::PROBES).args(flags).quiet().run()?;
    }
    Ok(())
}

/// A few cases on aarch64, for a build that is optimised for size.
pub fn run_for_size(sh: &Shell) -> Result<()> {
    build(sh, &ARM_CPUS[..1])?;
    let cases = |backend| FOR_SIZE.map(|(case, _)| format!("{backend}:{case}"));
    let cycles = measure(sh, ARM_CPUS[0], &cases("armv8"), true)?.remove(0);
    let instructions = measure(sh, ARM_CPUS[1], &cases("neon"), false)?.remove(0);
    println!("| Case | Modelled cycles with AES | Instructions on NEON |\n| --- | --- | --- |");
    let mut faults = Vec::new();
    for (index, (case, ceilings)) in FOR_SIZE.into_iter().enumerate() {
        let costs = [cycles[index], instructions[index]];
        println!("| {case} | {} | {} |", costs[0], costs[1]);
        faults.extend((costs[0] > ceilings[0] || costs[1] > ceilings[1]).then_some(case));
    }
    ensure!(faults.is_empty(), "over their limits: {faults:?}");
    Ok(())
}

/// Runs the rows whose names contain one of `filters`, or all of them.
pub fn run(sh: &Shell, filters: &[String]) -> Result<()> {
    build(sh, &[ARM_CPUS[0], ARM_CPUS[2]])?;
    println!("Modelled cycles, then instructions, for a byte or a call: ours / the best peer's\n");
    println!("| Case | {} |\n|{}", HEADINGS.join(" | "), " --- |".repeat(6));
    let mut faults = Vec::new();
    let is_wanted =
        |row: &&Row| filters.is_empty() || filters.iter().any(|filter| row.name().contains(filter));
    for row in ROWS.iter().filter(is_wanted) {
        faults.extend(judge(row, &columns(sh, row)?));
    }
    check_model(sh)?;
    ensure!(faults.is_empty(), "over their limits:\n{}", faults.join("\n"));
    check_fusion(sh)
}

/// For each heading, at each of the row's lengths, our cost and then each peer's.
fn columns(sh: &Shell, row: &Row) -> Result<Vec<Vec<f64>>> {
    let mut columns = Vec::new();
    for (index, &cpu) in ARM_CPUS[..4].iter().enumerate() {
        let runners = [&[row.backend.unwrap_or(cpu.auto)], row.peers()].concat();
        let at = |len| {
            runners.iter().map(move |runner| format!("{runner}:{}:{}:{len}", row.cipher, row.job))
        };
        columns.extend(measure(
            sh,
            cpu,
            &row.lengths().into_iter().flat_map(at).collect::<Vec<_>>(),
            index == 0,
        )?);
    }
    Ok(columns)
}

/// Prints a row's lines, and returns where it is furthest over each limit that it passes.
fn judge(row: &Row, columns: &[Vec<f64>]) -> Vec<String> {
    let (lengths, mut faults) = (row.lengths(), Vec::new());
    let mut lines = vec![String::new(); row.shown.len() + 1];
    for ((costs, limit), heading) in columns.iter().zip(row.limits).zip(HEADINGS) {
        let mut worst = (0_f64, 0);
        for (index, (costs, &len)) in costs.chunks(1 + row.peers().len()).zip(&lengths).enumerate()
        {
            let (ours, best) = (costs[0], costs[1..].iter().copied().reduce(f64::min));
            let figure = match limit {
                Limit::PerByte(_) => ours / len as f64,
                Limit::PerCall(_) => ours,
                Limit::Ratio(_) | Limit::Any => ours / best.unwrap_or(ours),
            };
            if figure > worst.0 {
                worst = (figure, len);
            }
            if index < row.shown.len() {
                let show = |cost: f64| {
                    if len <= 32 { format!("{cost}") } else { format!("{:.2}", cost / len as f64) }
                };
                let best = best.map_or(String::new(), |best| format!(" / {}", show(best)));
                lines[index] += &format!(" {}{best} |", show(ours));
            }
        }
        let (figure, len) = worst;
        lines[row.shown.len()] += &format!(" {figure:.2} at {len} B |");
        if matches!(limit, Limit::Ratio(most) | Limit::PerByte(most) | Limit::PerCall(most) if figure > most)
        {
            faults.push(format!("{}, {len} B on {heading}: {figure:.3}", row.name()));
        }
    }
    row.shown
        .iter()
        .zip(&lines)
        .for_each(|(len, line)| println!("| {}, {len} B |{line}", row.name()));
    if row.shown.len() > 1 {
        println!("| the worst ratio at {} lengths |{}", lengths.len(), lines[row.shown.len()]);
    }
    faults
}

/// The modelled cycles of each case if `with_model`, and then the instructions of each.
fn measure(sh: &Shell, cpu: Cpu, cases: &[String], with_model: bool) -> Result<Vec<Vec<f64>>> {
    let (root, trace) = (cpu.linux.newest_peers(sh)?, tempfile::NamedTempFile::new()?);
    let plugin = if with_model {
        format!("{PLUGIN},trace={}", trace.path().display())
    } else {
        PLUGIN.into()
    };
    let report = (cpu.qemu(sh)?.arg("-L").arg(&root))
        .env("OPENSSL_MODULES", root.join("usr/lib").join(cpu.linux.gnu).join("ossl-modules"))
        .args(["-plugin", &plugin, &format!("target/{}/release/count", cpu.linux.target)])
        .args(cases)
        .ignore_status()
        .output()?;
    let text = String::from_utf8_lossy(&report.stderr);
    let counts: Vec<f64> = text.lines().map_while(|line| line.parse().ok()).collect();
    let is_whole = report.status.success() && counts.len() == cases.len();
    ensure!(is_whole, "{} failed: {}", cases[0], text.lines().last().unwrap_or("no output"));
    if !with_model {
        return Ok(vec![counts]);
    }
    let cycles = model::cycles_of_runs(sh, &sh.read_binary_file(trace.path())?)?;
    ensure!(cycles.len() == cases.len(), "the trace of {} is incomplete", cases[0]);
    Ok(vec![cycles.into_iter().map(|cycles| cycles as f64).collect(), counts])
}

/// The model is worth something only while it agrees with real cores, on other people's code.
fn check_model(sh: &Shell) -> Result<()> {
    println!();
    for (peer, job, published) in PUBLISHED {
        // The published figures are for bulk data, so the difference takes out the cost of a call.
        let cases = [4096, 16384].map(|len| format!("{peer}:aes-128:{job}:{len}"));
        let cycles = &measure(sh, ARM_CPUS[0], &cases, true)?[0];
        let modelled = (cycles[1] - cycles[0]) / f64::from(16384 - 4096);
        let error = 100.0 * (modelled / published - 1.0);
        println!("{peer} {job}: modelled {modelled:.2}, published {published:.2}, {error:+.1}%");
        ensure!(error.abs() <= 10.0, "the model is more than 10% off");
    }
    Ok(())
}

/// Cores fuse `aese` with `aesmc` only when one directly follows the other, on the same register.
fn check_fusion(sh: &Shell) -> Result<()> {
    let (objdump, target) = (tools::llvm(sh, "objdump")?, AARCH64.target);
    let listing =
        cmd!(sh, "{objdump} -d --no-show-raw-insn --no-leading-addr target/{target}/release/count")
            .read()?;
    let (mut fused, mut split) = (0, 0);
    for function in listing.split("\n\n").filter(|function| {
        function.trim_start().lines().take(1).any(|name| name.contains("blockciphers"))
    }) {
        let lines: Vec<Vec<_>> = function
            .lines()
            .map(|line| line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect())
            .collect();
        for pair in lines.windows(2) {
            if let ["aesmc", _, source] = pair[1][..] {
                *(if pair[0].starts_with(&["aese", source]) { &mut fused } else { &mut split }) +=
                    1;
            }
        }
    }
    println!("aese/aesmc pairs: {fused} adjacent, {split} apart");
    ensure!(fused > 0 && split == 0, "some pairs cannot fuse");
    Ok(())
}
