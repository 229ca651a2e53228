//! The cost of a 512-bit block on iPhones: a Chulalongkorn University thesis, with K. Piromsopa.

use super::verdict::{Finding, Test};
use super::{
    Findings, KINDS, Kind, NO_METER, Options, Paper, Results, add_analyses, times, trend, value,
};
use crate::document::{Block, Chart, Document, Table, figure};
use crate::measure::plan::Experiment;
use crate::measure::subjects::plain::WHOLE_RUN;
use crate::record::Verdict;
use crate::record::case::{Case, Op, cipher};
use crate::record::stats::Estimate;
use crate::record::{Measurement, Record};
use blockciphers::{Backend, Mode, Status};

pub const PAPER: Paper = Paper {
    name: "aes512",
    title: "AES with a 512-bit block",
    citation: "A Chulalongkorn University thesis, and two conference papers with Krerk Piromsopa.",
    says: "Widening AES's block to 512 bits makes it faster and more secure on iPhones, for the same memory and battery.",
    kind: "reference",
    is_about_technique: false,
    remark: "The thesis times whole runs, so growth with the data is judged with key set-up and the buffer included.",
    plan,
    complete: |record| add_analyses(record, &["aes512-k128"]),
    headline,
    summary,
    report,
    judge,
    judge_together,
};

const KEY_BITS: [usize; 5] = [128, 192, 256, 512, 1024];
/// For each key size, the cipher with the 128-bit block and the one with the 512-bit block.
const CIPHERS: [[&str; 2]; 5] = [
    ["aes-128", "aes512-k128"],
    ["aes-192", "aes512-k192"],
    ["aes-256", "aes512-k256"],
    ["aes-k512", "aes512-k512"],
    ["aes-k1024", "aes512-k1024"],
];
const KEYS: [usize; 5] = [0, 1, 2, 3, 4];
const MAIN_KILOBYTES: usize = 1024;

const SPEED_UP: [(&str, [f64; 5]); 2] =
    [("iPhone 5C", [1.64, 1.51, 1.45, 1.30, 1.21]), ("iPhone 7", [1.55, 1.46, 1.40, 1.27, 1.19])];
/// A figure for each key size, with the 128-bit block and with the 512-bit block.
type Pairs = [[f64; 5]; 2];
/// On each phone.
const CPU_MS: [Pairs; 2] = [
    [[5134.0, 6207.0, 7328.0, 11664.0, 20356.0], [3126.0, 4099.0, 5060.0, 8959.0, 16772.0]],
    [[914.0, 1106.0, 1287.0, 1993.0, 3440.0], [588.0, 756.0, 916.0, 1563.0, 2887.0]],
];
const MEMORY_MB: [Pairs; 2] = [
    [[5.97, 6.13, 6.13, 6.20, 6.20], [6.07, 6.10, 6.06, 6.00, 6.06]],
    [[8.17, 8.40, 8.33, 8.53, 8.46], [8.46, 8.17, 8.67, 8.46, 8.60]],
];
const BATTERY_SECONDS: Pairs =
    [[712.0, 703.0, 699.0, 716.0, 740.0], [715.0, 723.0, 708.0, 718.0, 729.0]];
const BATTERY_MBPS: Pairs = [[8.22, 7.15, 6.11, 3.86, 2.19], [13.72, 10.33, 8.54, 4.94, 2.66]];
/// On the iPhone 7. The first figure for 128 KB is hard to read.
const SPEED_UP_BY_KILOBYTES: [(usize, [f64; 5]); 7] = [
    (64, [1.22, 1.22, 1.21, 1.19, 1.12]),
    (128, [1.32, 1.31, 1.29, 1.22, 1.16]),
    (256, [1.42, 1.36, 1.32, 1.24, 1.18]),
    (512, [1.51, 1.44, 1.35, 1.26, 1.18]),
    (1024, [1.55, 1.46, 1.40, 1.28, 1.19]),
    (2048, [1.58, 1.47, 1.41, 1.28, 1.19]),
    (4096, [1.58, 1.47, 1.40, 1.28, 1.20]),
];

/// The 128-bit block's case and the 512-bit block's.
fn cases(kind: Kind, key: usize, kilobytes: usize) -> [Case; 2] {
    let backend = if kind == Kind::Papers { Backend::Reference } else { Backend::Auto };
    CIPHERS[key]
        .map(|name| Case::new(cipher(name), Mode::Ecb, Op::Encrypt, kilobytes << 10).on(backend))
}

