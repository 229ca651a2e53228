//! What calls leave behind: keys on the stack, and ARM's DIT bit.

use crate::emulated::{ARM_CPUS, Cpu};
use crate::tools::{AARCH64, PROBES};
use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

pub fn check(sh: &Shell, on_arm: bool) -> Result<()> {
    if on_arm {
        // These two have every backend of their width.
        for &cpu in ARM_CPUS.iter().filter(|cpu| cpu.auto == "armv8") {
            check_on(sh, cpu)?;
        }
        return data_independent_timing(sh);
    }
    cmd!(sh, "cargo run --quiet --locked {PROBES...} --bin=stack").run()?;
    // As a user's debug build has it.
    let plain = "--config=profile.dev.package.blockciphers.opt-level=0";
    let [_, flags @ ..] = PROBES;
    Ok(cmd!(sh, "cargo run --quiet --locked {plain} {flags...} --bin=stack -- unoptimised")
        .run()?)
}

pub fn check_on(sh: &Shell, cpu: Cpu) -> Result<()> {
    cpu.linux.cargo(sh, "build")?.args(PROBES).arg("--bin=stack").run()?;
    Ok(cpu.qemu(sh)?.arg(format!("target/{}/release/stack", cpu.linux.target)).run()?)
}

/// A CPU without the bit would die of an undefined instruction, if it met one.
fn data_independent_timing(sh: &Shell) -> Result<()> {
    AARCH64.cargo(sh, "build")?.args(PROBES).arg("--bin=dit").run()?;
    for (model, expected) in [("max", "with DIT set"), ("cortex-a53", "on a CPU without DIT")] {
        let report = AARCH64
            .qemu(sh, model)?
            .arg(format!("target/{}/release/dit", AARCH64.target))
            .read()?;
        ensure!(report.ends_with(expected), "on {model}: {report}");
        println!("{model}: {report}");
    }
    Ok(())
}
