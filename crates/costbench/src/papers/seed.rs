//! Lee, Shin and Jung, *Implementations of Block Cipher SEED on Smartphone Operating Systems*.

use super::verdict::Test;
use super::{Findings, KINDS, Kind, NO_METER, Options, Paper, Results, times, trend, value};
use crate::document::{Block, Chart, Document, Table, figure};
use crate::measure::plan::Experiment;
use crate::measure::subjects::absence;
use crate::record::Record;
use crate::record::case::{Case, Op, cipher};
use crate::record::stats::Estimate;
use blockciphers::{Backend, Mode};

pub const PAPER: Paper = Paper {
    name: "seed",
    title: "SEED on smartphones",
    citation: "HwanJin Lee, DongHoon Shin and Hyun-Chul Jung, “Implementations of Block Cipher SEED on Smartphone Operating Systems”.",
    says: "A tuned SEED beats OpenSSL's in speed and energy, and called from Java it beats BouncyCastle's by far.",
    kind: "table",
    is_about_technique: false,
    remark: "",
    plan,
    complete: |record| {
        record
            .warnings
            .extend(absence("openssl").map(|reason| format!("openssl is absent: {reason}.")));
        Ok(())
    },
    headline,
    summary,
    report,
    judge,
    judge_together: |_, _| Vec::new(),
};

const BLOCKS: [usize; 5] = [1, 4, 16, 64, 256];
const OPS: [Op; 2] = [Op::Encrypt, Op::Decrypt];
const NO_JVM: &str = "needs the Java rows, which `cargo xtask papers` adds";

/// On Windows Mobile, iOS and Android.
const PUBLISHED: [(&str, [f64; 3]); 6] = [
    ("Least gain over the five lengths, %", [4.22, 3.25, 134.95]),
    ("Most gain, %", [10.98, 14.56, 1153.73]),
    ("ms for one call, KISA", [0.0044, 0.0064, 0.032]),
    ("ms for one call, the other", [0.0050, 0.0070, 0.053]),
    ("Seconds for 1% of the battery, KISA", [120.21, 125.3, 112.45]),
    ("Seconds for 1% of the battery, the other", [100.2, 109.1, 100.08]),
];

/// Our case and its rival's: OpenSSL, or BouncyCastle if ours goes through JNI.
fn rivals(kind: Kind, java: bool, op: Op, blocks: usize) -> [Case; 2] {
    let case = Case::new(cipher("seed"), Mode::Cbc, op, 16 * blocks);
    let backend = if kind == Kind::Papers { Backend::Table } else { Backend::Auto };
    if java {
        [case.by("blockciphers-jni").on(backend), case.by("bouncycastle")]
    } else {
        [case.on(backend), case.by("openssl")]
    }
}

fn plan(options: &Options, _: &Record) -> Vec<Experiment> {
    let three = |op, blocks| {
        let [table, openssl] = rivals(Kind::Papers, false, op, blocks);
        [table, table.on(Backend::Auto), openssl]
    };
    let cases = OPS.iter().flat_map(|&op| BLOCKS.map(|blocks| three(op, blocks))).flatten();
    let experiment = Experiment::new(PAPER.name, cases, options.either(101, 501));
    vec![experiment.with_energy(three(Op::Encrypt, 256), options.energy_time())]
}

/// Our speed over the rival's, in encryption at each length.
fn leads(results: &Results, kind: Kind, java: bool) -> [Option<Estimate>; 5] {
    let cases = BLOCKS.map(|blocks| rivals(kind, java, Op::Encrypt, blocks));
    cases.map(|[ours, theirs]| results.speed_up(ours, theirs))
}