fn speed_up(results: &Results, kind: Kind, key: usize, kilobytes: usize) -> Option<Estimate> {
    let [narrow, wide] = cases(kind, key, kilobytes);
    results.speed_up(wide, narrow)
}

fn whole_runs(kind: Kind, key: usize, kilobytes: usize) -> [Case; 2] {
    cases(kind, key, kilobytes).map(|case| case.by(WHOLE_RUN).on(case.backend))
}

/// A record without whole runs has the cipher alone at each size.
fn whole_speed_up(results: &Results, kind: Kind, key: usize, kilobytes: usize) -> Option<Estimate> {
    let [narrow, wide] = whole_runs(kind, key, kilobytes);
    results.speed_up(wide, narrow).or_else(|| speed_up(results, kind, key, kilobytes))
}

fn plan(options: &Options, _: &Record) -> Vec<Experiment> {
    let sizes = SPEED_UP_BY_KILOBYTES.map(|(kilobytes, _)| kilobytes);
    let sizes = sizes.iter().filter(|&&kilobytes| options.full || kilobytes <= MAIN_KILOBYTES);
    let experiment = |(kind, samples)| {
        let main = KEYS.map(|key| cases(kind, key, MAIN_KILOBYTES)).concat();
        let by_size = sizes
            .clone()
            .flat_map(|&kilobytes| KEYS.map(|key| whole_runs(kind, key, kilobytes)).concat());
        Experiment::new(
            format!("aes512/{}", PAPER.kind_name(kind)),
            main.iter().copied().chain(by_size),
            samples,
        )
        .with_energy(main, options.energy_time())
    };
    [(Kind::Papers, options.either(11, 31)), (Kind::Auto, options.either(61, 201))]
        .map(experiment)
        .into()
}

fn headline(devices: &[Results]) -> (Table, Chart) {
    let title = "Speed of the 512-bit block over AES's on 1,024 KB. With keys of up to 256 bits it is insecure";
    let mut table = Table::new(title, "Key bits", KEY_BITS);
    let mut chart =
        Chart::new("The 512-bit block's speed over AES's", "Key bits", "Speed-up", KEY_BITS);
    for (phone, figures) in SPEED_UP {
        table.figures(format!("Published, {phone}"), figures);
        chart.published(format!("Published, {phone}"), figures);
    }
    for kind in KINDS {
        for results in devices {
            let speed_ups = KEYS.map(|key| value(speed_up(results, kind, key, MAIN_KILOBYTES)));
            table.figures(results.label(kind), speed_ups);
            chart.series(results.label(kind), speed_ups);
        }
    }
    (table, chart)
}

fn summary(results: &Results) -> String {
    let [bytewise, best] = KINDS.map(|kind| times(speed_up(results, kind, 0, MAIN_KILOBYTES)));
    let memory = cases(Kind::Papers, 0, MAIN_KILOBYTES)
        .map(|case| results.get(case).and_then(working_memory));
    let memory = match memory.map(|bytes| bytes.map(figure)) {
        [Some(narrow), Some(wide)] => {
            format!(
                " Beside the data, it needs {wide} bytes for keys, tables and stack, and AES needs {narrow}."
            )
        }
        _ => String::new(),
    };
    format!(
        "With a 128-bit key, the 512-bit block runs at {bytewise} AES's speed in the paper's code and at {best} in \
         the best code, but it has 4 rounds where AES has 10.{memory}"
    )
}

fn report(results: &Results, document: &mut Document) {
    let titles = [
        "The 128-bit block at 1,024 KB",
        "The 512-bit block at 1,024 KB. * marks an insecure size",
    ];
    let keys = |block: usize| {
        let mark = |key: usize| {
            if cipher(CIPHERS[key][block]).status() == Status::Insecure { "*" } else { "" }
        };
        KEYS.map(|key| format!("{}{}", KEY_BITS[key], mark(key)))
    };
    for (block, title) in titles.into_iter().enumerate() {
        document.table(costs(results, Table::new(title, "Key bits", keys(block)), block));
    }

    let mut table = Table::new(
        "Speed-up of whole runs by size. The last two sizes need --full",
        "Key bits",
        keys(1),
    );
    let sizes = SPEED_UP_BY_KILOBYTES.map(|(kilobytes, _)| kilobytes);
    let mut by_size =
        Chart::new("Speed-up by size, 128-bit key (insecure)", "KB", "Speed-up", sizes);
    by_size.published("Published, iPhone 7", SPEED_UP_BY_KILOBYTES.map(|(_, figures)| figures[0]));
    for (kilobytes, published) in SPEED_UP_BY_KILOBYTES {
        table.figures(format!("{kilobytes} KB, published, iPhone 7"), published);
    }
    for kind in KINDS {
        let (name, at) =
            (kind.words(), |key, size| value(whole_speed_up(results, kind, key, size)));
        sizes.iter().for_each(|&size| {
            table.figures(format!("{size} KB, {name}"), KEYS.map(|key| at(key, size)))
        });
        by_size.series(results.label(kind), sizes.map(|size| at(0, size)));
    }
    document.text(
        "Where the time for a round and byte is alike, the gain comes only from fewer rounds.",
    );
    document.blocks.push(Block::Charted(table, by_size));
}

