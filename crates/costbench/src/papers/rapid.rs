//! Singh and Singh, *Design and Development of a Rapid AES based Encryption Framework*.

use super::{Findings, KINDS, Kind, Options, Paper, Results, images, trend, value};
use crate::case::{Case, OURS, Op, cipher};
use crate::document::{Block, Chart, Document, Table, figure, pair};
use crate::measure::{Effort, measure_on};
use crate::record::Record;
use crate::stats::Estimate;
use crate::subjects::plain::{AUTO_THREADS, IN_FLIGHT, RUN_TIME_SBOX, THREADS, XTIME};
use crate::verdict::Test;
use anyhow::Result;
use blockciphers::Mode;

pub const PAPER: Paper = Paper {
    name: "rapid",
    title: "Rapid AES on images",
    kind: "bytewise",
    run,
    report,
    judge,
    judge_together: |_, _| Vec::new(),
};

const OPS: [Op; 2] = [Op::Encrypt, Op::Decrypt];
const IMAGES: &str = "rapid/images";
const SET_UP_BYTES: [usize; 4] = [256, 512, 1024, 1500];

/// Each with the step that it adds to the one before.
const STEPS: [(&str, &str); 6] = [
    (RUN_TIME_SBOX, "Existing: S-box built at run time"),
    (XTIME, "+ static S-box"),
    (IN_FLIGHT, "+ blocks in flight: Rapid"),
    (THREADS, "+ segments on threads (our addition)"),
    (OURS, "auto instead, on one thread"),
    (AUTO_THREADS, "+ segments on threads"),
];

/// KB/s to encrypt and decrypt. The paper gives only Rapid's; the others come from its rows.
const PUBLISHED_EXISTING: [f64; 2] = [98.0, 111.0];
const PUBLISHED_RAPID: [f64; 2] = [472.0, 1474.0];

fn rapid(kind: Kind) -> &'static str {
    if kind == Kind::Papers { IN_FLIGHT } else { OURS }
}

fn case(implementation: &'static str, op: Op, bytes: usize) -> Case {
    let mode = if op == Op::KeySetup { Mode::Ctr } else { Mode::Ecb };
    Case::new(cipher("aes-128"), mode, op, bytes).by(implementation)
}

fn run(options: &Options, record: &mut Record) -> Result<()> {
    let mut files =
        if options.files.is_empty() { images::generated() } else { options.files.clone() };
    for file in &mut files {
        let filler = 16 - file.len() % 16;
        file.resize(file.len() + filler, filler as u8);
    }
    let per_file = |file: &Vec<u8>| OPS.map(|op| STEPS.map(|(step, _)| case(step, op, file.len())));
    // A quick run takes every tenth generated image.
    let skip = if options.full || !options.files.is_empty() { 1 } else { 10 };
    let cases: Vec<_> =
        files.iter().skip(skip / 2).step_by(skip).flat_map(per_file).flatten().collect();
    record.measurements.extend(measure_on(&files, IMAGES, &cases, Effort::samples(15))?);

    let sizes =
        SET_UP_BYTES.map(|bytes| (Op::Encrypt, bytes)).into_iter().chain([(Op::KeySetup, 0)]);
    let cases: Vec<_> =
        sizes.flat_map(|(op, bytes)| KINDS.map(|kind| case(rapid(kind), op, bytes))).collect();
    options.measure(record, "rapid/set-up", &cases, [61, 301])?;
    record.pictures = images::encrypted_pictures()?;
    Ok(())
}

/// The count and total bytes of the images, and their total time in each pass over all of them.
fn totals(results: &Results, implementation: &str, op: Op) -> (usize, f64, Vec<f64>) {
    let all = results.measurements.iter().filter(|m| {
        (m.experiment.as_str(), m.implementation.as_str(), m.op) == (IMAGES, implementation, op)
    });
    let passes = all.clone().map(|m| m.samples_ns.len()).min().unwrap_or(0);
    let times = (0..passes).map(|pass| all.clone().map(|m| m.samples_ns[pass]).sum()).collect();
    (all.clone().count(), all.map(|m| m.bytes as f64).sum(), times)
}

fn speed_up(results: &Results, implementation: &str, baseline: &str, op: Op) -> Option<Estimate> {
    Estimate::paired_ratio(&totals(results, baseline, op).2, &totals(results, implementation, op).2)
}