fn headline(devices: &[Results]) -> (Table, Chart) {
    let title = "Gain in the speed of SEED-CBC encryption, over messages of 1 to 256 blocks";
    let mut table = Table::new(title, "", ["Against", "Least gain, %", "Most gain, %"]);
    let mut chart =
        Chart::new("SEED's speed over OpenSSL's", "", "Speed-up", ["Least gain", "Most gain"]);
    let mut row = |label: &str, java: bool, gains: [f64; 2]| {
        let rival = if java { "BouncyCastle" } else { "OpenSSL" };
        table.row(label, [rival.into()].into_iter().chain(gains.map(figure)));
    };
    for (index, system) in ["Windows Mobile", "iOS", "Android"].into_iter().enumerate() {
        let (label, gains) =
            (format!("Published, {system}"), [0, 1].map(|end| PUBLISHED[end].1[index]));
        row(&label, system == "Android", gains);
        if system != "Android" {
            chart.published(label, gains.map(|percent| 1.0 + percent / 100.0));
        }
    }
    for (java, kind) in [false, true].into_iter().flat_map(|java| KINDS.map(|kind| (java, kind))) {
        for results in devices {
            let leads = leads(results, kind, java).into_iter().filter_map(value);
            let Some(ends) = leads.clone().reduce(f64::min).zip(leads.reduce(f64::max)) else {
                continue;
            };
            let ends: [f64; 2] = ends.into();
            row(&results.label(kind), java, ends.map(|lead| 100.0 * (lead - 1.0)));
            if !java {
                chart.series(results.label(kind), ends);
            }
        }
    }
    (table, chart)
}

fn summary(results: &Results) -> String {
    let lead = |kind, op| {
        let [ours, theirs] = rivals(kind, false, op, 256);
        results.speed_up(ours, theirs)
    };
    if lead(Kind::Papers, Op::Encrypt).is_none() {
        return "OpenSSL, which is the rival, was not measured.".into();
    }
    let [table, auto, parallel] =
        [(Kind::Papers, Op::Encrypt), (Kind::Auto, Op::Encrypt), (Kind::Auto, Op::Decrypt)]
            .map(|(kind, op)| times(lead(kind, op)));
    format!(
        "On 256 blocks, SEED by tables encrypts at {table} OpenSSL's speed. The best code, which leaks nothing through \
         its timing, encrypts at {auto} and decrypts at {parallel}."
    )
}

fn report(results: &Results, document: &mut Document) {
    let columns = ["Windows Mobile, OpenSSL", "iOS, OpenSSL", "Android, BouncyCastle"];
    let mut table = Table::new("Published: KISA's SEED-CBC against an open library", "", columns);
    PUBLISHED.iter().for_each(|(label, row)| table.row(label, row));
    document.table(table);
    for (java, rival) in [(false, "OpenSSL"), (true, "BouncyCastle")] {
        if java && results.get(rivals(Kind::Auto, true, Op::Encrypt, 1)[1]).is_none() {
            document.text("`cargo xtask papers` adds the Java rows.");
            continue;
        }
        let title = format!(
            "Measured{}, against {rival}. Verdicts are on encryption",
            if java { ", through JNI" } else { "" }
        );
        let mut table = Table::new(title, "Blocks", BLOCKS);
        let mut chart = Chart::new(
            &format!("SEED-CBC encryption's speed over {rival}'s"),
            "Blocks",
            "Speed-up",
            BLOCKS,
        );
        let ends = if java { [2.3495, 12.5373] } else { [1.1456, 1.0325] };
        chart.published(
            "Published range, at its ends",
            [Some(ends[0]), None, None, None, Some(ends[1])],
        );
        for op in OPS {
            let nanoseconds = |case| results.get(case).map(|m| m.median_ns);
            table.figures(
                format!("{op}, ns a call, {rival}"),
                BLOCKS.map(|n| nanoseconds(rivals(Kind::Auto, java, op, n)[1])),
            );
            for kind in KINDS {
                let (name, cases) =
                    (kind.words(), BLOCKS.map(|blocks| rivals(kind, java, op, blocks)));
                let speed_ups = cases.map(|[ours, theirs]| value(results.speed_up(ours, theirs)));
                table.figures(
                    format!("{op}, ns a call, {name}"),
                    cases.map(|[ours, _]| nanoseconds(ours)),
                );
                table.figures(
                    format!("{op}, gain in %, {name}"),
                    speed_ups.map(|x| Some(100.0 * (x? - 1.0))),
                );
                if op == Op::Encrypt {
                    chart.series(results.label(kind), speed_ups);
                }
            }
        }
        document.blocks.push(Block::Charted(table, chart));
    }
    let columns =
        ["Published ms, Java", "Published ms, JNI", "Measured ns, Java", "Measured ns, JNI"];
    let mut table = Table::new(
        "On 4,096 bytes: a published run of unstated length, and one measured call",
        "",
        columns,
    );
    for (task, java, jni) in [("copy", 380.0, 266.0), ("xor", 830.0, 161.0)] {
        let time = |name| {
            results
                .measurements
                .iter()
                .find(|m| m.mode == task && m.implementation == name)
                .map(|m| m.median_ns)
        };
        table.figures(task, [Some(java), Some(jni), time("java"), time("jni")]);
    }
    document.table(table);
}

