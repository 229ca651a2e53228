//! Singh and Singh, *Design and Development of a Rapid AES based Encryption Framework*.

use super::{Findings, KINDS, Kind, Options, Paper, Results, images, times, trend, value};
use crate::case::{Case, OURS, Op, cipher};
use crate::document::{Block, Chart, Document, Table, figure};
use crate::plan::Experiment;
use crate::record::Record;
use crate::stats::Estimate;
use crate::subjects::plain::{
    AUTO_THREADS, IN_FLIGHT, RUN_TIME_SBOX, SBOX_EACH_BLOCK, THREADS, XTIME,
};
use crate::verdict::{Finding, Test, Verdict};
use blockciphers::Mode;

pub const PAPER: Paper = Paper {
    name: "rapid",
    title: "Rapid AES on images",
    kind: "bytewise",
    is_about_technique: true,
    remark: "The paper contradicts itself: its decryption takes 0.62 s whatever the file's size. It has no figure for set-up.",
    plan,
    complete: |record| images::encrypted_pictures().map(|pictures| record.pictures = pictures),
    summary,
    report,
    judge,
    judge_together: |_, _| Vec::new(),
};

const OPS: [Op; 2] = [Op::Encrypt, Op::Decrypt];
const IMAGES: &str = "rapid/images";
const SET_UP_BYTES: [usize; 4] = [256, 512, 1024, 1500];

/// Each with the step that it adds to the one before.
const STEPS: [(&str, &str); 7] = [
    (SBOX_EACH_BLOCK, "Existing, building its S-box for each block"),
    (RUN_TIME_SBOX, "Existing, building it for each call"),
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

fn plan(options: &Options, _: &Record) -> Vec<Experiment> {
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
    let mut images = Experiment::new(IMAGES, cases, 11);
    images.messages = files;

    let sizes =
        SET_UP_BYTES.map(|bytes| (Op::Encrypt, bytes)).into_iter().chain([(Op::KeySetup, 0)]);
    let cases: Vec<_> =
        sizes.flat_map(|(op, bytes)| KINDS.map(|kind| case(rapid(kind), op, bytes))).collect();
    vec![images, Experiment::new("rapid/set-up", cases, options.either(61, 301))]
}

fn summary(results: &Results) -> String {
    let [call, block] = [RUN_TIME_SBOX, SBOX_EACH_BLOCK]
        .map(|existing| times(speed_up(results, IN_FLIGHT, existing, Op::Encrypt)));
    format!(
        "Rapid encrypts at {call} the speed of code that builds its S-box for each call, and {block} if for each block."
    )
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
        "AES-128 over {count} files of {} KB on average; the paper had 50 of 948 KB.",
        figure(bytes / 1024.0 / count as f64)
    ));
    let published = [0, 1].map(|op| PUBLISHED_RAPID[op] / PUBLISHED_EXISTING[op]);
    for (column, op) in OPS.into_iter().enumerate() {
        let columns = ["ms a file", "KB/s", "Speed over the row above"];
        let mut table = Table::new(format!("Mean over the files, to {op}"), "", columns);
        table.figures("Published: Existing", [None, Some(PUBLISHED_EXISTING[column]), None]);
        table.figures(
            "Published: Rapid",
            [[2000.0, 640.0][column], PUBLISHED_RAPID[column], published[column]],
        );
        for (index, (step, label)) in STEPS.into_iter().enumerate() {
            let time = value(Estimate::of(totals(results, step, op).2));
            let gain = index
                .checked_sub(1)
                .and_then(|above| value(speed_up(results, step, STEPS[above].0, op)));
            table.figures(
                label,
                [
                    time.map(|ns| ns / 1e6 / count as f64),
                    time.map(|ns| bytes / 1024.0 / (ns / 1e9)),
                    gain,
                ],
            );
        }
        document.table(table);
    }
    let mut table =
        Table::new("Time that key set-up adds to one message, %", "Bytes", SET_UP_BYTES);
    for kind in KINDS {
        let percent = |bytes| Some(100.0 * (value(with_set_up(results, kind, bytes))? - 1.0));
        table.figures(PAPER.kind_name(kind), SET_UP_BYTES.map(percent));
    }
    document.table(table);
    let mut chart =
        Chart::new("Rapid's speed over Existing's", "", "Speed-up", ["Encrypt", "Decrypt"]);
    chart.series("published", published);
    for (name, existing) in
        [("S-box for each call", RUN_TIME_SBOX), ("S-box for each block", SBOX_EACH_BLOCK)]
    {
        chart.series(
            format!("measured, {name}"),
            OPS.map(|op| value(speed_up(results, IN_FLIGHT, existing, op))),
        );
    }
    document.chart(chart);
    document.blocks.push(Block::Pictures(results.record.pictures.clone()));
}

/// The paper does not say how often "Existing" builds its S-box. Both readings must give one verdict,
/// and for one reason: if the claim lies between them, some reading would make it true.
fn over_existing(results: &Results, test: Test, op: Op) -> Finding {
    let ratios =
        [RUN_TIME_SBOX, SBOX_EACH_BLOCK].map(|existing| speed_up(results, IN_FLIGHT, existing, op));
    let [first, second] = ratios.map(|ratio| test.judge("speed-up", [ratio]));
    let [a, b] = ratios.map(|ratio| value(ratio).map(|ratio| ratio > test.bounds().1));
    if (first.verdict, a) == (second.verdict, b) {
        return test.judge("speed-up", ratios);
    }
    let [call, block] = ratios.map(|ratio| figure(value(ratio)));
    let evidence = format!(
        "to {op}, the speed-up is {call} or {block}, by how often Existing builds its S-box"
    );
    Finding { verdict: Verdict::NotMeasurable, evidence, ratio: None, ..first }
}

fn judge(results: &Results, kind: Kind) -> Findings {
    let overheads = SET_UP_BYTES.map(|bytes| with_set_up(results, kind, bytes));
    vec![
        ("Rapid encrypts about 4.8× faster", over_existing(results, Test::About(4.8), Op::Encrypt)),
        ("Rapid decrypts about 13× faster", over_existing(results, Test::About(13.0), Op::Decrypt)),
        (
            "Set-up cost fades from 256 to 1,500 bytes",
            Test::Shrinks
                .judge("its factor at 1,500 over 256 bytes", [trend(overheads[0], overheads[3])]),
        ),
        (
            "It is near nothing from 512 bytes",
            Test::Alike.judge("with over without", overheads[1..].to_vec()),
        ),
    ]
}

/// The paper's speeds, and a set-up cost that follows its words. To the contrary, nothing is gained,
/// and set-up always doubles the time.
#[cfg(test)]
pub(super) fn figures(as_published: bool) -> Vec<Record> {
    let mut figures = super::calibration::Figures::new(&PAPER, as_published);
    figures.add(case(IN_FLIGHT, Op::KeySetup, 0), 40.0);
    for bytes in SET_UP_BYTES {
        figures.add(case(IN_FLIGHT, Op::Encrypt, bytes), figures.either(bytes as f64, 40.0));
    }
    figures.experiment = IMAGES;
    for (index, op) in OPS.into_iter().enumerate() {
        let existing = PUBLISHED_EXISTING[index];
        figures
            .add(case(IN_FLIGHT, op, 4096), 1.0 / figures.either(PUBLISHED_RAPID[index], existing));
        figures.add(case(RUN_TIME_SBOX, op, 4096), 1.0 / existing);
        figures.add(case(SBOX_EACH_BLOCK, op, 4096), 1.0 / existing);
    }
    vec![figures.record]
}