/// A message's time with key set-up, over its time without.
fn with_set_up(results: &Results, kind: Kind, bytes: usize) -> Option<Estimate> {
    let find = |op| {
        results
            .measurements
            .iter()
            .find(|m| m.experiment != IMAGES && m.is(&case(rapid(kind), op, bytes)))
    };
    let pairs = find(Op::KeySetup)?.samples_ns.iter().zip(&find(Op::Encrypt)?.samples_ns);
    Estimate::of(pairs.map(|(set_up, message)| 1.0 + set_up / message))
}

fn report(results: &Results, document: &mut Document) {
    let (count, bytes, _) = totals(results, OURS, Op::Encrypt);
    document.text(format!(
        "AES-128 over {count} files of {} KB on average; the paper had 50 of 948 KB. Pairs are \
         encrypt / decrypt. The paper does not say how often \"Existing\" builds its S-box: we assume \
         once a call. Its decryption takes 0.62 s whatever the file's size, which no cipher can \
         do.",
        figure(bytes / 1024.0 / count as f64)
    ));
    let mut table =
        Table::new("Mean over the files", "", ["ms a file", "KB/s", "Speed over the row above"]);
    let [existing, rapid_speed] =
        [PUBLISHED_EXISTING, PUBLISHED_RAPID].map(|[encrypt, decrypt]| pair(encrypt, decrypt));
    let published = [0, 1].map(|op| PUBLISHED_RAPID[op] / PUBLISHED_EXISTING[op]);
    table.row("Published: Existing", ["-".into(), existing, String::new()]);
    table.row(
        "Published: Rapid",
        ["2,000 / 640".into(), rapid_speed, pair(published[0], published[1])],
    );
    for (index, (step, label)) in STEPS.into_iter().enumerate() {
        let both =
            |figure: &dyn Fn(Op) -> Option<f64>| pair(figure(Op::Encrypt), figure(Op::Decrypt));
        let time = |op| value(Estimate::of(totals(results, step, op).2));
        let gain = index
            .checked_sub(1)
            .map(|above| both(&|op| value(speed_up(results, step, STEPS[above].0, op))));
        let (each, speed) = (
            both(&|op| Some(time(op)? / 1e6 / count as f64)),
            both(&|op| Some(bytes / 1024.0 / (time(op)? / 1e9))),
        );
        table.row(label, [each, speed, gain.unwrap_or_default()]);
    }
    document.table(table);
    let mut table = Table::new("Time that key set-up adds to one message", "Bytes", SET_UP_BYTES);
    for kind in KINDS {
        let percent = |bytes| {
            value(with_set_up(results, kind, bytes))
                .map_or("-".into(), |x| format!("{:.0}%", 100.0 * (x - 1.0)))
        };
        table.row(PAPER.kind_name(kind), SET_UP_BYTES.map(percent));
    }
    document.table(table);
    let mut chart =
        Chart::new("Rapid's speed over Existing's", "", "Speed-up", ["Encrypt", "Decrypt"]);
    chart.series("published", published);
    chart.series(
        "measured, bytewise",
        OPS.map(|op| value(speed_up(results, IN_FLIGHT, RUN_TIME_SBOX, op))),
    );
    document.chart(chart);
    document.blocks.push(Block::Pictures(results.record.pictures.clone()));
}

fn judge(results: &Results, kind: Kind) -> Findings {
    let over_existing = |op| [speed_up(results, rapid(kind), RUN_TIME_SBOX, op)];
    let overheads = SET_UP_BYTES.map(|bytes| with_set_up(results, kind, bytes));
    vec![
        (
            "Rapid encrypts about 4.8× faster",
            Test::About(4.8).judge("speed over Existing", over_existing(Op::Encrypt)),
        ),
        (
            "Rapid decrypts about 13× faster",
            Test::About(13.0).judge("speed over Existing", over_existing(Op::Decrypt)),
        ),
        (
            "Set-up cost fades from 256 to 1,500 bytes",
            Test::Shrinks
                .judge("its factor at 1,500 over 256 bytes", [trend(overheads[0], overheads[3])]),
        ),
        (
            "It is near nothing from 512 bytes",
            Test::Alike.judge("time with set-up over without", overheads[1..].to_vec()),
        ),
    ]
}
