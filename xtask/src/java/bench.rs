//! Timing the provider beside Conscrypt, BouncyCastle and the JDK.

use super::platform::{self, Platform};
use super::{build_jar, program};
use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use xshell::{Cmd, Shell};

const RECORD: &str = "target/jvm-record.json";
const OURS: &str = "blockciphers-jni";

pub fn bench(sh: &Shell) -> Result<()> {
    let java = programs(sh)?;
    let everyday = measurements(java().args(["AppBench", "everyday"]))?;
    let [ours, theirs] =
        [OURS, "conscrypt"].map(|name| time(&everyday, name, "field", "encrypt", 64));
    let (ours, file) = (ours?, time(&everyday, OURS, "file", "encrypt", 100)?);
    println!(
        "Sealer, 64 bytes: {ours:.0} ns, {:.2} times the speed of conscrypt's GCM",
        theirs? / ours
    );
    println!("A file of 100 bytes under a key: {:.0} µs", file / 1e3);
    for (platform, rival) in [(Platform::Android10, "conscrypt"), (Platform::Jdk, "sunjce")] {
        println!("Through {platform:?}'s Cipher, with an init for each message:");
        let options = platform.options(sh)?;
        let java = || java().args(&options);
        let times = measurements(java().args(["AppBench", "speed", OURS, rival]))?;
        for (name, mode) in [("AES-128-GCM", "gcm"), ("AES-128-CBC", "cbc")] {
            print_leads(&times, name, mode, rival, &[64, 16384])?;
        }
        // Escape analysis would hide allocations that Android's runtime makes.
        let heap = |name| java().args(["-Xint", "AppBench", "heap", name]).read();
        println!("Heap for each 64-byte message: {} bytes, against {}", heap(OURS)?, heap(rival)?);
    }
    if cfg!(target_os = "linux") {
        let peak =
            |name| java().args(["-XX:+UseG1GC", "-Xmx512m", "AppBench", "resident", name]).read();
        println!(
            "A million short-lived Ciphers: {} KiB resident, against {}",
            peak(OURS)?,
            peak("sunjce")?
        );
    }
    println!("Through the JDK's Cipher, into the caller's array:");
    paper(sh, measurements(java().arg("Bench"))?)?;
    println!("Fold it in with: costbench reproduce seed --jvm {RECORD}");
    Ok(())
}

/// Measures only what the SEED paper needs, and returns the record's path.
pub fn paper_rows(sh: &Shell) -> Result<&'static str> {
    paper(sh, measurements(programs(sh)?().arg("Bench"))?).map(|()| RECORD)
}

fn programs<'a>(sh: &'a Shell) -> Result<impl Fn() -> Cmd<'a>> {
    let jars = [platform::rivals(sh)?, vec![build_jar(sh, "jni-bench")?]].concat();
    program(sh, &jars, &["AppBench", "Bench", "Rounds"])
}

fn measurements(java: Cmd) -> Result<Vec<Value>> {
    java.read()?.lines().map(measurement).collect()
}

fn time(
    measurements: &[Value],
    implementation: &str,
    mode: &str,
    op: &str,
    bytes: u64,
) -> Result<f64> {
    let wanted = [
        ("implementation", implementation),
        ("requested_backend", "auto"),
        ("mode", mode),
        ("op", op),
    ];
    let is_it =
        |m: &&Value| m["bytes"] == bytes && wanted.iter().all(|(field, value)| m[field] == *value);
    measurements
        .iter()
        .find(is_it)
        .and_then(|m| m["median_ns"].as_f64())
        .context("a case is missing")
}

fn print_leads(times: &[Value], name: &str, mode: &str, rival: &str, sizes: &[u64]) -> Result<()> {
    for op in ["encrypt", "decrypt"] {
        for &bytes in sizes {
            let ours = time(times, OURS, mode, op, bytes)?;
            let lead = time(times, rival, mode, op, bytes)? / ours;
            println!("{name}, {op} {bytes} bytes: {ours:.0} ns, {lead:.2} times {rival}'s speed");
        }
    }
    Ok(())
}

fn paper(sh: &Shell, mut measurements: Vec<Value>) -> Result<()> {
    print_leads(&measurements, "SEED-CBC", "cbc", "bouncycastle", &[16, 4096, 16384])?;
    print_leads(&measurements, "AES-128-GCM", "gcm", "sunjce", &[16, 4096, 16384])?;
    for op in ["encrypt", "decrypt"] {
        let time = |implementation| time(&measurements, implementation, "cbc", op, 16);
        let extra = time("blockciphers-class")? - time("blockciphers")?;
        println!("BlockCipher, {op} one block: {extra:.0} ns more than from Rust");
    }
    let is_for_paper = |name: &Value| name != "blockciphers" && name != "blockciphers-class";
    measurements.retain(|m| m["cipher"] == "seed" && is_for_paper(&m["implementation"]));
    let record = json!({ "schema": 1, "machine": { "cpu": "this machine's JVM" }, "measurements": measurements });
    Ok(sh.write_file(RECORD, record.to_string())?)
}

fn measurement(line: &str) -> Result<Value> {
    let [implementation, requested, backend, cipher, mode, op, bytes, samples @ ..] =
        &line.split(' ').collect::<Vec<_>>()[..]
    else {
        bail!("unexpected output: {line}");
    };
    let samples = samples.iter().map(|sample| sample.parse()).collect::<Result<Vec<f64>, _>>()?;
    let mut sorted = samples.clone();
    sorted.sort_by(f64::total_cmp);
    Ok(json!({
        "implementation": implementation, "cipher": cipher, "backend": backend,
        "requested_backend": requested, "mode": mode, "op": op,
        "bytes": bytes.parse::<u64>()?, "experiment": "seed/jvm",
        "median_ns": sorted.get(sorted.len() / 2), "samples_ns": samples,
    }))
}
