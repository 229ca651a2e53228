//! Measuring, reporting and comparing. No test depends on how fast anything runs.

use crate::{Folder, wait_until};
use serde_json::{Value, json};
use std::process::Stdio;

/// A quick run in schema 1, with its samples and pictures trimmed, which every later version must
/// render. Never regenerate it.
pub const SCHEMA_1: &str = include_str!("../data/schema-1.json");

pub fn record(cpu: &str, median_ns: f64) -> String {
    let measurement = json!({
        "implementation": "blockciphers", "cipher": "aes512-k128", "backend": "vaes",
        "mode": "ctr", "op": "encrypt", "bytes": 1000, "median_ns": median_ns,
    });
    serde_json::to_string_pretty(
        &json!({ "schema": 1, "machine": { "cpu": cpu }, "measurements": [measurement] }),
    )
    .unwrap()
}

#[test]
fn list_follows_the_contract() {
    let list = Folder::new().json("list");
    let seed = &list["ciphers"][3];
    assert_eq!(list["ciphers"].as_array().unwrap().len(), 26);
    let expected = json!({
        "name": "seed", "block_bytes": 16, "key_bytes": 16, "rounds": 16, "status": "standard",
        "backends": blockciphers::Backend::available().map(|b| b.name()).collect::<Vec<_>>(),
    });
    assert_eq!(seed, &expected);
    assert_eq!(seed["backends"].as_array().unwrap()[..3], ["reference", "table", "bitsliced"]);
}

#[test]
fn run_measures_every_combination_and_checks_every_peer() {
    let line = "run --cipher aes-256,rijndael192-k128 --mode all --op all";
    let record =
        Folder::new().json(&format!("{line} --backend auto,table --size 104 --samples 1 --peers"));
    let all = record["measurements"].as_array().unwrap();
    let ours: Vec<_> = all.iter().filter(|m| m["implementation"] == "blockciphers").collect();
    assert_eq!(ours.len(), ((21 + 11) * 3 + 1) * 2);
    // Windows counts CPU time too coarsely for one sample.
    let has_cpu_time = |m: &Value| m["cpu_ns"].as_f64().map_or(cfg!(windows), |ns| ns > 0.0);
    assert!(ours.iter().all(|m| m["backend"] != "auto" && has_cpu_time(m)));
    for peer in ["openssl", "libgcrypt", "limit"] {
        let is_absent = record["warnings"].to_string().contains(&format!("{peer} is absent"));
        assert_ne!(all.iter().any(|m| m["implementation"] == peer), is_absent, "{peer}");
    }
}

#[test]
fn a_report_names_each_peers_version() {
    let folder = Folder::new();
    let mut record = folder.json("run --size 16,32 --samples 1");
    for m in record["measurements"].as_array_mut().unwrap() {
        (m["implementation"], m["backend"]) = ("openssl".into(), "4.0.1".into());
    }
    folder.write("record.json", record.to_string());
    assert!(folder.text("report record.json").contains("\nCompared with openssl 4.0.1.\n"));
}