fn costs(results: &Results, mut table: Table, block: usize) -> Table {
    table.row("Rounds", CIPHERS.map(|names| cipher(names[block]).rounds()));
    for (index, (phone, _)) in SPEED_UP.iter().enumerate() {
        table.figures(format!("CPU ms, published, {phone}"), CPU_MS[index][block]);
        table.figures(format!("Memory MB, published, {phone}"), MEMORY_MB[index][block]);
    }
    table.figures("Seconds for 10% of the battery, published", BATTERY_SECONDS[block]);
    table.figures("Mbps in that run, published", BATTERY_MBPS[block]);
    type Measure = fn(&Measurement) -> Option<f64>;
    let measures: [(_, Measure); 6] = [
        ("CPU ms", |m| Some(m.cpu_ns? / 1e6)),
        ("Process memory MB", |m| Some(m.peak_memory_bytes? as f64 / 1e6)),
        ("Bytes of keys, tables and stack", working_memory),
        ("Watts", |m| m.watts),
        ("Mbps", |m| Some(8.0 * m.megabytes_per_second())),
        ("ps for a round and byte", |m| {
            Some(
                1e3 * m.median_ns
                    / m.bytes as f64
                    / blockciphers::CipherInfo::from_name(&m.cipher)?.rounds() as f64,
            )
        }),
    ];
    for ((label, measure), kind) in
        measures.into_iter().flat_map(|measure| KINDS.map(|kind| (measure, kind)))
    {
        let figures =
            KEYS.map(|key| results.get(cases(kind, key, MAIN_KILOBYTES)[block]).and_then(measure));
        table.figures(format!("{label}, {}", kind.words()), figures);
    }
    table
}

fn working_memory(measurement: &Measurement) -> Option<f64> {
    measurement.working_memory_bytes.map(|bytes| bytes as f64)
}

/// The thesis measures a process that holds the data. Our own process's size must not decide.
fn memory_with_data(measurement: &Measurement) -> Option<f64> {
    Some(measurement.bytes as f64 + working_memory(measurement)?)
}

fn trend_over_keys(results: &Results, kind: Kind) -> Option<Estimate> {
    trend(speed_up(results, kind, 0, MAIN_KILOBYTES), speed_up(results, kind, 4, MAIN_KILOBYTES))
}

fn speed_ups(results: &Results, kind: Kind) -> [Option<Estimate>; 5] {
    KEYS.map(|key| speed_up(results, kind, key, MAIN_KILOBYTES))
}

fn judge(results: &Results, kind: Kind) -> Findings {
    let pairs = KEYS.map(|key| cases(kind, key, MAIN_KILOBYTES));
    let memory = pairs.map(|[narrow, wide]| results.quotient(wide, narrow, memory_with_data));
    let watts = pairs.map(|[narrow, wide]| results.energy_ratio(wide, narrow, |m| m.watts));
    let whole = |key, kilobytes| whole_speed_up(results, kind, key, kilobytes);
    let by_size = KEYS.map(|key| trend(whole(key, 64), whole(key, MAIN_KILOBYTES)));
    let speed_ups = speed_ups(results, kind);
    vec![
        (
            "The 512-bit block is faster at every key size",
            Test::Faster.judge("each speed-up", speed_ups),
        ),
        (
            "The gain shrinks as the key grows",
            Test::Shrinks
                .judge("longest key's gain ÷ shortest's", [trend_over_keys(results, kind)])
                .given_a_lead(speed_ups),
        ),
        (
            "The gain grows with the data",
            Test::Grows.judge("gain on 1,024 KB ÷ on 64 KB", by_size).given_a_lead(speed_ups),
        ),
        (
            "Memory use is alike",
            Test::Alike
                .judge("ratio of bytes", memory)
                .or_because("needs Linux or Android, where the stack can be read"),
        ),
        (
            "Battery drain per second is alike",
            Test::Alike.judge("ratio of watts", watts).or_because(NO_METER),
        ),
        ("The 512-bit block is more secure", security(results)),
    ]
}

