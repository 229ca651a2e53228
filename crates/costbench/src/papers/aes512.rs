//! The cost of a 512-bit block on iPhones: a Chulalongkorn University thesis, with K. Piromsopa.

use super::{Findings, KINDS, Kind, Options, Paper, Results, add_analyses, trend, value};
use crate::case::{Case, Op, cipher};
use crate::document::{Chart, Document, Table, figure, pair};
use crate::record::{Measurement, Record};
use crate::stats::Estimate;
use crate::verdict::{Finding, Test, Verdict};
use anyhow::Result;
use blockciphers::{Backend, Mode, Status};

pub const PAPER: Paper = Paper {
    name: "aes512",
    title: "the cost of a 512-bit block",
    kind: "reference",
    run,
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
const CPU_MS: [[&str; 5]; 2] = [
    ["5134 / 3126", "6207 / 4099", "7328 / 5060", "11664 / 8959", "20356 / 16772"],
    ["914 / 588", "1106 / 756", "1287 / 916", "1993 / 1563", "3440 / 2887"],
];
const MEMORY_MB: [[&str; 5]; 2] = [
    ["5.97 / 6.07", "6.13 / 6.10", "6.13 / 6.06", "6.20 / 6.00", "6.20 / 6.06"],
    ["8.17 / 8.46", "8.40 / 8.17", "8.33 / 8.67", "8.53 / 8.46", "8.46 / 8.60"],
];
const BATTERY_SECONDS: [&str; 5] =
    ["712 / 715", "703 / 723", "699 / 708", "716 / 718", "740 / 729"];
const BATTERY_MBPS: [&str; 5] =
    ["8.22 / 13.72", "7.15 / 10.33", "6.11 / 8.54", "3.86 / 4.94", "2.19 / 2.66"];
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

fn run(options: &Options, record: &mut Record) -> Result<()> {
    let at = |kind, kilobytes| KEYS.into_iter().flat_map(move |key| cases(kind, key, kilobytes));
    let sizes = SPEED_UP_BY_KILOBYTES.map(|(kilobytes, _)| kilobytes);
    let sizes = sizes.iter().filter(|&&kilobytes| options.full || kilobytes <= MAIN_KILOBYTES);
    for (kind, samples) in [(Kind::Papers, [11, 31]), (Kind::Auto, [61, 201])] {
        let all: Vec<_> = sizes.clone().flat_map(|&kilobytes| at(kind, kilobytes)).collect();
        options.measure(record, &format!("aes512/{}", PAPER.kind_name(kind)), &all, samples)?;
        options.add_energy(record, &at(kind, MAIN_KILOBYTES).collect::<Vec<_>>())?;
    }
    add_analyses(record, &["aes512-k128"])
}

fn report(results: &Results, document: &mut Document) {
    document.text(
        "Speed-up is the 512-bit block's throughput over the 128-bit block's. Pairs are 128-bit block / 512-bit \
         block. The papers ran bytewise C, which `reference` stands for.",
    );
    let is_insecure = |key: usize| cipher(CIPHERS[key][1]).status() == Status::Insecure;
    let keys =
        KEYS.map(|key| format!("{}{}", KEY_BITS[key], if is_insecure(key) { "*" } else { "" }));
    let mut table = Table::new("At 1,024 KB (*: the 512-bit block is insecure)", "Key bits", &keys);
    let mut chart = Chart::new(
        "Speed-up at 1,024 KB",
        "Key bits (the first three are insecure)",
        "Speed-up",
        KEY_BITS,
    );
    chart.series("published, iPhone 7", SPEED_UP[1].1);
    let measured = |table: &mut Table, label: &str, figure: fn(&Measurement) -> Option<f64>| {
        for kind in KINDS {
            let pairs = KEYS.map(|key| {
                cases(kind, key, MAIN_KILOBYTES).map(|case| results.get(case).and_then(figure))
            });
            table.row(
                format!("{label}, {}", PAPER.kind_name(kind)),
                pairs.map(|[narrow, wide]| pair(narrow, wide)),
            );
        }
    };
    table.row(
        "Rounds",
        CIPHERS.map(|[narrow, wide]| {
            format!("{} / {}", cipher(narrow).rounds(), cipher(wide).rounds())
        }),
    );
    SPEED_UP
        .iter()
        .for_each(|(phone, figures)| table.row(format!("Speed-up, {phone}"), figures.map(figure)));
    for kind in KINDS {
        let speed_ups = KEYS.map(|key| value(speed_up(results, kind, key, MAIN_KILOBYTES)));
        table.row(format!("Speed-up, {}", PAPER.kind_name(kind)), speed_ups.map(figure));
        chart.series(format!("measured, {}", PAPER.kind_name(kind)), speed_ups);
    }
    SPEED_UP
        .iter()
        .zip(CPU_MS)
        .for_each(|((phone, _), row)| table.row(format!("CPU ms, {phone}"), row));
    measured(&mut table, "CPU ms", |m| Some(m.cpu_ns? / 1e6));
    SPEED_UP
        .iter()
        .zip(MEMORY_MB)
        .for_each(|((phone, _), row)| table.row(format!("Memory MB, {phone}"), row));
    measured(&mut table, "Memory MB", |m| Some(m.peak_memory_bytes? as f64 / 1e6));
    table.row("s per 10% battery, 7", BATTERY_SECONDS);
    measured(&mut table, "Watts", |m| m.watts);
    table.row("Mbps, iPhone 7", BATTERY_MBPS);
    measured(&mut table, "Gbps", |m| Some(8e-3 * m.megabytes_per_second()));
    document.table(table);

    let mut table = Table::new(
        "Picoseconds per round and byte. Where these are alike, the gain is only fewer rounds (*: insecure)",
        "Key bits",
        &keys,
    );
    measured(&mut table, "ps", |m| {
        Some(
            1e3 * m.median_ns
                / m.bytes as f64
                / blockciphers::CipherInfo::from_name(&m.cipher)?.rounds() as f64,
        )
    });
    document.table(table);

    let mut table = Table::new(
        "Speed-up by size: iPhone 7/reference/auto. The last two sizes need --full (*: insecure)",
        "Key bits",
        &keys,
    );
    let sizes = SPEED_UP_BY_KILOBYTES.map(|(kilobytes, _)| kilobytes);
    let mut by_size =
        Chart::new("Speed-up by size, 128-bit key (insecure)", "KB", "Speed-up", sizes);
    by_size.series("published, iPhone 7", SPEED_UP_BY_KILOBYTES.map(|(_, figures)| figures[0]));
    for (kilobytes, published) in SPEED_UP_BY_KILOBYTES {
        let cell = |key: usize| {
            let [papers, auto] = KINDS.map(|kind| value(speed_up(results, kind, key, kilobytes)));
            [Some(published[key]), papers, auto]
                .map(|x| x.map_or("-".into(), |x| format!("{x:.2}")))
                .join("/")
        };
        table.row(format!("{kilobytes} KB"), KEYS.map(cell));
    }
    for kind in KINDS {
        by_size.series(
            format!("measured, {}", PAPER.kind_name(kind)),
            sizes.map(|size| value(speed_up(results, kind, 0, size))),
        );
    }
    document.table(table);
    document.chart(chart);
    document.chart(by_size);
}

fn peak_memory(measurement: &Measurement) -> Option<f64> {
    measurement.peak_memory_bytes.map(|bytes| bytes as f64)
}

fn trend_over_keys(results: &Results, kind: Kind) -> Option<Estimate> {
    trend(speed_up(results, kind, 0, MAIN_KILOBYTES), speed_up(results, kind, 4, MAIN_KILOBYTES))
}

fn judge(results: &Results, kind: Kind) -> Findings {
    let at = |key, kilobytes| speed_up(results, kind, key, kilobytes);
    let quotients = |figure: fn(&Measurement) -> Option<f64>| {
        KEYS.map(|key| cases(kind, key, MAIN_KILOBYTES))
            .map(|[narrow, wide]| results.quotient(wide, narrow, figure))
    };
    let by_size = KEYS.map(|key| trend(at(key, 64), at(key, MAIN_KILOBYTES)));
    vec![
        (
            "The 512-bit block is faster at every key size",
            Test::Faster.judge("speed-up", KEYS.map(|key| at(key, MAIN_KILOBYTES))),
        ),
        (
            "The gain shrinks as the key grows",
            Test::Shrinks.judge("speed-up at 1024 over 128 bits", [trend_over_keys(results, kind)]),
        ),
        (
            "The gain grows with the data, up to the cache",
            Test::Grows.judge("speed-up at 1,024 over 64 KB", by_size),
        ),
        (
            "Memory use is alike",
            Test::Alike
                .judge("ratio of peaks", quotients(peak_memory))
                .or_because("this system cannot reset the peak"),
        ),
        (
            "Battery drain per second is alike",
            Test::Alike
                .judge("ratio of watts", quotients(|m| m.watts))
                .or_because(results.why_no_energy()),
        ),
        ("It is more secure", security(results)),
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
                format!("{count} chosen plaintexts gave away a key of aes512-k128"),
            )
        }
        None => (Verdict::NotMeasurable, "no measurement can show security".into()),
    };
    Finding { verdict, test: "no key recovery works".into(), evidence }
}

