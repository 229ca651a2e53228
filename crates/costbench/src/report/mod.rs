//! Records as documents: the answers first, and then the tables behind them.

mod advice;
mod analysis;
mod charts;
pub mod compare;
mod energy;
mod measurements;
mod verdicts;

use crate::document::{Block, Document, Format, Table, csv};
use crate::papers::{self, Paper, Results};
use crate::record::{Claim, Machine, Record};
use anyhow::Result;

const TWO_KINDS_OF_CODE: &str = "\
    “Paper's code” is our rewrite of the kind of code that the paper timed: loops over bytes, or look-up tables. \
    “Best code” is what the library runs on the device by default: the CPU's own AES and vector instructions, \
    where it has them. The papers' hardware is gone, so verdicts rest on ratios. The one that decided is in brackets.";

/// Renders a record's report, with every table.
pub fn render(record: &Record, format: Format) -> Result<String> {
    render_record(record, format, format != Format::Csv)
}

/// A page has room for every table, and CSV without them has the measurements themselves.
pub fn render_record(record: &Record, format: Format, all_tables: bool) -> Result<String> {
    let is_only_measured = !record.measurements.is_empty() && record.recommendations.is_empty();
    if format == Format::Csv && !all_tables && is_only_measured {
        return csv::record(record);
    }
    document(record, all_tables || format == Format::Html).render(record, format)
}

fn document(record: &Record, all_tables: bool) -> Document {
    let mut document = Document::new("costbench report");
    let on_devices =
        papers::ALL.iter().map(|paper| (paper, Results::of_each_device(&[("", record)], paper)));
    let reproduced: Vec<_> = on_devices.filter(|(_, devices)| !devices.is_empty()).collect();
    advice::report(record, &mut document);
    describe_run(record, &mut document);
    if !reproduced.is_empty() {
        document.text(TWO_KINDS_OF_CODE);
    }
    for (paper, devices) in &reproduced {
        introduce(paper, devices, &mut document);
        report_verdicts(paper, devices, &mut document);
    }
    for (paper, devices) in reproduced.iter().filter(|_| all_tables) {
        for results in devices {
            let device =
                if devices.len() > 1 { format!(" on {}", results.name) } else { String::new() };
            document.heading(format!("The other tables of {}{device}", paper.name));
            (paper.report)(results, &mut document);
            document.table(verdicts::evidence(&results.claims(paper)));
        }
    }
    let is_shown = |experiment: &str| {
        reproduced.iter().any(|(paper, _)| paper.name == experiment)
            || experiment == "recommend" && !all_tables
    };
    let others: Vec<_> = record.measurements.iter().filter(|m| !is_shown(m.paper())).collect();
    let own_device = others.iter().any(|m| m.device.is_some()).then(|| record.machine.name());
    charts::add(
        others.iter().map(|&m| (m.device.as_deref().or(own_device.as_deref()), m)),
        &mut document,
    );
    document.table(measurements::speeds(&others, own_device.as_deref()));
    document.blocks.extend(measurements::peers(&others).map(Block::Text));
    document.table(measurements::footprints(&others, own_device.as_deref()));
    if all_tables || reproduced.is_empty() {
        if !reproduced.is_empty() && !record.analyses.is_empty() {
            document.heading("What the ciphers give up");
        }
        analysis::report(&record.analyses, &mut document);
    }
    if all_tables || reproduced.is_empty() || !record.drains.is_empty() {
        energy::report(record, &mut document);
    }
    if !all_tables && !reproduced.is_empty() {
        document.text(
            "--all-tables adds the papers' other tables, and --output report.html adds charts too.",
        );
    }
    document
}

fn describe_run(record: &Record, document: &mut Document) {
    let mut ciphers =
        Table::new("Ciphers", "Name", ["Block bytes", "Key bytes", "Rounds", "Status"]);
    for cipher in &record.ciphers {
        let figures =
            [cipher.block_bytes, cipher.key_bytes, cipher.rounds].map(|figure| figure.to_string());
        ciphers.row(&cipher.name, figures.into_iter().chain([cipher.status.clone()]));
    }
    document.table(ciphers);
    if !record.ciphers.is_empty() {
        document
            .text(format!("Each runs on these backends: {}.", record.machine.backends.join(", ")));
    }
    for (machine, device) in record.devices() {
        document.text(describe(machine, record.date.as_deref().filter(|_| device.is_none())));
    }
    for warning in &record.warnings {
        document.text(format!("Warning: {warning}"));
    }
}

fn describe(machine: &Machine, date: Option<&str>) -> String {
    let day = date.and_then(|date| date.split('T').next()).map(|day| format!("{day}:"));
    day.into_iter()
        .chain([machine.summary()])
        .chain(machine.note_on_cores())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The paper, and its main table.
fn introduce(paper: &Paper, devices: &[Results], document: &mut Document) {
    document.heading(format!("{}: {}", paper.name, paper.title));
    document.text(format!("{} Its claim: {}", paper.citation, paper.says));
    let (table, chart) = (paper.headline)(devices);
    document.blocks.push(Block::Charted(table, chart));
}

fn report_verdicts(paper: &Paper, devices: &[Results], document: &mut Document) {
    // What one device could not judge alone, several may.
    let across = if devices.len() > 1 { paper.claims_across(devices) } else { Vec::new() };
    let mut all: Vec<&Claim> = Vec::new();
    for results in devices {
        let mut claims = results.claims(paper);
        claims.retain(|claim| across.iter().all(|other| other.claim != claim.claim));
        let title = if devices.len() > 1 {
            format!("Verdicts on {}", results.name)
        } else {
            "Verdicts".into()
        };
        document.table(verdicts::table(&title, &claims, paper.is_about_technique));
        all.extend(claims);
    }
    let across: Vec<_> = across.iter().collect();
    document.table(verdicts::table(
        "Verdicts across the devices",
        &across,
        paper.is_about_technique,
    ));
    all.extend(across);
    let summary = devices.last().map(|results| match devices.len() {
        1 => (paper.summary)(results),
        _ => format!("On {}: {}", results.name, (paper.summary)(results)),
    });
    let sentences = summary.into_iter().chain(verdicts::reasons(&all)).chain([paper.remark.into()]);
    let text = sentences.collect::<Vec<_>>().join(" ");
    for paragraph in
        [text.trim(), &verdicts::unmeasured(&all)].into_iter().filter(|text| !text.is_empty())
    {
        document.text(paragraph);
    }
}
