//! Wang, Huang and Laih, *Analyzing performance on AES implementations*.

use super::{Findings, Kind, Options, Paper, Results, value};
use crate::case::{Case, Op, cipher};
use crate::document::{Chart, Document, Table, figure};
use crate::record::Record;
use crate::subjects::plain::{COMPUTED, LOG_TABLES};
use crate::verdict::Test;
use anyhow::Result;
use blockciphers::{Backend, Mode};

pub const PAPER: Paper = Paper {
    name: "implementations",
    title: "from bytewise code to 32-bit tables",
    kind: "tables",
    run,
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
const BY_TABLE: Version = Version::Plain(LOG_TABLES);
const WORDS: Version = Version::Library(Backend::Table);
const AUTO: Version = Version::Library(Backend::Auto);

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

const OTHER_CLOCKS: [(&str, [&str; 3]); 4] = [
    ("233 MHz: encrypt / decrypt", ["44.0 / 44.9", "37.6 / 37.5", "32.3 / 32.4"]),
    ("233 MHz: key schedules", ["23.2 / 16.6", "25.7 / 18.2", "27.8 / 19.9"]),
    ("900 MHz: encrypt / decrypt", ["138.8 / 138.6", "118.3 / 116.2", "103.1 / 102.8"]),
    ("900 MHz: key schedules", ["89.2 / 40.1", "93.2 / 42.3", "97.5 / 44.1"]),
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

/// The rungs above the paper's.
fn ladder(backends: impl Iterator<Item = Backend>) -> impl Iterator<Item = Backend> {
    backends.filter(|backend| backend.is_constant_time())
}

fn run(options: &Options, record: &mut Record) -> Result<()> {
    let papers = PUBLISHED.map(|(_, version, task, _)| (version, task));
    let auto = [Encrypt, Decrypt, EncryptionKeys, DecryptionKeys].map(|task| (AUTO, task));
    let rungs = ladder(Backend::available())
        .flat_map(|backend| [Encrypt, Decrypt].map(|task| (Version::Library(backend), task)));
    let all = papers.into_iter().chain(auto).chain(rungs);
    let cases: Vec<_> =
        all.flat_map(|(version, task)| KEY_BITS.map(|bits| case(version, task, bits))).collect();
    options.measure(record, PAPER.name, &cases, [61, 301])
}

fn report(results: &Results, document: &mut Document) {
    let mbps = |version, task, bits| {
        let measurement = results.get(case(version, task, bits))?;
        Some(1e3 * (8.0 * measurement.bytes as f64).max(bits as f64) / measurement.median_ns)
    };
    let mut table = Table::new(
        "Mbps, published at 450 MHz / here. A key schedule counts its key's bits",
        "Key bits",
        KEY_BITS,
    );
    for (label, version, task, published) in PUBLISHED {
        table.row(
            label,
            KEY_BITS
                .iter()
                .zip(published)
                .map(|(&bits, then)| format!("{then} / {}", figure(mbps(version, task, bits)))),
        );
    }
    document.table(table);
    let mut table =
        Table::new("Mbps with 32-bit tables at the paper's other clocks", "Key bits", KEY_BITS);
    OTHER_CLOCKS.iter().for_each(|(label, row)| table.row(label, row));
    document.table(table);
    document.text(
        "Another of its tables prints 48.7 for the 50.7, and its 900 MHz decryption key schedule \
         repeats the 450 MHz one.",
    );
    let mut table = Table::new("The next rungs: Mbps to encrypt / decrypt", "Key bits", KEY_BITS);
    for backend in
        ladder(results.record.machine.backends.iter().filter_map(|name| Backend::from_name(name)))
    {
        let both = |bits| {
            [Encrypt, Decrypt]
                .map(|task| figure(mbps(Version::Library(backend), task, bits)))
                .join(" / ")
        };
        table.row(backend.name(), KEY_BITS.map(both));
    }
    document.table(table);
    let mut chart = Chart::new(
        "AES-128 encryption, over computed multiplication",
        "",
        "Speed-up",
        ["Multiplication tables", "32-bit tables"],
    );
    chart.series("published", [3, 6].map(|row| PUBLISHED[row].3[0] / PUBLISHED[1].3[0]));
    chart.series(
        "measured",
        [BY_TABLE, WORDS].map(|version| {
            value(results.speed_up(case(version, Encrypt, 128), case(BYTEWISE, Encrypt, 128)))
        }),
    );
    document.chart(chart);
}

fn judge(results: &Results, kind: Kind) -> Findings {
    let [by_table, words] = if kind == Kind::Papers { [BY_TABLE, WORDS] } else { [AUTO; 2] };
    let ratios = |(version, task), (base, base_task)| {
        KEY_BITS
            .map(|bits| results.speed_up(case(version, task, bits), case(base, base_task, bits)))
    };
    let over_bytewise = |version, task| ratios((version, task), (BYTEWISE, task));
    vec![
        (
            "Multiplication tables give over 5×",
            Test::Over(5.0)
                .judge("speed over computed multiplication", over_bytewise(by_table, Encrypt)),
        ),
        (
            "32-bit tables give over 60×",
            Test::Over(60.0)
                .judge("speed over computed multiplication", over_bytewise(words, Encrypt)),
        ),
        (
            "They give about 9× on the key schedule",
            Test::About(9.0).judge("speed over bytewise", over_bytewise(words, EncryptionKeys)),
        ),
        (
            "Decryption is as fast as encryption",
            Test::Alike.judge("ratio of speeds", ratios((words, Decrypt), (words, Encrypt))),
        ),
        (
            "Its price is a slower key schedule",
            Test::Faster.judge(
                "time with decryption keys over without",
                ratios((words, EncryptionKeys), (words, DecryptionKeys)),
            ),
        ),
    ]
}

fn judge_together(all: &[Results], kind: Kind) -> Findings {
    let mut clocks: Vec<_> = all
        .iter()
        .filter_map(|results| Some((results.record.machine.at_end.megahertz?, results)))
        .collect();
    clocks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let speed_per_clock = |bits| {
        let ((slow_clock, slow), (fast_clock, fast)) = (clocks.first()?, clocks.last()?);
        let case = case(if kind == Kind::Papers { WORDS } else { AUTO }, Encrypt, bits);
        (fast_clock / slow_clock > 1.1).then_some(
            slow.get(case)?.time().over(fast.get(case)?.time()).scaled(slow_clock / fast_clock),
        )
    };
    let finding = Test::Shrinks.judge(
        "speed per MHz at the fastest clock over the slowest",
        KEY_BITS.map(speed_per_clock),
    );
    vec![(
        "Speed grows less than the clock does",
        finding.or_because("`compare` needs records with clocks 10% apart"),
    )]
}