#[test]
fn a_peer_is_left_out_where_it_would_panic() {
    let line = "run --cipher aes-256 --mode adiantum --size 4112,4113 --samples 1 --peers";
    let record = Folder::new().json(line);
    let longer = record["measurements"].as_array().unwrap().iter().filter(|m| m["bytes"] == 4113);
    assert_eq!(longer.count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn peak_memory_belongs_to_each_case() {
    let record = Folder::new().json("run --size 32MiB,16 --samples 1");
    let [large, small] =
        [0, 1].map(|i| record["measurements"][i]["peak_memory_bytes"].as_u64().unwrap());
    assert!((30 << 20..34 << 20).contains(&(large - small)), "{large} and {small}");
}

#[test]
fn a_paper_gets_two_verdicts_for_each_claim_and_renders_again() {
    let folder = Folder::new();
    let text = folder.text("reproduce SEED --record record.json --sysfs nowhere");
    assert_eq!(folder.text("report record.json"), text);
    let claims = folder.json("report record.json")["claims"].take();
    let backends: Vec<_> =
        claims.as_array().unwrap().iter().map(|claim| claim["backend"].as_str().unwrap()).collect();
    assert_eq!(backends, ["table", "auto"].repeat(6));
    assert_eq!(claims[4]["verdict"], "not measurable here");
}

/// Measuring checks each version's output first, and fails if it is wrong.
#[test]
fn the_papers_bytewise_versions_are_correct() {
    use blockciphers::{CipherInfo, Mode};
    use costbench::{Case, Effort, Op};
    let versions = [
        ("aes-128", "plain-computed"),
        ("aes-192", "plain-log-tables"),
        ("aes-192", "plain-product-tables"),
        ("aes-128", "plain-sbox-each-block"),
        ("seed", "blockciphers-whole-run"),
        ("aes-256", "plain-xtime"),
        ("aes-128", "plain-run-time-sbox"),
        ("aes-128", "plain-in-flight"),
        ("aes-128", "plain-threads"),
        ("bmc-aes-128", "plain-binary"),
    ];
    for ((cipher, version), op) in
        versions.into_iter().flat_map(|version| [(version, Op::Encrypt), (version, Op::Decrypt)])
    {
        let case = Case::new(CipherInfo::from_name(cipher).unwrap(), Mode::Ecb, op, 19 * 16);
        let measured = costbench::measure("test", &[case.by(version)], Effort::samples(1));
        assert_eq!(measured.unwrap().len(), 1, "{version}");
    }
}

#[test]
fn a_stored_record_renders_in_every_format() {
    let folder = Folder::new();
    folder.write("old.json", SCHEMA_1);
    let text = folder.text("report old.json --all-tables");
    assert!(text.lines().all(|line| line.chars().count() <= 100));
    for expected in
        ["aes512:", "bmc:", "implementations:", "seed:", "rapid:", "5,134", "is insecure"]
    {
        assert!(text.contains(expected), "{expected}");
    }
    folder.text("report old.json --output page.html");
    let page = String::from_utf8(folder.read("page.html")).unwrap();
    assert!(
        page.matches("<svg").count() >= 6
            && page.matches("data:image/png").count() == 3
            && !page.contains("href")
    );
    let stored: Value = serde_json::from_str(SCHEMA_1).unwrap();
    let rows = stored["measurements"].as_array().unwrap().len()
        + stored["claims"].as_array().unwrap().len();
    assert_eq!(folder.text("report old.json --format csv").lines().count(), 1 + rows);
    assert_eq!(folder.json("report old.json")["measurements"], stored["measurements"]);
}

#[test]
fn compare_judges_the_claims_that_need_two_machines() {
    let folder = Folder::new();
    for bits in [32, 64] {
        let mut record: Value = serde_json::from_str(SCHEMA_1).unwrap();
        record["machine"]["pointer_bits"] = bits.into();
        for m in record["measurements"].as_array_mut().unwrap() {
            m["working_memory_bytes"] = (10_000 * bits).into();
        }
        folder.write(format!("{bits}.json"), record.to_string());
    }
    let verdict = |files| folder.json(&format!("compare {files}"))["claims"][2]["verdict"].clone();
    assert_eq!(
        [verdict("64.json 32.json"), verdict("64.json 64.json")],
        ["holds", "not measurable here"]
    );
}

#[test]
fn compare_is_a_regression_check() {
    let folder = Folder::new();
    folder.write("a", record("A", 100.0));
    folder.write("b", record("B", 111.0));
    folder.write("c", record("C", 100.0).replace("ctr", "cbc"));
    folder.says("compare a b --fail-slower 10", 1, "11.0% slower in b");
    folder.says("compare a c --fail-slower 10", 1, "share no case");
    let table = folder.text("compare a b --fail-slower 12%");
    assert!(table.contains("9,009") && table.contains("0.901"), "{table}");
    folder.text("compare b a --fail-slower 0");
}

#[test]
#[cfg(unix)]
fn names_stay_text() {
    let folder = Folder::new();
    folder.write("<i>", record("=<script>|*x*\u{1b}[2J", 1.0));
    let render = |format| folder.text(&format!("compare <i> <i> --format {format}"));
    assert!(!render("html").contains("<script>") && !render("html").contains("<i>"));
    assert!(render("markdown").contains(r"=\<script\>\|\*x\*"));
    assert!(render("csv").contains("'=<script>") && !render("text").contains('\u{1b}'));
    folder.write("<i>", record(r"\input{x} 5% a_b 한", 1.0));
    assert!(render("latex").contains(r"\textbackslash{}input\{x\} 5\% a\_b <U+D55C>"));
    folder.write("<i>", record("A", 1.0).replace("encrypt", r"\u001b[2J"));
    let said = folder.pipe("report <i>", &[]).stderr;
    assert!(said.windows(3).any(|text| text == b"[2J") && !said.contains(&0x1b));
}

#[test]
fn records_load_however_they_were_saved() {
    let (folder, text) = (Folder::new(), record("Ä", 5.0));
    folder.write("r", &text);
    let (expected, windows) =
        (folder.text("report r"), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    for bytes in
        [utf16(&windows, u16::to_le_bytes), utf16(&windows, u16::to_be_bytes), windows.into()]
    {
        folder.write("r", bytes);
        assert_eq!(folder.text("report r"), expected);
    }
    let newer = text.replace("\"schema\": 1", "\"schema\": 2");
    for (contents, cause) in [
        (&text[..50], "it is not valid JSON"),
        (&newer, "its schema 2 needs a newer"),
        ("", "it is empty"),
        ("[]", "it has no"),
    ] {
        folder.write("r", contents);
        folder.says("report r", 1, &format!("record r: {cause}"));
    }
}

#[test]
fn bad_calls_fail_before_any_work() {
    let folder = Folder::new();
    folder.says("run --size 900GB", 2, "1 GiB");
    folder.says("run --cipher aes128", 2, "Did you mean aes-128?");
    folder.says("reproduce rapit", 2, "Did you mean rapid?");
    folder.says("run --cipher aes512-k512 --mode xts", 2, "16-byte blocks");
    folder.says("run --pin 99999", 2, "pin");
    folder.says("reproduce seed --files .", 2, "only for the paper rapid");
    folder.says("reproduce bmc --jvm x", 2, "only for the paper seed");
    folder.says("recommend --sysfs .", 2, "--sysfs");
    folder.says("analyze --cipher seed --rounds 4", 2, "--rounds is only");
    folder.says("run --op key-setup --batch 2", 2, "--batch");
    folder.says("run --backend neon,avx2", 1, "cannot run");
    folder.says(
        "reproduce --full --output missing/report.txt",
        1,
        "cannot write missing/report.txt",
    );
    assert!(
        folder.text("completions bash").contains("reproduce")
            && folder.text("--help").contains("Examples:")
    );
}

#[test]
fn a_closed_pipe_is_silent() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Folder::new().command("list").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_keeps_what_was_measured() {
    let folder = Folder::new();
    // Energy is read after the times are in, and reading a named pipe waits for this test.
    let battery = "class/power_supply/battery";
    folder.write(format!("{battery}/type"), "Battery");
    folder.write(format!("{battery}/status"), "Discharging");
    folder.write(format!("{battery}/voltage_now"), "4000000");
    folder.shell(&format!("mkfifo {battery}/current_now"));
    let mut child = folder
        .command("run --samples 3 --sysfs . -o kept.json")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let gauge = folder.path(format!("{battery}/current_now"));
    let await_reading = |then: &str| {
        let reading = std::fs::File::options().write(true).open(&gauge).unwrap();
        folder.shell(&format!("{then} next && mv next {battery}/current_now"));
        reading
    };
    // The first reading only finds out whether there is a gauge.
    std::io::Write::write_all(&mut await_reading("mkfifo"), b"-500").unwrap();
    let reading = await_reading("echo -500 >");
    crate::linux::interrupt(&child);
    drop(reading);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    let record = folder.json("report kept.json");
    assert!(
        record["warnings"].to_string().contains("interrupted")
            && record["measurements"][0]["median_ns"].is_f64()
    );
}

#[test]
#[cfg_attr(
    windows,
    ignore = "Windows cannot replace a file that is being read, as this stand-in for sysfs must"
)]
fn the_battery_test_refuses_a_charger_and_respects_its_limit() {
    let folder = Folder::new();
    // Renaming makes each change appear at once, as in sysfs.
    let set = |name: &str, value: &str| {
        folder.write("class/power_supply/battery/new", value);
        let file = |name| folder.path("class/power_supply/battery").join(name);
        std::fs::rename(file("new"), file(name)).unwrap();
    };
    assert!(folder.text("battery --sysfs .").contains("not measurable here: there is no battery"));
    for (name, value) in [
        ("type", "Battery"),
        ("status", "Charging"),
        ("capacity", "100"),
        ("current_now", "-500"),
        ("voltage_now", "4000000"),
    ] {
        set(name, value);
    }
    folder.says("battery --sysfs .", 1, "on a charger");
    set("status", "Discharging");
    assert!(folder.text("battery --sysfs . --time-limit 1").contains("stopped early"));
    let watts =
        folder.json("run --sysfs . --samples 1")["measurements"][0]["watts"].as_f64().unwrap();
    assert!((watts - 2.0).abs() < 1e-9);

    let mut child = folder
        .command("battery --sysfs . --drop 2 -o drain.json")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    // It falls for as long as the program runs, however seldom that looks.
    let mut levels = (0..1 << 40).rev();
    wait_until("the charge has dropped", || {
        set("capacity", &levels.next().unwrap_or(0_u64).to_string());
        child.try_wait().unwrap().is_some()
    });
    assert!(child.wait().unwrap().success());
    let drain = &folder.json("report drain.json")["drains"][0];
    assert!(
        drain["dropped_percent"].as_f64() >= Some(2.0)
            && drain["joules_per_gb"].as_f64() > Some(0.0)
    );
}
