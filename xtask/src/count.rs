//! Instruction counts on ARM. They are not speeds.

use crate::emulated::{ARM_CPUS, Cpu};
use crate::tools::{self, AARCH64};
use anyhow::{Result, ensure};
use std::path::Path;
use xshell::{Shell, cmd};

const HEADINGS: [&str; 4] = ["aarch64, AES", "aarch64, NEON", "armv7, AES", "armv7, NEON"];

/// A job at the lengths that are shown, and at those between them that are only checked.
struct Row {
    cipher: &'static str,
    job: &'static str,
    shown: &'static [usize],
    /// Our backend, if it is not the CPU's best.
    backend: Option<&'static str>,
    limit: Limit,
}

/// The most that a row may take on each CPU.
#[derive(Clone, Copy)]
enum Limit {
    /// Over the better of OpenSSL and, in GCM, ring.
    Ratio([f64; 4]),
    /// Instructions a byte, where no peer has the job.
    PerByte([f64; 4]),
}

const fn row(
    cipher: &'static str,
    job: &'static str,
    shown: &'static [usize],
    limit: Limit,
) -> Row {
    Row { cipher, job, shown, backend: None, limit }
}

const AES: Limit = Limit::Ratio([1.0, 1.0, 1.05, 1.1]);
const AES_SERIAL: Limit = Limit::Ratio([1.0, 1.0, 1.05, 1.0]);
const ROWS: &[Row] = &[
    row("aes-128", "ctr", &[256, 16384], AES),
    row("aes-256", "ctr", &[256, 16384], AES),
    row("aes-128", "cbc decrypt", &[4096], AES),
    row("aes-256", "cbc decrypt", &[4096], AES),
    row("aes-128", "xts", &[4096], AES),
    row("aes-256", "xts", &[4096], AES),
    row("aes-256", "xts decrypt", &[4096], AES),
    row("aes-128", "gcm", &[64, 1024, 16384], AES),
    row("aes-256", "gcm", &[64, 1024, 16384], AES),
    row("aes-128", "cbc", &[4096], AES_SERIAL),
    row("aes-256", "cbc", &[4096], AES_SERIAL),
    row("aes-128", "ccm", &[4096], Limit::Ratio([0.55, 0.9, 0.6, 0.8])),
    row("seed", "cbc decrypt", &[4096], Limit::Ratio([0.5, 0.75, 0.85, 1.25])),
    row("seed", "cbc", &[4096], Limit::Ratio([2.0, 2.9, 2.5, 3.5])),
    Row { backend: Some("table"), ..row("seed", "cbc", &[4096], Limit::Ratio([1.0; 4])) },
    row("seed", "cbc batch", &[32 * 512], Limit::Ratio([0.5, 0.75, 0.85, 1.25])),
    row("aes-256", "hctr2", &[4096], Limit::PerByte([4.2, 42.0, 5.2, 50.0])),
    row("aes-256", "adiantum", &[4096], Limit::PerByte([7.5, 7.7, 11.5, 11.7])),
    row("rijndael192-k192", "ecb", &[4608], Limit::PerByte([8.0, 38.0, 12.0, 98.0])),
    row("rijndael256-k256", "ecb", &[4096], Limit::PerByte([6.4, 31.0, 9.4, 83.0])),
    row("bmc-aes-128", "ecb", &[4096], Limit::PerByte([4.4, 18.5, 5.6, 22.5])),
    row("bmc256-k256", "ecb", &[4096], Limit::PerByte([9.8, 29.5, 14.2, 54.0])),
    row("aes512-k512", "ecb", &[4096], Limit::PerByte([6.3, 24.0, 11.3, 60.0])),
];

impl Row {
    /// Every block count up to 1 KiB, ragged ends, and a spread beyond.
    fn lengths(&self) -> Vec<usize> {
        let between =
            (16..1024).step_by(16).chain((77..1024).step_by(61)).chain((1088..16384).step_by(1007));
        let range = self.shown[0]..self.shown[self.shown.len() - 1];
        self.shown.iter().copied().chain(between.filter(|len| range.contains(len))).collect()
    }

    fn runners(&self, cpu: Cpu) -> Vec<&'static str> {
        let peers: &[&str] = match (self.limit, self.job) {
            (Limit::PerByte(_), _) => &[],
            (Limit::Ratio(_), "gcm") => &["openssl", "ring"],
            (Limit::Ratio(_), _) => &["openssl"],
        };
        [&[self.backend.unwrap_or(cpu.auto)], peers].concat()
    }
}

