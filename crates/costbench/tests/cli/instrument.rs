//! What is asked of a measuring instrument: no figure that misleads, and an answer first.

use crate::reports::{SCHEMA_1, record};
use crate::{Folder, wait_until};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

fn line(cpu: &str, median_ns: f64, extra: Value) -> String {
    let mut record: Value = serde_json::from_str(&record(cpu, median_ns)).unwrap();
    record["measurements"][0].as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    record["claims"] =
        json!([{ "paper": "seed", "claim": cpu, "backend": "auto", "verdict": "holds" }]);
    record.to_string() + "\n"
}

#[test]
fn a_log_from_two_machines_keeps_them_apart() {
    let folder = Folder::new();
    folder.write("base", line("Fast", 100.0, json!({})));
    folder.write(
        "log",
        line("Fast", 100.0, json!({}))
            + &line("Slow", 300.0, json!({}))
            + &line("Fast", 101.0, json!({})),
    );
    let csv = folder.text("report log --format csv");
    let devices: Vec<_> = csv.lines().skip(1).map(|row| row.split(',').nth(1).unwrap()).collect();
    assert_eq!(devices, ["Fast", "Slow", "Fast"].repeat(2));
    assert!(folder.text("report log").contains("Slow"));
    folder.says("compare base log --fail-slower 10", 1, "200.0% slower in log on Slow");
}

#[test]
fn a_noisy_difference_is_a_warning_and_no_shared_case_gets_a_hint() {
    let folder = Folder::new();
    folder.write("a", line("A", 100.0, json!({ "samples_ns": [99, 100, 101] })));
    folder.write("noisy", line("A", 145.0, json!({ "samples_ns": [100, 145, 200] })));
    folder.write("table", line("A", 100.0, json!({ "requested_backend": "table" })));
    folder.says("compare a noisy --fail-slower 10", 0, "too noisy to tell");
    folder.says("compare a table --fail-slower 10", 1, "differ in --backend");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_past_the_limit_is_refused_and_other_json_takes_no_memory() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("zeros")).unwrap().set_len(3 << 30).unwrap();
    folder.write("other", format!("{{\"a\":[{}0]}}", "[],".repeat(8 << 20)));
    for (name, cause) in [("zeros", "512 MiB"), ("other", "did not write it")] {
        let (status, said) = folder.shell(&format!("ulimit -v 200000; cb report {name}"));
        assert!(status == 1 && said.contains(cause), "{said}");
    }
}

#[test]
fn a_cell_holds_one_number() {
    let folder = Folder::new();
    folder.write("old.json", SCHEMA_1);
    let tables = folder.text("report old.json --all-tables --format csv");
    let rows: Vec<_> =
        csv::Reader::from_reader(tables.as_bytes()).into_records().map(Result::unwrap).collect();
    let figures = rows.iter().filter(|row| {
        !["Holds if", "Found"].contains(&&row[2]) && row[3].contains(|c: char| c.is_ascii_digit())
    });
    assert!(figures.clone().count() > 500);
    assert_eq!(figures.clone().find(|row| row[3].parse::<f64>().is_err()), None);
}

#[test]
fn a_long_run_is_announced_and_hidden_files_are_left_out() {
    let folder = Folder::new();
    folder.write("pictures/.DS_Store", "hidden");
    folder.says("reproduce rapid --files pictures", 1, "no files");
    folder.write("pictures/2024/one.png", [1; 1000]);
    let record = folder.json("reproduce rapid --files pictures");
    assert_eq!(record["measurements"][0]["bytes"], 1008);

    let mut command = folder.command("run --size 16,32 --samples 60000");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().unwrap();
    wait_until("it ends", || child.try_wait().unwrap().is_some());
    assert!(first.contains("this will take about"), "{first}");
}

#[test]
fn separate_buffers_and_batches_are_checked_for_everyone() {
    for flags in ["--separate-buffers", "--batch 3", "--separate-buffers --batch 2"] {
        let line = format!(
            "run --cipher aes-128 --mode all --op encrypt,decrypt,mac --size 48 --samples 1 --peers {flags}"
        );
        let record = Folder::new().json(&line);
        let ours = record["measurements"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|m| m["implementation"] == "blockciphers");
        assert_eq!(ours.clone().count(), 18 * 2 + 1);
        assert!(ours.clone().all(|m| m["bytes"] == 48 * m["batch"].as_u64().unwrap_or(1)));
        assert!(
            ours.clone().all(|m| m["separate_buffers"].is_boolean() == flags.contains("separate"))
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn working_memory_tells_ciphers_apart() {
    let record = Folder::new()
        .json("run --cipher aes-128,aes512-k1024 --mode ecb --backend table --samples 1");
    let [small, large] =
        [0, 1].map(|i| record["measurements"][i]["working_memory_bytes"].as_u64().unwrap());
    assert!(
        small > 176 + 4352 && large > 1216 + 16640 && large > small + 12_000,
        "{small} and {large}"
    );
}

#[test]
fn analyze_sets_cost_against_rounds() {
    let analyses =
        Folder::new().json("analyze --cipher aes-128,seed --rounds 2,5")["analyses"].take();
    let rounds = analyses
        .as_array()
        .unwrap()
        .iter()
        .map(|found| (found["rounds"].as_u64(), found["ns_per_byte"].is_f64()));
    assert!(rounds.eq([(Some(2), true), (Some(5), true), (Some(16), false)]));
}

#[test]
fn recommend_names_a_safe_choice_for_each_purpose() {
    let advice = Folder::new().json("recommend")["recommendations"].take();
    let advice = advice.as_array().unwrap();
    assert!(advice.iter().map(|found| &found["for"]).eq(&["messages", "sectors", "files"]));
    assert!(advice[0]["reason"].as_str().unwrap().contains("ChaCha20-Poly1305"));
    for found in advice {
        let backend: blockciphers::Backend =
            found["choice"]["backend"].as_str().unwrap().parse().unwrap();
        assert!(
            backend.is_constant_time()
                && found["choice"] != found["runner_up"]
                && found["reason"].is_string()
        );
    }
    assert_eq!(
        Folder::new().json("recommend --for sectors")["recommendations"].as_array().unwrap().len(),
        1
    );
}
