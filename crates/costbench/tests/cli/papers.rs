//! The papers' tables, for one device and for several.

use crate::Folder;
use crate::reports::SCHEMA_1;
use serde_json::Value;

/// The stored record, and one from a labelled 32-bit phone that takes three times as long.
fn two_devices() -> Folder {
    let (folder, mut phone) = (Folder::new(), serde_json::from_str::<Value>(SCHEMA_1).unwrap());
    let machine = &mut phone["machine"];
    (machine["label"], machine["pointer_bits"]) = ("Old phone".into(), 32.into());
    let triple = |time: &mut Value| *time = (3.0 * time.as_f64().unwrap()).into();
    for m in phone["measurements"].as_array_mut().unwrap() {
        triple(&mut m["median_ns"]);
        m["samples_ns"].as_array_mut().unwrap().iter_mut().for_each(triple);
    }
    folder.write("pc.json", SCHEMA_1);
    folder.write("phone.json", phone.to_string());
    folder
}

#[test]
fn the_default_report_has_each_papers_table_and_no_empty_rows() {
    let folder = two_devices();
    let text = folder.text("report pc.json");
    assert!(text.lines().count() <= 180, "{text}");
    for expected in [
        "Piromsopa",
        "iPhone 7",
        "Galaxy Note 2",
        "450 MHz",
        "Windows Mobile",
        "Singh",
        "Not measured:",
    ] {
        assert!(text.contains(expected), "{expected}");
    }
    assert!(!text.contains("not applicable") && !text.contains("not measurable here"));
    let all = folder.text("report pc.json --all-tables --format markdown");
    let is_all_dashes = |row: &&str| {
        row.ends_with(" - |") && row.split('|').skip(2).all(|cell| ["-", ""].contains(&cell.trim()))
    };
    assert_eq!(all.lines().find(is_all_dashes), None);
    let narrow_block = all.split("The 128-bit block at").nth(1).unwrap();
    assert!(!narrow_block.lines().nth(2).unwrap().contains('*'));
}

#[test]
fn compare_gives_each_device_a_row_and_stays_short() {
    let folder = two_devices();
    let text = folder.text("compare pc.json phone.json");
    assert!(text.lines().count() < 300, "{text}");
    let place =
        |words: &str| text.find(words).unwrap_or_else(|| panic!("{words} is not in {text}"));
    let order =
        ["Published, iPhone 7", "Old phone, paper's code", "need two machines", "0.333"].map(place);
    assert!(order.is_sorted());
    assert!(folder.text("compare pc.json pc.json").contains(" 0 differ"));
}

#[test]
fn report_reads_all_that_is_written_as_json() {
    let folder = two_devices();
    for command in [
        "compare pc.json phone.json",
        "report pc.json phone.json",
        "list",
        "analyze --cipher aes-128 --rounds 1",
        "recommend --for sectors",
    ] {
        folder.text(&format!("{command} -o saved.json"));
        let again = folder.text("report saved.json");
        match command.split(' ').next().unwrap() {
            "analyze" => assert!(again.contains("Square attack")),
            "recommend" => assert!(again.contains("Disk sectors")),
            "list" => assert!(again.contains("rijndael256-k256") && again.contains("bitsliced")),
            _ => assert_eq!(again, folder.text(command), "{command}"),
        }
    }
    let both = folder.text("report pc.json phone.json");
    assert!(both.contains("Verdicts on Old phone") && both.contains("Verdicts across the devices"));
    folder.write("both", [folder.read("pc.json"), folder.read("phone.json")].concat());
    assert_eq!(folder.text("report both"), both);
}

#[test]
fn a_record_says_when_and_where() {
    let folder = Folder::new();
    let text = folder.text("recommend --for sectors --label kitchen --record saved.json");
    let record = folder.json("report saved.json");
    assert!(
        text.contains("kitchen")
            && record["machine"]["label"] == "kitchen"
            && record["schema"] == 1
    );
    assert!(
        record["date"].as_str().unwrap().ends_with('Z') && record["machine"]["system"].is_string()
    );
    if cfg!(target_os = "linux") {
        let machine = folder.json("recommend --for sectors --pin little")["machine"].take();
        assert!(
            machine["pinned_core"].is_u64() && machine["pinned_core"] == machine["at_end"]["core"]
        );
    }
}

#[test]
fn pages_have_charts_and_latex_has_labels() {
    let folder = two_devices();
    folder.text("run --size 16,64 --backend auto,table --samples 1 -o run.json");
    for (command, charts) in [
        ("report run.json", 1),
        ("compare run.json run.json", 1),
        ("compare pc.json phone.json", 5),
    ] {
        assert_eq!(
            folder.text(&format!("{command} --format html")).matches("<svg").count(),
            charts,
            "{command}"
        );
    }
    let latex = folder.text("report pc.json --all-tables --format latex");
    let labels: Vec<_> = latex.lines().filter(|line| line.starts_with(r"\label{tab:")).collect();
    assert_eq!(
        labels.iter().collect::<std::collections::HashSet<_>>().len(),
        latex.matches(r"\caption").count()
    );
    assert!(labels.len() > 20 && !latex.contains("longtable"));
}
