//! The Java class on this machine's JVM.

use crate::tools;
use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use std::path::PathBuf;
use xshell::{Cmd, Shell, cmd};

pub const SOURCES: &str = "crates/blockciphers-ffi/java";
pub const CLASS: &str = "crates/blockciphers-ffi/java/src/blockciphers/BlockCipher.java";
const BOUNCY_CASTLE: &str = "org.bouncycastle:bcprov-jdk18on:1.87";

/// Fetches an artifact with Maven, once.
pub fn jar(sh: &Shell, coordinates: &str) -> Result<PathBuf> {
    let folder = sh.create_dir("target/jars")?;
    let jar = folder.join(coordinates.split(':').skip(1).collect::<Vec<_>>().join("-") + ".jar");
    if !jar.exists() {
        let maven = tools::tool(sh, "mvn", "maven")?;
        cmd!(
            sh,
            "{maven} -B -q dependency:copy -Dartifact={coordinates} -DoutputDirectory={folder}"
        )
        .run()?;
    }
    Ok(jar)
}

pub fn jdk(sh: &Shell, name: &str) -> Result<PathBuf> {
    tools::tool(sh, name, "default-jdk-headless")
}

/// Builds the library and the class with one program from `java/test`, and returns `java`.
fn prepare<'a>(sh: &'a Shell, feature: &str, program: &str, artifacts: &[&str]) -> Result<Cmd<'a>> {
    use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
    let folder = tools::empty_folder(sh, "target/jvm")?;
    let flags = ["--release", "--package=blockciphers-ffi", "--crate-type=cdylib"];
    cmd!(sh, "cargo rustc --quiet --locked {flags...} --features {feature}").run()?;
    sh.copy_file(
        format!("target/release/{DLL_PREFIX}blockciphers_ffi{DLL_SUFFIX}"),
        folder.join(format!("{DLL_PREFIX}blockciphers{DLL_SUFFIX}")),
    )?;
    let jars = artifacts.iter().map(|artifact| jar(sh, artifact)).collect::<Result<Vec<_>>>()?;
    let (path, javac, java) =
        (std::env::join_paths(jars.iter().chain([&folder]))?, jdk(sh, "javac")?, jdk(sh, "java")?);
    let sources = [CLASS, &format!("{SOURCES}/test/{program}.java")];
    cmd!(sh, "{javac} -Xlint:all -Werror -cp {path} -d {folder} {sources...}").run()?;
    Ok(cmd!(sh, "{java} -cp {path} -Djava.library.path={folder}"))
}

pub fn test(sh: &Shell) -> Result<()> {
    let java = prepare(
        sh,
        "jni",
        "BlockCipherTest",
        &[BOUNCY_CASTLE, "junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"],
    )?;
    let output = java
        .args(["-Xcheck:jni", "org.junit.runner.JUnitCore", "BlockCipherTest"])
        .ignore_status()
        .output()?;
    let text = String::from_utf8([output.stdout, output.stderr].concat())?;
    println!("{text}");
    // The JNI checker only warns about some misuse.
    anyhow::ensure!(
        output.status.success() && !text.to_lowercase().contains("warning"),
        "the Java tests failed"
    );
    Ok(())
}

pub fn bench(sh: &Shell) -> Result<()> {
    const RECORD: &str = "target/jvm-record.json";
    let lines = prepare(sh, "jni-bench", "Bench", &[BOUNCY_CASTLE])?.arg("Bench").read()?;
    let measurements = lines.lines().map(measurement).collect::<Result<Vec<_>>>()?;
    let time = |implementation: &str, op: &str, bytes: u64| {
        let is_it = |m: &&Value| {
            m["implementation"] == implementation
                && m["requested_backend"] == "auto"
                && m["op"] == op
                && m["bytes"] == bytes
        };
        measurements
            .iter()
            .find(is_it)
            .and_then(|m| m["median_ns"].as_f64())
            .context("a case is missing")
    };
    let lead = time("bouncycastle", "decrypt", 4096)? / time("blockciphers-jni", "decrypt", 4096)?;
    println!("SEED-CBC decryption of 256 blocks: {lead:.1} times BouncyCastle's speed");
    for op in ["encrypt", "decrypt"] {
        println!(
            "To {op} one block: {:.0} ns more than from Rust",
            time("blockciphers-jni", op, 16)? - time("blockciphers", op, 16)?
        );
    }
    let ours: Vec<_> =
        measurements.iter().filter(|m| m["implementation"] != "blockciphers").collect();
    sh.write_file(
        RECORD,
        json!({ "schema": 1, "machine": { "cpu": "this machine's JVM" }, "measurements": ours })
            .to_string(),
    )?;
    println!("Fold it in with: costbench reproduce seed --jvm {RECORD}");
    Ok(())
}

fn measurement(line: &str) -> Result<Value> {
    let [implementation, requested, backend, mode, op, bytes, samples @ ..] =
        &line.split(' ').collect::<Vec<_>>()[..]
    else {
        bail!("unexpected output: {line}");
    };
    let samples = samples.iter().map(|sample| sample.parse()).collect::<Result<Vec<f64>, _>>()?;
    let mut sorted = samples.clone();
    sorted.sort_by(f64::total_cmp);
    Ok(json!({
        "implementation": implementation, "cipher": "seed", "backend": backend,
        "requested_backend": requested, "mode": mode, "op": op,
        "bytes": bytes.parse::<u64>()?, "experiment": "seed/jvm",
        "median_ns": sorted.get(sorted.len() / 2), "samples_ns": samples,
    }))
}