fn security(results: &Results) -> Finding {
    let analysis = results.analysis("aes512-k128");
    let attack = analysis.and_then(|analysis| {
        Some(&analysis.structure.as_ref()?.attack).filter(|a| a.rounds == analysis.rounds)
    });
    let (verdict, evidence) = match attack.filter(|attack| attack.recovered_key) {
        Some(attack) => {
            let count = attack.chosen_plaintexts;
            (
                Verdict::DoesNotHold,
                format!(
                    "with a 128-bit key, an attack recovered the whole key from {count} chosen plaintexts"
                ),
            )
        }
        None => (
            Verdict::NotMeasurable,
            "needs cryptanalysis, since no measurement can show security".into(),
        ),
    };
    Finding { verdict, test: "no attack finds a key".into(), evidence, ratio: None }
}

fn judge_together(all: &[Results], kind: Kind) -> Findings {
    let [narrow, wide] =
        [32, 64].map(|bits| all.iter().find(|results| results.machine.pointer_bits == bits));
    let why = "needs a 32-bit and a 64-bit record, which `cargo xtask papers` makes";
    let trends = [narrow, wide].map(|results| {
        trend_over_keys(results?, kind).filter(|_| narrow.is_some() && wide.is_some())
    });
    let direction =
        if trends[1].is_some_and(|trend| trend.value > 1.0) { Test::Grows } else { Test::Shrinks };
    let [shrinks, alike] = [direction, Test::Alike]
        .map(|test| test.judge("on both, longest key's gain ÷ shortest's", trends));
    let memory = KEYS.iter().flat_map(|&key| cases(kind, key, MAIN_KILOBYTES)).map(|case| {
        let [wide, narrow] = [wide, narrow].map(|results| memory_with_data(results?.get(case)?));
        Some(Estimate::exact(wide? / narrow?))
    });
    vec![
        (
            "32- and 64-bit CPUs show the same trend",
            if alike.verdict < shrinks.verdict { alike } else { shrinks }
                .or_because(why)
                .given_a_lead(
                    narrow
                        .zip(wide)
                        .into_iter()
                        .flat_map(|(narrow, wide)| [narrow, wide])
                        .flat_map(|results| speed_ups(results, kind)),
                ),
        ),
        (
            "The 64-bit CPU uses more memory",
            Test::Faster.judge("ratio of bytes", memory).or_because(why),
        ),
    ]
}

/// The iPhone 7's, and then the 5C's. To the contrary, the larger block gains only with long keys on
/// one phone, and only with short keys on the other.
#[cfg(test)]
pub(super) fn figures(as_published: bool) -> Vec<Record> {
    let phone = |(index, pointer_bits): (usize, u32)| {
        let mut figures = super::calibration::Figures::new(&PAPER, as_published);
        figures.record.machine.pointer_bits = pointer_bits;
        for key in KEYS {
            let contrary = if index == 1 { 0.8 + 0.1 * key as f64 } else { 1.2 - 0.1 * key as f64 };
            for (block, case) in cases(Kind::Papers, key, MAIN_KILOBYTES).into_iter().enumerate() {
                let time = figures.either(CPU_MS[index][block][key], [contrary, 1.0][block]);
                let memory =
                    figures.either(1e6 * MEMORY_MB[index][block][key], [1e6, 2e6][block]) as u64;
                let watts = 1.0 / figures.either(BATTERY_SECONDS[block][key], [1.0, 2.0][block]);
                // A larger process, which no verdict may rest on.
                let process = memory * u64::from(pointer_bits);
                let m = figures.add(case, time);
                (m.peak_memory_bytes, m.working_memory_bytes, m.watts) =
                    (Some(process), Some(memory), Some(watts));
            }
            for (kilobytes, speed_ups) in SPEED_UP_BY_KILOBYTES {
                let [narrow, wide] = whole_runs(Kind::Papers, key, kilobytes);
                figures.add(narrow, figures.either(speed_ups[key], 1.0));
                figures.add(wide, 1.0);
            }
        }
        if !as_published {
            add_analyses(&mut figures.record, &["aes512-k128"]).unwrap();
        }
        figures.record
    };
    [(1, 64), (0, 32)].map(phone).into()
}