pub fn run(sh: &Shell) -> Result<()> {
    let (cc, plugin) =
        (tools::tool(sh, "cc", "gcc")?, sh.create_dir("target")?.join("count-instructions.so"));
    cmd!(
        sh,
        "{cc} -Wall -Wextra -Werror -shared -fPIC xtask/scripts/count-instructions.c -o {plugin}"
    )
    .quiet()
    .run()?;
    for cpu in [ARM_CPUS[0], ARM_CPUS[2]] {
        let flags = ["--release", "--package=probes", "--bin=count", "--features=peers"];
        cpu.linux.cargo(sh, "build")?.args(flags).quiet().run()?;
    }
    println!("Instructions a byte with no LTO: ours / the better of OpenSSL and ring\n");
    println!("| Case | {} |\n| --- | --- | --- | --- | --- |", HEADINGS.join(" | "));
    let mut faults = Vec::new();
    for row in ROWS {
        let name = format!(
            "{} {}{}",
            row.cipher,
            row.job,
            row.backend.map_or(String::new(), |b| format!(" on {b}"))
        );
        let (lengths, mut lines) = (row.lengths(), vec![String::new(); row.shown.len() + 1]);
        for (column, &cpu) in ARM_CPUS[..4].iter().enumerate() {
            let (Limit::Ratio(limits) | Limit::PerByte(limits)) = row.limit;
            let mut worst = 0_f64;
            for (index, (ours, peer)) in count(sh, &plugin, cpu, row)?.into_iter().enumerate() {
                let figure = ours / peer.unwrap_or(1.0);
                worst = worst.max(figure);
                if figure > limits[column] {
                    faults.push(format!(
                        "{name}, {} B on {}: {figure:.3}",
                        lengths[index], HEADINGS[column]
                    ));
                }
                if index < row.shown.len() {
                    let peer = peer.map_or(String::new(), |peer| format!(" / {peer:.2}"));
                    lines[index] += &format!(" {ours:.2}{peer} |");
                }
            }
            lines[row.shown.len()] += &format!(" {worst:.2} |");
        }
        row.shown.iter().zip(&lines).for_each(|(len, line)| println!("| {name}, {len} B |{line}"));
        if row.shown.len() > 1 {
            println!("| the worst ratio at {} lengths |{}", lengths.len(), lines[row.shown.len()]);
        }
    }
    ensure!(faults.is_empty(), "over their limits:\n{}", faults.join("\n"));
    check_fusion(sh)
}

/// Our instructions a byte at each of the row's lengths, and the best peer's.
fn count(sh: &Shell, plugin: &Path, cpu: Cpu, row: &Row) -> Result<Vec<(f64, Option<f64>)>> {
    let (runners, lengths, Row { cipher, job, .. }) = (row.runners(cpu), row.lengths(), row);
    let cases = lengths
        .iter()
        .flat_map(|len| runners.iter().map(move |runner| format!("{runner}:{cipher}:{job}:{len}")));
    let libraries = cpu.linux.debian_root(sh)?.join("usr/lib").join(cpu.linux.gnu);
    let report = (cpu.qemu(sh)?)
        .args(["-E", &format!("LD_LIBRARY_PATH={}", libraries.display())])
        .env("OPENSSL_MODULES", libraries.join("ossl-modules"))
        .arg("-plugin")
        .arg(plugin)
        .arg(format!("target/{}/release/count", cpu.linux.target))
        .args(cases)
        .ignore_status()
        .output()?;
    let text = String::from_utf8_lossy(&report.stderr);
    let counts: Vec<f64> =
        text.lines().skip(1).step_by(2).map_while(|line| line.parse().ok()).collect();
    let is_whole = report.status.success() && counts.len() == lengths.len() * runners.len();
    ensure!(is_whole, "{cipher} {job} failed: {}", text.lines().last().unwrap_or("no output"));
    let per_byte = |(counts, &len): (&[f64], &usize)| {
        let peer = counts[1..].iter().copied().reduce(f64::min);
        (counts[0] / len as f64, peer.map(|peer| peer / len as f64))
    };
    Ok(counts.chunks(runners.len()).zip(&lengths).map(per_byte).collect())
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
