//! Instruction counts on ARM. They are not speeds.

use crate::emulated::{ARM_CPUS, Cpu};
use crate::tools::{self, AARCH64};
use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

const BYTES: f64 = 16384.0;

/// Our cipher and mode on a CPU, what it is compared with there, and the most that it may take.
const CASES: [(Cpu, &str, &str, &str, f64); 7] = [
    (ARM_CPUS[0], "aes-128", "ecb", "rustcrypto", 1.0),
    (ARM_CPUS[0], "aes-128", "ctr", "rustcrypto", 1.0),
    (ARM_CPUS[0], "seed", "ecb", "kisaseed", 0.4),
    (ARM_CPUS[1], "aes-128", "ctr", "rustcrypto", 0.5),
    (ARM_CPUS[2], "aes-128", "ctr", "rustcrypto", 0.03),
    (ARM_CPUS[3], "aes-128", "ctr", "rustcrypto", 0.35),
    (ARM_CPUS[3], "aes-256", "adiantum", "bitsliced", 0.45),
];

pub fn run(sh: &Shell) -> Result<()> {
    let (cc, plugin) =
        (tools::tool(sh, "cc", "gcc")?, sh.create_dir("target")?.join("count-instructions.so"));
    cmd!(
        sh,
        "{cc} -Wall -Wextra -Werror -shared -fPIC xtask/scripts/count-instructions.c -o {plugin}"
    )
    .run()?;
    println!("Instructions per byte at 16 KiB, all built with LTO");
    let mut all_within = true;
    for (cpu, cipher, mode, rival, limit) in CASES {
        let flags = ["--profile=bench", "--package=probes", "--bin=count", "--features=peers"];
        cpu.linux.cargo(sh, "build")?.args(flags).quiet().run()?;
        let program = format!("target/{}/release/count", cpu.linux.target);
        let count = |runner: &str, calls: &str| -> Result<f64> {
            let report = cpu
                .qemu(sh)?
                .arg("-plugin")
                .arg(&plugin)
                .args([program.as_str(), runner, cipher, mode, calls])
                .read_stderr()?;
            Ok(report
                .trim()
                .strip_prefix("instructions ")
                .context("qemu gave no count")?
                .parse()?)
        };
        // The difference between two runs leaves out start-up and key set-up.
        let per_byte = |runner| {
            Ok::<_, anyhow::Error>((count(runner, "5")? - count(runner, "1")?) / 4.0 / BYTES)
        };
        let (ours, theirs) = (per_byte(cpu.auto)?, per_byte(rival)?);
        let width = if cpu.linux.target == AARCH64.target { "aarch64" } else { "armv7" };
        println!(
            "{width:8} {:6} {cipher:8} {mode:9} {ours:6.2}   {rival:10} {theirs:7.2}   ratio {:.3}, at most {limit}",
            cpu.auto,
            ours / theirs
        );
        all_within &= ours / theirs <= limit;
    }
    ensure!(all_within, "a count is over its limit");
    check_fusion(sh)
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
