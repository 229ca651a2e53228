//! The library's tests and vectors on CPUs that this machine is not.

use crate::tools::{self, AARCH64, ARMV7, I686, Linux, PROBES, S390X, X86_64};
use anyhow::{Result, ensure};
use std::path::Path;
use xshell::{Cmd, Shell, cmd};

/// A qemu model, and the backend that `auto` must choose on it.
#[derive(Clone, Copy)]
pub struct Cpu {
    pub linux: Linux,
    model: &'static str,
    pub auto: &'static str,
}

const fn cpu(linux: Linux, model: &'static str, auto: &'static str) -> Cpu {
    Cpu { linux, model, auto }
}

pub const ARM_CPUS: [Cpu; 5] = [
    cpu(AARCH64, "cortex-a53", "armv8"),
    cpu(AARCH64, "cortex-a53", "neon"),
    cpu(ARMV7, "max", "armv8"),
    cpu(ARMV7, "cortex-a9", "neon"),
    cpu(ARMV7, "cortex-a9,neon=off", "bitsliced"),
];

/// qemu 7.2 computes VAES wrongly, so none of these has it. `test-c` covers AES-NI beside AVX2.
const OTHER_CPUS: [Cpu; 5] = [
    cpu(X86_64, "qemu64", "bitsliced"),
    cpu(X86_64, "Nehalem", "ssse3"),
    cpu(X86_64, "Westmere", "aesni"),
    cpu(X86_64, "max,-vaes,-aes", "avx2"),
    cpu(S390X, "qemu", "bitsliced"),
];

impl Cpu {
    pub fn qemu(self, sh: &Shell) -> Result<Cmd<'_>> {
        let qemu = self.linux.qemu(sh, self.model)?;
        if (self.linux.target, self.auto) != (AARCH64.target, "neon") {
            return Ok(qemu);
        }
        // Every aarch64 model has AES, so this hides it from the program instead.
        let (gcc, library) = (self.linux.gcc(sh)?, sh.create_dir("target")?.join("hide-aes.so"));
        cmd!(sh, "{gcc} -Wall -Wextra -Werror -shared -fPIC xtask/scripts/hide-aes.c -o {library}")
            .quiet()
            .run()?;
        Ok(qemu.arg("-E").arg(format!("LD_PRELOAD={}", library.display())))
    }

    fn test(self, sh: &Shell) -> Result<()> {
        println!("== {} on {}: auto must be {}", self.linux.target, self.model, self.auto);
        // The sweep between guard pages is for masks, which no emulated CPU has, and would take many minutes.
        // The broken descriptions try the compiler, not the CPU.
        for program in test_programs(sh, self.linux)? {
            self.qemu(sh)?
                .args([
                    program.as_str(),
                    "--quiet",
                    "--skip=guard_pages",
                    "--skip=broken_descriptions",
                ])
                .env("BLOCKCIPHERS_EXPECT_AUTO", self.auto)
                .quiet()
                .run()?;
        }
        Ok(())
    }
}

fn test_programs(sh: &Shell, linux: Linux) -> Result<Vec<String>> {
    // This machine's are the ones that `cargo test` builds, so they are not compiled twice.
    let selection: &[_] =
        if linux.target == X86_64.target { &[] } else { &["--package=blockciphers", "--release"] };
    let flags = ["--tests", "--no-run", "--message-format=json-render-diagnostics"];
    let executable = |line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        let package = Path::new(message["manifest_path"].as_str()?).parent()?;
        package.ends_with("crates/blockciphers").then_some(message["executable"].as_str()?.into())
    };
    let messages = linux.cargo(sh, "test")?.args(selection).args(flags).read()?;
    let programs: Vec<String> = messages.lines().filter_map(executable).collect();
    ensure!(!programs.is_empty(), "no tests were built");
    Ok(programs)
}

pub fn test_arm(sh: &Shell) -> Result<()> {
    ARM_CPUS.iter().try_for_each(|cpu| cpu.test(sh))
}

pub fn test_cross(sh: &Shell) -> Result<()> {
    OTHER_CPUS.iter().try_for_each(|cpu| cpu.test(sh))?;
    // i686 runs natively, on its own C library.
    for program in test_programs(sh, I686)? {
        let folder = "/usr/i686-linux-gnu/lib";
        cmd!(sh, "{folder}/ld-linux.so.2 --library-path {folder} {program} --quiet").run()?;
    }
    // Only a build evaluates every constant, but it need not optimise.
    let plain = "--config=profile.dev.package.blockciphers.opt-level=0";
    for target in ["thumbv7em-none-eabi", "wasm32-unknown-unknown"] {
        tools::cargo(sh, "build", target)?
            .args(["--package=blockciphers", "--features=research,alloc,cipher,aead", plain])
            .run()?;
    }
    Ok(())
}

/// The 512-bit kernels on vectors that are made of four narrow ones, which any CPU with AES-NI runs.
pub fn test_wide(sh: &Shell) -> Result<()> {
    let flags = ["--package=blockciphers", "--test=library", "--target-dir=target/wide"];
    // As in a release build, the kernels are then inlined into other crates' modes.
    let inlined = "--config=profile.dev.package.blockciphers.debug-assertions=false";
    Ok(cmd!(sh, "cargo test --quiet --locked {flags...} {inlined}")
        .env("RUSTFLAGS", "--cfg blockciphers_emulate_avx512 -Dwarnings")
        .env("BLOCKCIPHERS_EXPECT_AUTO", "vaes512")
        .run()?)
}

pub fn conformance(sh: &Shell, folder: &Path, on_arm: bool) -> Result<()> {
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    if !on_arm {
        return Ok(cmd!(
            sh,
            "cargo run --quiet --locked {PROBES...} --bin=conformance -- {folder}"
        )
        .run()?);
    }
    // These two have every backend of their width.
    for cpu in ARM_CPUS.iter().filter(|cpu| cpu.auto == "armv8") {
        cpu.linux.cargo(sh, "build")?.args(PROBES).arg("--bin=conformance").run()?;
        cpu.qemu(sh)?
            .arg(format!("target/{}/release/conformance", cpu.linux.target))
            .arg(folder)
            .arg("--quick")
            .run()?;
    }
    Ok(())
}
