//! Lee, Shin and Jung, *Implementations of Block Cipher SEED on Smartphone Operating Systems*.

use super::{Findings, KINDS, Kind, Options, Paper, Results, trend, value};
use crate::case::{Case, Op, cipher};
use crate::document::{Chart, Document, Table, figure, pair};
use crate::record::Record;
use crate::subjects::absence;
use crate::verdict::Test;
use anyhow::Result;
use blockciphers::{Backend, Mode};

pub const PAPER: Paper = Paper {
    name: "seed",
    title: "SEED on smartphones",
    kind: "table",
    run,
    report,
    judge,
    judge_together: |_, _| Vec::new(),
};

const BLOCKS: [usize; 5] = [1, 4, 16, 64, 256];
const OPS: [Op; 2] = [Op::Encrypt, Op::Decrypt];
const NO_JVM: &str = "pass --jvm the record from `cargo xtask bench-jvm`";

const PUBLISHED: [(&str, [&str; 3]); 3] = [
    ("Gain over the five lengths", ["4.22% to 10.98%", "3.25% to 14.56%", "134.95% to 1153.73%"]),
    ("ms for one call, KISA / the other", ["0.0044 / 0.0050", "0.0064 / 0.0070", "0.032 / 0.053"]),
    (
        "Seconds per 1% battery, KISA / the other",
        ["120.21 / 100.2", "125.3 / 109.1", "112.45 / 100.08"],
    ),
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

fn run(options: &Options, record: &mut Record) -> Result<()> {
    let three = |op, blocks| {
        let [table, openssl] = rivals(Kind::Papers, false, op, blocks);
        [table, table.on(Backend::Auto), openssl]
    };
    let cases: Vec<_> =
        OPS.iter().flat_map(|&op| BLOCKS.map(|blocks| three(op, blocks))).flatten().collect();
    options.measure(record, PAPER.name, &cases, [101, 501])?;
    if let Some(reason) = absence("openssl") {
        record.warnings.push(format!("openssl is absent: {reason}."));
    }
    options.add_energy(record, &three(Op::Encrypt, 256))
}

fn report(results: &Results, document: &mut Document) {
    let columns = ["Windows Mobile, OpenSSL", "iOS, OpenSSL", "Android, BouncyCastle"];
    let mut table = Table::new("Published: KISA's SEED-CBC against an open library", "", columns);
    PUBLISHED.iter().for_each(|(label, row)| table.row(label, row));
    document.table(table);
    for (java, rival) in [(false, "OpenSSL"), (true, "BouncyCastle")] {
        if java && results.get(rivals(Kind::Auto, true, Op::Encrypt, 1)[1]).is_none() {
            document.text(format!("For the Java rows, {NO_JVM}."));
            continue;
        }
        let title = format!(
            "Here{}, against {rival}. Verdicts are on encryption",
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
        chart.series(
            "published range, at its ends",
            [Some(ends[0]), None, None, None, Some(ends[1])],
        );
        for op in OPS {
            let nanoseconds = |case| figure(results.get(case).map(|m| m.median_ns));
            table.row(
                format!("{op}, ns a call, {rival}"),
                BLOCKS.map(|n| nanoseconds(rivals(Kind::Auto, java, op, n)[1])),
            );
            for kind in KINDS {
                let (name, cases) =
                    (PAPER.kind_name(kind), BLOCKS.map(|blocks| rivals(kind, java, op, blocks)));
                let speed_ups = cases.map(|[ours, theirs]| value(results.speed_up(ours, theirs)));
                table.row(
                    format!("{op}, ns a call, {name}"),
                    cases.map(|[ours, _]| nanoseconds(ours)),
                );
                table.row(
                    format!("{op}, gain, {name}"),
                    speed_ups
                        .map(|x| x.map_or("-".into(), |x| format!("{:+.1}%", 100.0 * (x - 1.0)))),
                );
                if op == Op::Encrypt {
                    chart.series(format!("measured, {name}"), speed_ups);
                }
            }
        }
        document.table(table);
        document.chart(chart);
    }
    let mut table = Table::new(
        "Java / JNI on 4,096 bytes",
        "",
        ["Published, ms for a run of unstated length", "Here, ns a call"],
    );
    for (task, published) in [("copy", "380 / 266"), ("xor", "830 / 161")] {
        let time = |name| {
            results
                .measurements
                .iter()
                .find(|m| m.mode == task && m.implementation == name)
                .map(|m| m.median_ns)
        };
        table.row(task, [published.into(), pair(time("java"), time("jni"))]);
    }
    document.table(table);
}

fn judge(results: &Results, kind: Kind) -> Findings {
    let leads = |java| {
        BLOCKS
            .map(|blocks| rivals(kind, java, Op::Encrypt, blocks))
            .map(|[ours, theirs]| results.speed_up(ours, theirs))
    };
    let (native, java) = (leads(false), leads(true));
    let [ours, theirs] = rivals(kind, false, Op::Encrypt, 256);
    let energy = results.quotient(theirs, ours, |m| m.joules_per_gb);
    let no_openssl = "OpenSSL 3 with its legacy provider is absent";
    let no_energy = if native[4].is_some() { results.why_no_energy() } else { no_openssl };
    vec![
        (
            "A tuned SEED beats OpenSSL in throughput",
            Test::Faster.judge("speed-up", native).or_because(no_openssl),
        ),
        (
            "It beats OpenSSL in one call",
            Test::Faster.judge("speed-up on one block", [native[0]]).or_because(no_openssl),
        ),
        (
            "It beats OpenSSL in energy",
            Test::Faster.judge("OpenSSL's joules over ours", [energy]).or_because(no_energy),
        ),
        (
            "Its lead over OpenSSL shrinks with length",
            Test::Shrinks
                .judge("speed-up at 256 blocks over 1", [trend(native[0], native[4])])
                .or_because(no_openssl),
        ),
        (
            "Through JNI it beats BouncyCastle",
            Test::Faster.judge("speed-up", java).or_because(NO_JVM),
        ),
        (
            "That lead grows with length",
            Test::Grows
                .judge("speed-up at 256 blocks over 1", [trend(java[0], java[4])])
                .or_because(NO_JVM),
        ),
    ]
}
