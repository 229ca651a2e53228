//! Timing the provider beside BouncyCastle and the JDK.

use super::{BOUNCY_CASTLE, build_jar, maven, program};
use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use xshell::Shell;

const RECORD: &str = "target/jvm-record.json";

pub fn bench(sh: &Shell) -> Result<()> {
    let mut jars = maven::fetch(sh, BOUNCY_CASTLE)?;
    jars.push(build_jar(sh, "jni-bench")?);
    let lines = program(sh, &jars, &["Bench"])?().arg("Bench").read()?;
    let mut measurements = lines.lines().map(measurement).collect::<Result<Vec<_>>>()?;
    let time = |implementation: &str, mode: &str, op: &str, bytes: u64| {
        let wanted = [
            ("implementation", implementation),
            ("requested_backend", "auto"),
            ("mode", mode),
            ("op", op),
        ];
        let is_it = |m: &&Value| {
            m["bytes"] == bytes && wanted.iter().all(|(field, value)| m[field] == *value)
        };
        measurements
            .iter()
            .find(is_it)
            .and_then(|m| m["median_ns"].as_f64())
            .context("a case is missing")
    };
    for op in ["encrypt", "decrypt"] {
        for (name, mode, rival) in
            [("SEED-CBC", "cbc", "bouncycastle"), ("AES-128-GCM", "gcm", "sunjce")]
        {
            for bytes in [16, 4096, 16384] {
                let ours = time("blockciphers-jni", mode, op, bytes)?;
                let lead = time(rival, mode, op, bytes)? / ours;
                println!(
                    "{name}, {op} {bytes} bytes: {ours:.0} ns, {lead:.2} times {rival}'s speed"
                );
            }
        }
        let extra =
            time("blockciphers-class", "cbc", op, 16)? - time("blockciphers", "cbc", op, 16)?;
        println!("BlockCipher, {op} one block: {extra:.0} ns more than from Rust");
    }
    let is_for_paper = |name: &Value| name != "blockciphers" && name != "blockciphers-class";
    measurements.retain(|m| m["cipher"] == "seed" && is_for_paper(&m["implementation"]));
    let record = json!({ "schema": 1, "machine": { "cpu": "this machine's JVM" }, "measurements": measurements });
    sh.write_file(RECORD, record.to_string())?;
    println!("Fold it in with: costbench reproduce seed --jvm {RECORD}");
    Ok(())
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
