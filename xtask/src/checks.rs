//! The promises about timing and size.

use crate::tools::{self, AARCH64, ARMV7, Linux, PROBES, X86_64};
use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

pub fn constant_time(sh: &Shell, on_arm: bool) -> Result<()> {
    if on_arm {
        [AARCH64, ARMV7]
            .into_iter()
            .try_for_each(|linux| taint(sh, linux, &["bitsliced", "neon", "armv8"]))
    } else {
        taint(sh, X86_64, &["bitsliced", "ssse3", "avx2", "aesni", "vaes512"])
    }
}

pub fn taint(sh: &Shell, linux: Linux, backends: &[&str]) -> Result<()> {
    const LEAKED: i32 = 99;
    // valgrind knows neither AVX-512 nor GFNI, so it gets the kernels on vectors made of four narrow ones.
    let emulation =
        if linux.target == X86_64.target { "--cfg blockciphers_emulate_avx512" } else { "" };
    (linux.cargo(sh, "build")?.args(["--release", "--package=probes", "--bin=constant-time"]))
        .arg("--target-dir=target/valgrind")
        .env("RUSTFLAGS", format!("--cfg blockciphers_valgrind {emulation}"))
        .run()?;
    let folder = if linux.target == X86_64.target { "" } else { linux.target };
    let program =
        sh.current_dir().join("target/valgrind").join(folder).join("release/constant-time");
    let flags = ["--quiet", "--exit-on-first-error=yes", &format!("--error-exitcode={LEAKED}")];
    let check = |backend: &str| {
        anyhow::Ok(valgrind(sh, linux)?.args(flags).arg(&program).arg(backend).quiet())
    };
    for backend in backends {
        let report = check(backend)?.read().with_context(|| format!("{backend} did not pass"))?;
        ensure!(report.ends_with(&format!(" calls on {backend}")), "{backend} did not run");
        println!("{}: {report}", linux.target);
    }
    let table = check("table")?.ignore_status().output()?;
    ensure!(table.status.code() == Some(LEAKED), "the check missed table's leak");
    println!("table leaks, as it should, and no other backend does");
    Ok(())
}

/// Under qemu the tool is started directly, because its launcher would execute an ARM file.
fn valgrind(sh: &Shell, linux: Linux) -> Result<Cmd<'_>> {
    if linux.target == X86_64.target {
        return Ok(sh.cmd(tools::tool(sh, "valgrind", "valgrind")?));
    }
    let (root, width) =
        (linux.debian_root(sh)?, if linux.target == ARMV7.target { "arm" } else { "arm64" });
    let folder = root.join("usr/libexec/valgrind");
    Ok((linux.qemu(sh, "max")?.arg("-L").arg(&root))
        .env("VALGRIND_LIB", &folder)
        .env("VALGRIND_LAUNCHER", root.join("usr/bin/valgrind.bin"))
        .arg(folder.join(format!("memcheck-{width}-linux")))
        .arg(format!("--extra-debuginfo-path={}", root.join("usr/lib/debug").display())))
}

pub fn timing(sh: &Shell, backend: &str) -> Result<()> {
    Ok(cmd!(sh, "cargo run --quiet --locked {PROBES...} --bin=timing -- {backend}").run()?)
}

pub fn size(sh: &Shell) -> Result<()> {
    const LIMIT: usize = 13_312;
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
