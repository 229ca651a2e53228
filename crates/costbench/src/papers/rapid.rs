//! Singh and Singh, *Design and Development of a Rapid AES based Encryption Framework*.

use super::verdict::Test;
use super::{Findings, KINDS, Kind, Options, Paper, Results, both_ways, images, trend, value};
use crate::document::{Block, Chart, Document, Table, figure};
use crate::measure::plan::Experiment;
use crate::measure::subjects::plain::{
    AUTO_THREADS, IN_FLIGHT, RUN_TIME_SBOX, SBOX_EACH_BLOCK, THREADS, XTIME,
};
use crate::record::Record;
use crate::record::case::{Case, OURS, Op, cipher};
use crate::record::stats::Estimate;
use blockciphers::Mode;

pub const PAPER: Paper = Paper {
    name: "rapid",
    title: "Rapid AES on images",
    citation: "Jasmeet Singh and Harmandeep Singh, “Design and Development of a Rapid AES based Encryption Framework”.",
    says: "With a fixed S-box and several blocks in flight, “Rapid” AES encrypts images 4.8 times as fast as an “Existing” one that builds its S-box, and decrypts them 13 times as fast.",
    kind: "bytewise",
    is_about_technique: true,
    remark: "In the paper, decryption takes 0.62 s whatever the file's size, which no cipher can do.",
    plan,
    complete: |record| images::encrypted_pictures().map(|pictures| record.pictures = pictures),
    headline,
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
    (OURS, "The best code instead, on one thread"),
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

/// The paper does not say how often "Existing" builds its S-box, so it is measured both ways.
const READINGS: [(&str, &str); 2] = [(RUN_TIME_SBOX, "each call"), (SBOX_EACH_BLOCK, "each block")];

fn headline(devices: &[Results]) -> (Table, Chart) {
    let title = "KB/s to encrypt (and decrypt) images with AES-128";
    let mut table = Table::new(title, "", both_ways(["Existing", "Rapid", "Speed-up"]));
    let mut chart =
        Chart::new("Rapid's speed over Existing's", "", "Speed-up", ["Encrypt", "Decrypt"]);
    table.figures(
        "Published",
        [PUBLISHED_EXISTING, PUBLISHED_RAPID, published_speed_ups()].concat(),
    );
    chart.published("Published", published_speed_ups());
    for (existing, reading) in READINGS {
        for results in devices {
            let label = format!("{}, S-box for {reading}", results.name);
            let speeds = [existing, IN_FLIGHT]
                .map(|step| OPS.map(|op| kilobytes_per_second(results, step, op)));
            let speed_ups = OPS.map(|op| value(speed_up(results, IN_FLIGHT, existing, op)));
            table.figures(&label, [speeds[0], speeds[1], speed_ups].concat());
            chart.series(label, speed_ups);
        }
    }
    (table, chart)
}

fn published_speed_ups() -> [f64; 2] {
    [0, 1].map(|op| PUBLISHED_RAPID[op] / PUBLISHED_EXISTING[op])
}

fn kilobytes_per_second(results: &Results, step: &str, op: Op) -> Option<f64> {
    let (_, bytes, times) = totals(results, step, op);
    Some(bytes / 1024.0 / (Estimate::of(times)?.value / 1e9))
}

fn summary(_: &Results) -> String {
    "The paper does not say whether “Existing” builds its S-box for each call or for each block, so both are measured."
        .into()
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
    let published = published_speed_ups();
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
                    kilobytes_per_second(results, step, op),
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
        table.figures(kind.words(), SET_UP_BYTES.map(percent));
    }
    document.table(table);
    document.blocks.push(Block::Pictures(results.record.pictures.clone()));
}

fn judge(results: &Results, kind: Kind) -> Findings {
    let overheads = SET_UP_BYTES.map(|bytes| with_set_up(results, kind, bytes));
    let over = |existing, op, times| {
        Test::About(times).judge("speed-up", [speed_up(results, IN_FLIGHT, existing, op)])
    };
    vec![
        (
            "Rapid encrypts 4.8× as fast (S-box for each call)",
            over(RUN_TIME_SBOX, Op::Encrypt, 4.8),
        ),
        (
            "Rapid encrypts 4.8× as fast (S-box for each block)",
            over(SBOX_EACH_BLOCK, Op::Encrypt, 4.8),
        ),
        (
            "Rapid decrypts 13× as fast (S-box for each call)",
            over(RUN_TIME_SBOX, Op::Decrypt, 13.0),
        ),
        (
            "Rapid decrypts 13× as fast (S-box for each block)",
            over(SBOX_EACH_BLOCK, Op::Decrypt, 13.0),
        ),
        (
            "Set-up cost fades from 256 to 1,500 bytes",
            Test::Shrinks.judge("factor on 1,500 ÷ on 256", [trend(overheads[0], overheads[3])]),
        ),
        (
            "It is near nothing from 512 bytes",
            Test::Alike.judge("time with ÷ without", overheads[1..].to_vec()),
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