fn judge_together(all: &[Results], kind: Kind) -> Findings {
    let [narrow, wide] =
        [32, 64].map(|bits| all.iter().find(|results| results.record.machine.pointer_bits == bits));
    let why = "`compare` needs records from a 32-bit and a 64-bit build";
    let trends = [narrow, wide].map(|results| {
        trend_over_keys(results?, kind).filter(|_| narrow.is_some() && wide.is_some())
    });
    let direction =
        if trends[1].is_some_and(|trend| trend.value > 1.0) { Test::Grows } else { Test::Shrinks };
    let [shrinks, alike] = [direction, Test::Alike]
        .map(|test| test.judge("on both, speed-up at 1024 over 128 bits", trends));
    let memory = KEYS.iter().flat_map(|&key| cases(kind, key, MAIN_KILOBYTES)).map(|case| {
        Some(Estimate::exact(peak_memory(wide?.get(case)?)? / peak_memory(narrow?.get(case)?)?))
    });
    vec![
        (
            "32- and 64-bit CPUs show the same trend",
            if alike.verdict < shrinks.verdict { alike } else { shrinks }.or_because(why),
        ),
        (
            "The 64-bit CPU uses more memory",
            Test::Faster.judge("ratio of peaks", memory).or_because(why),
        ),
    ]
}