fn judge(results: &Results, kind: Kind) -> Findings {
    let [native, java] = [false, true].map(|java| leads(results, kind, java));
    let [ours, theirs] = rivals(kind, false, Op::Encrypt, 256);
    let energy = results.energy_ratio(theirs, ours, |m| m.joules_per_gb);
    let no_openssl = "needs OpenSSL 3 or 4 with its legacy provider";
    let no_energy = if native[4].is_some() { NO_METER } else { no_openssl };
    vec![
        (
            "A tuned SEED beats OpenSSL in throughput",
            Test::Faster.judge("each speed-up", native).or_because(no_openssl),
        ),
        (
            "It beats OpenSSL in one call",
            Test::Faster.judge("speed-up on one block", [native[0]]).or_because(no_openssl),
        ),
        (
            "It beats OpenSSL in energy",
            Test::Faster.judge("OpenSSL's joules ÷ ours", [energy]).or_because(no_energy),
        ),
        (
            "Its lead over OpenSSL shrinks with length",
            Test::Shrinks
                .judge("lead on 256 blocks ÷ on 1", [trend(native[0], native[4])])
                .given_a_lead(native)
                .or_because(no_openssl),
        ),
        (
            "Called from Java, it beats BouncyCastle",
            Test::Faster.judge("each speed-up", java).or_because(NO_JVM),
        ),
        (
            "That lead grows with length",
            Test::Grows
                .judge("lead on 256 blocks ÷ on 1", [trend(java[0], java[4])])
                .given_a_lead(java)
                .or_because(NO_JVM),
        ),
    ]
}

/// On iOS and Android, with the published range spread over the lengths. To the contrary, each lead
/// changes the other way, and is lost at one end.
#[cfg(test)]
pub(super) fn figures(as_published: bool) -> Vec<Record> {
    let mut figures = super::calibration::Figures::new(&PAPER, as_published);
    let [least, most, _, _, seconds, their_seconds] = PUBLISHED.map(|(_, row)| row);
    for (java, first, last) in [(false, most[1], least[1]), (true, least[2], most[2])] {
        for (step, blocks) in BLOCKS.into_iter().enumerate() {
            let lead = 1.0 + (first + (last - first) * step as f64 / 4.0) / 100.0;
            let contrary = 0.8 + 0.1 * (if java { 4 - step } else { step }) as f64;
            let [ours, theirs] = rivals(Kind::Papers, java, Op::Encrypt, blocks);
            let joules = figures.either(seconds[1] / their_seconds[1], 0.5);
            figures.add(ours, 1.0).joules_per_gb = Some(1.0);
            figures.add(theirs, figures.either(lead, contrary)).joules_per_gb = Some(joules);
        }
    }
    vec![figures.record]
}
