//! Wang, Huang and Laih, *Analyzing performance on AES implementations*.

use super::verdict::Test;
use super::{Findings, Kind, Options, Paper, Results, both_ways, times, value};
use crate::document::{Chart, Document, Table, figure};
use crate::measure::plan::Experiment;
use crate::measure::subjects::plain::{COMPUTED, LOG_TABLES, PRODUCT_TABLES};
use crate::record::case::{Case, Op, cipher};
use crate::record::stats::Estimate;
use crate::record::{Machine, Record};
use blockciphers::{Backend, Mode};

pub const PAPER: Paper = Paper {
    name: "implementations",
    title: "AES, from bytewise code to 32-bit tables",
    citation: "Neng-Wen Wang, Yueh-Min Huang and Chi-Sung Laih, “Analyzing performance on AES implementations”.",
    says: "Looking products up in tables makes AES on a PC over 5 times as fast as computing them, and 32-bit tables over 60 times.",
    kind: "tables",
    is_about_technique: true,
    remark: "",
    plan,
    complete: |_| Ok(()),
    headline,
    summary,
    report,
    judge,
    judge_together,
};

const KEY_BITS: [usize; 3] = [128, 192, 256];

#[derive(Clone, Copy)]
enum Version {
    Plain(&'static str),
    Library(Backend),
}

#[derive(Clone, Copy)]
enum Task {
    Encrypt,
    Decrypt,
    EncryptionKeys,
    DecryptionKeys,
}

use Task::*;

const BYTEWISE: Version = Version::Plain(COMPUTED);
const BY_TABLE: Version = Version::Plain(PRODUCT_TABLES);
const BY_LOGARITHMS: Version = Version::Plain(LOG_TABLES);
const WORDS: Version = Version::Library(Backend::Table);

/// Mbps at 450 MHz.
const PUBLISHED: [(&str, Version, Task, [f64; 3]); 9] = [
    ("Bytewise, computed: key schedule", BYTEWISE, EncryptionKeys, [4.4, 5.5, 6.2]),
    ("Bytewise, computed: encrypt", BYTEWISE, Encrypt, [1.42, 1.13, 0.99]),
    ("Bytewise, computed: decrypt", BYTEWISE, Decrypt, [0.85, 0.71, 0.56]),
    ("Bytewise, by table: encrypt", BY_TABLE, Encrypt, [8.1, 6.7, 5.8]),
    ("Bytewise, by table: decrypt", BY_TABLE, Decrypt, [7.2, 6.0, 5.2]),
    ("32-bit tables: encryption key schedule", WORDS, EncryptionKeys, [50.7, 51.5, 52.7]),
    ("32-bit tables: encrypt", WORDS, Encrypt, [87.0, 73.9, 64.2]),
    ("32-bit tables: decryption key schedule", WORDS, DecryptionKeys, [40.1, 42.3, 44.1]),
    ("32-bit tables: decrypt", WORDS, Decrypt, [86.5, 73.4, 64.1]),
];

/// Mbps with 32-bit tables, by the clock in MHz.
const OTHER_CLOCKS: [(f64, &str, [f64; 3]); 8] = [
    (233.0, "encrypt", [44.0, 37.6, 32.3]),
    (233.0, "decrypt", [44.9, 37.5, 32.4]),
    (233.0, "encryption key schedule", [23.2, 25.7, 27.8]),
    (233.0, "decryption key schedule", [16.6, 18.2, 19.9]),
    (900.0, "encrypt", [138.8, 118.3, 103.1]),
    (900.0, "decrypt", [138.6, 116.2, 102.8]),
    (900.0, "encryption key schedule", [89.2, 93.2, 97.5]),
    (900.0, "decryption key schedule", [40.1, 42.3, 44.1]),
];

fn case(version: Version, task: Task, bits: usize) -> Case {
    let (mode, op) = match task {
        Encrypt => (Mode::Ecb, Op::Encrypt),
        Decrypt => (Mode::Ecb, Op::Decrypt),
        EncryptionKeys => (Mode::Ctr, Op::KeySetup),
        DecryptionKeys => (Mode::Ecb, Op::KeySetup),
    };
    let case = Case::new(cipher(&format!("aes-{bits}")), mode, op, 16 << 10);
    match version {
        Version::Plain(name) => case.by(name),
        Version::Library(backend) => case.on(backend),
    }
}

/// The versions that the paper does not have: one beside its own, and the rungs above them.
fn others(machine: &Machine) -> Vec<(&'static str, Version)> {
    let backends = machine.backends.iter().filter_map(|name| name.parse::<Backend>().ok());
    let rungs = backends
        .filter(|backend| backend.is_constant_time())
        .map(|backend| (backend.name(), Version::Library(backend)));
    [("Bytewise, by logarithms", BY_LOGARITHMS)].into_iter().chain(rungs).collect()
}

fn plan(options: &Options, record: &Record) -> Vec<Experiment> {
    let papers = PUBLISHED.map(|(_, version, task, _)| (version, task));
    let others = others(&record.machine)
        .into_iter()
        .flat_map(|(_, version)| [(version, Encrypt), (version, Decrypt)]);
    let cases = papers
        .into_iter()
        .chain(others)
        .flat_map(|(version, task)| KEY_BITS.map(|bits| case(version, task, bits)));
    vec![Experiment::new(PAPER.name, cases, options.either(61, 301))]
}

/// A key schedule counts its key's bits.
fn mbps(results: &Results, version: Version, task: Task, bits: usize) -> Option<f64> {
    let measurement = results.get(case(version, task, bits))?;
    Some(1e3 * (8.0 * measurement.bytes as f64).max(bits as f64) / measurement.median_ns)
}

fn headline(devices: &[Results]) -> (Table, Chart) {
    let rungs = ["Computed", "Product tables", "32-bit tables", "Best code"];
    let mut table = Table::new("Mbps to encrypt (and decrypt) with AES-128", "", both_ways(rungs));
    let mut chart =
        Chart::new("Encryption's speed over computed products", "", "Speed-up", &rungs[1..3]);
    let published = [1, 2, 3, 4, 6, 8].map(|row| PUBLISHED[row].3[0]);
    table.row(
        "Published, 450 MHz",
        published.map(figure).into_iter().chain([String::new(), String::new()]),
    );
    chart.published("Published, 450 MHz", [2, 4].map(|column| published[column] / published[0]));
    for results in devices {
        let best = Version::Library(results.machine.auto.parse().unwrap_or(Backend::Auto));
        let speeds = [BYTEWISE, BY_TABLE, WORDS, best]
            .map(|version| [Encrypt, Decrypt].map(|task| mbps(results, version, task, 128)));
        table.figures(&results.name, speeds.concat());
        chart.series(
            &results.name,
            [BY_TABLE, WORDS].map(|version| value(over_computing(results, version))),
        );
    }
    (table, chart)
}

fn over_computing(results: &Results, version: Version) -> Option<Estimate> {
    results.speed_up(case(version, Encrypt, 128), case(BYTEWISE, Encrypt, 128))
}

fn summary(results: &Results) -> String {
    let [products, words] =
        [BY_TABLE, WORDS].map(|version| times(over_computing(results, version)));
    format!(
        "Tables of products give {products} the speed of computing them, and 32-bit tables give {words}."
    )
}

fn report(results: &Results, document: &mut Document) {
    let mbps = |version, task| KEY_BITS.map(|bits| mbps(results, version, task, bits));
    let mut table = Table::new("Mbps. A key schedule counts its key's bits", "Key bits", KEY_BITS);
    for (label, version, task, published) in PUBLISHED {
        table.figures(format!("{label}, published at 450 MHz"), published);
        table.figures(format!("{label}, measured"), mbps(version, task));
    }
    document.table(table);
    let mut table = Table::new(
        "Published Mbps with 32-bit tables at the paper's other clocks",
        "Key bits",
        KEY_BITS,
    );
    OTHER_CLOCKS
        .iter()
        .for_each(|(clock, task, row)| table.figures(format!("{clock} MHz: {task}"), *row));
    document.table(table);
    document.text(
        "The paper contradicts itself: another of its tables prints 48.7 for the 50.7, and its 900 MHz decryption \
         key schedule repeats the 450 MHz one.",
    );
    let mut table = Table::new("Measured Mbps of other versions", "Key bits", KEY_BITS);
    for (name, version) in others(results.machine) {
        table.figures(format!("{name}: encrypt"), mbps(version, Encrypt));
        table.figures(format!("{name}: decrypt"), mbps(version, Decrypt));
    }
    document.table(table);
}

fn judge(results: &Results, _: Kind) -> Findings {
    let ratios = |(version, task), (base, base_task)| {
        KEY_BITS
            .map(|bits| results.speed_up(case(version, task, bits), case(base, base_task, bits)))
    };
    let over_bytewise = |version, task| ratios((version, task), (BYTEWISE, task));
    vec![
        (
            "Multiplication tables give over 5×",
            Test::Over(5.0).judge("each speed-up", over_bytewise(BY_TABLE, Encrypt)),
        ),
        (
            "32-bit tables give over 60×",
            Test::Over(60.0).judge("each speed-up", over_bytewise(WORDS, Encrypt)),
        ),
        (
            "They give about 9× on the key schedule",
            Test::About(9.0).judge("speed-up", over_bytewise(WORDS, EncryptionKeys)),
        ),
        (
            "Decryption is as fast as encryption",
            Test::Alike.judge("ratio of speeds", ratios((WORDS, Decrypt), (WORDS, Encrypt))),
        ),
        (
            "Its key schedule is slower",
            Test::Faster
                .judge("ratio of times", ratios((WORDS, EncryptionKeys), (WORDS, DecryptionKeys))),
        ),
    ]
}

fn judge_together(all: &[Results], _: Kind) -> Findings {
    let mut clocks: Vec<_> = all
        .iter()
        .filter_map(|results| Some((results.machine.at_end.megahertz?, results)))
        .collect();
    clocks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let speed_per_clock = |bits| {
        let ((slow_clock, slow), (fast_clock, fast)) = (clocks.first()?, clocks.last()?);
        let case = case(WORDS, Encrypt, bits);
        (fast_clock / slow_clock > 1.1).then_some(
            slow.get(case)?.time().over(fast.get(case)?.time()).scaled(slow_clock / fast_clock),
        )
    };
    let finding = Test::Shrinks.judge("ratio of speeds per MHz", KEY_BITS.map(speed_per_clock));
    vec![(
        "Speed grows less than the clock does",
        finding.or_because("needs records from two CPUs whose clocks are 10% apart"),
    )]
}

/// At 450 MHz, and then at the other clocks. To the contrary, nothing matters but the direction, and
/// speed grows with the square of the clock.
#[cfg(test)]
pub(super) fn figures(as_published: bool) -> Vec<Record> {
    let at_clock = |megahertz: f64, rows: &[(Version, Task, [f64; 3])]| {
        let mut figures = super::calibration::Figures::new(&PAPER, as_published);
        figures.record.machine.at_end.megahertz = Some(megahertz);
        for &(version, task, mbps) in rows {
            let contrary = megahertz.powi(2) * if matches!(task, Decrypt) { 2.0 } else { 1.0 };
            for (bits, mbps) in KEY_BITS.into_iter().zip(mbps) {
                figures.add(case(version, task, bits), 1.0 / figures.either(mbps, contrary));
            }
        }
        figures.record
    };
    let others =
        [0, 4].map(|row| at_clock(OTHER_CLOCKS[row].0, &[(WORDS, Encrypt, OTHER_CLOCKS[row].2)]));
    [at_clock(450.0, &PUBLISHED.map(|(_, version, task, mbps)| (version, task, mbps)))]
        .into_iter()
        .chain(others)
        .collect()
}
