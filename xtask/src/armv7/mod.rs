//! Compiles the generic kernels for 32-bit ARM, where their intrinsics are unstable, and keeps the
//! assembly so that stable Rust can use it.

mod rules;
mod standalone;

use crate::tools::{self, ARMV7};
use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use xshell::{Shell, cmd};

const SOURCES: &str = "crates/blockciphers/src";
const FOLDER: &str = "crates/blockciphers/src/armv7";
const STAMP: &str = "crates/blockciphers/src/armv7/stamp.txt";
/// What the assembly is made from, and the assembly itself.
const HASHED: &[&str] = &[
    "arch/absent.rs",
    "arch/arm/armv7",
    "arch/arm/neon.rs",
    "arch/buffers.rs",
    "arch/hints.rs",
    "arch/memory.rs",
    "arch/vector.rs",
    "armv7",
    "block.rs",
    "bytes.rs",
    "ciphers",
    "field.rs",
    "kernels",
    "modes/adiantum/chacha.rs",
    "modes/adiantum/nh.rs",
    "modes/adiantum/vectors.rs",
    "modes/shared/counter_kernels.rs",
    "modes/shared/feedback_kernels.rs",
    "modes/xts/kernel.rs",
    "unroll.rs",
    "word.rs",
];
const MAX_LINES: usize = 36_500;

const FLAGS: &[&str] = &[
    "--cfg=blockciphers_emit_armv7",
    "-Awarnings",
    "-Ccodegen-units=1",
    "-Cpanic=abort",
    "-Ctarget-feature=+neon,+d32,+v8,+aes,+fuse-aes",
    // Short loops must unroll, or the arrays of vectors that they index live on the stack.
    "-Cllvm-args=-unroll-threshold=6000",
    "-Cllvm-args=-unroll-full-max-count=8",
    "-Cllvm-args=-unroll-max-upperbound=0",
    "-Cno-vectorize-loops",
    "-Cno-vectorize-slp",
    // The order in the source is the one that fits the registers.
    "-Cllvm-args=-enable-misched=false",
    "-Cllvm-args=-pre-RA-sched=source",
    // Only LLVM's own inliner remembers that the keys are not the data, and so keeps them in registers.
    "-Zinline-mir=no",
    // The rest keep each kernel self-contained.
    "-Zmerge-functions=disabled",
    "-Zlocation-detail=none",
    "-Cjump-tables=no",
    "-Cllvm-args=-max-store-memcpy=32",
    "-Cllvm-args=-max-store-memmove=32",
];

pub fn run(sh: &Shell, check: bool) -> Result<()> {
    let version = cmd!(sh, "rustc -V").read()?;
    if check {
        let stamp = sh.read_file(STAMP)?;
        let (hash, compiler) = stamp.trim().split_once(' ').context("the stamp is damaged")?;
        ensure!(hash == hash_sources(sh)?, "the assembly is stale. Run `cargo xtask armv7`");
        if compiler != version {
            println!("the assembly was made from these sources, by {compiler}");
            return Ok(());
        }
    }
    let kernels = compile(sh)?;
    if !check {
        sh.remove_path(format!("{FOLDER}/neon"))?;
        sh.remove_path(format!("{FOLDER}/armv8"))?;
    }
    for (name, text) in &kernels {
        tools::write_or_check(sh, &format!("{FOLDER}/{name}.s"), text, check, "armv7")?;
    }
    let lines: usize = kernels.values().map(|text| text.lines().count()).sum();
    println!("{} kernels are current, in {lines} lines of at most {MAX_LINES}", kernels.len());
    for (name, text) in &kernels {
        rules::check(name, text).with_context(|| format!("in {name}"))?;
    }
    ensure!(lines <= MAX_LINES, "the assembly is too long");
    tools::write_or_check(sh, STAMP, &format!("{} {version}\n", hash_sources(sh)?), check, "armv7")
}

/// Each kernel's assembly, by its folder and name.
fn compile(sh: &Shell) -> Result<BTreeMap<String, String>> {
    let listing = sh.create_dir("target/armv7")?.join("kernels.s");
    (tools::cargo(sh, "rustc", ARMV7.target)?)
        .envs([("RUSTC_BOOTSTRAP", "1"), ("CARGO_INCREMENTAL", "0")])
        .args(["--package=blockciphers", "--release", "--features=research"])
        .args(["--target-dir=target/armv7", "--"])
        .args(FLAGS)
        .arg(format!("--emit=asm={}", listing.display()))
        .quiet()
        .run()?;
    let (listing, mut kernels) = (sh.read_file(listing)?, BTreeMap::new());
    for function in listing.split("\nkernel.").skip(1) {
        let (name, rest) = function.split_once(":\n").context("a kernel has no label")?;
        let (body, _) = rest.split_once(".Lfunc_end").context("a kernel has no end")?;
        let text = standalone::make(body, &listing).with_context(|| format!("in {name}"))?;
        kernels.insert(name.replace('.', "/"), text);
    }
    ensure!(!kernels.is_empty(), "the compiler emitted no kernel");
    Ok(kernels)
}

/// Unlike the assembly, this is the same under every compiler.
fn hash_sources(sh: &Shell) -> Result<String> {
    let mut hash = Sha256::new_with_prefix(FLAGS.concat());
    for part in HASHED {
        let files = walkdir::WalkDir::new(sh.current_dir().join(SOURCES).join(part));
        for file in files.sort_by_file_name() {
            let path = file?.into_path();
            if path.extension().is_some_and(|extension| extension == "rs" || extension == "s") {
                sh.read_file(path)?.lines().for_each(|line| hash.update(format!("{line}\n")));
            }
        }
    }
    Ok(hex::encode(hash.finalize()))
}
