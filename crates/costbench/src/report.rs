//! A record as a document.

use crate::case::{OURS, Op};
use crate::document::{Document, Table, duration, figure, marked, size};
use crate::record::{Claim, Measurement, Record};
use crate::{analysis, energy, papers};
use blockciphers::CipherInfo;

pub fn document(record: &Record) -> Document {
    let mut document = Document::new("costbench report");
    document.text(record.machine.summary());
    for warning in &record.warnings {
        document.text(format!("Warning: {warning}"));
    }
    for paper in
        papers::ALL.iter().filter(|paper| record.papers.iter().any(|name| name == paper.name))
    {
        document.heading(format!("{}: {}", paper.name, paper.title));
        (paper.report)(&papers::Results::new(record, paper), &mut document);
        document.table(verdicts(record.claims.iter().filter(|claim| claim.paper == paper.name)));
    }
    let others: Vec<_> = record
        .measurements
        .iter()
        .filter(|m| !record.papers.iter().any(|paper| paper == m.paper()))
        .collect();
    document.table(speeds(&others));
    document.table(footprints(&others));
    if record.papers.is_empty() {
        analysis::report(&record.analyses, &mut document);
    }
    energy::report(record, &mut document);
    summary(&record.claims, &mut document);
    document
}

pub fn verdicts<'a>(claims: impl Iterator<Item = &'a Claim>) -> Table {
    let mut table = Table::new("Verdicts", "Claim", ["On", "Verdict", "Test: found"]);
    for Claim { claim, backend, verdict, test, evidence, .. } in claims {
        table.row(claim, [backend.clone(), verdict.to_string(), format!("{test}: {evidence}")]);
    }
    table
}

fn summary(claims: &[Claim], document: &mut Document) {
    let mut table = Table::new("Every claim", "Paper", ["Claim", "The paper's kind", "auto"]);
    for both in claims.chunk_by(|a, b| (&a.paper, &a.claim) == (&b.paper, &b.claim)) {
        let verdicts = both.iter().take(2).map(|claim| claim.verdict.to_string());
        table.row(&both[0].paper, [both[0].claim.clone()].into_iter().chain(verdicts));
    }
    if !table.rows.is_empty() {
        document.heading("Summary");
        document.table(table);
    }
}

fn speeds(measurements: &[&Measurement]) -> Table {
    let has_peers = measurements.iter().any(|m| m.implementation != OURS);
    let columns = ["Mode", "Op", "Size", "Runs on", "MB/s", "Per call", "±", "Ours ÷ it"];
    let mut table =
        Table::new("Speed", "Cipher", &columns[..columns.len() - usize::from(!has_peers)]);
    for m in measurements {
        let ours =
            measurements.iter().find(|ours| ours.implementation == OURS && ours.task() == m.task());
        let ratio =
            ours.filter(|_| m.implementation != OURS).map(|ours| figure(ours.speed_over(m).value));
        let per_byte = |text| if m.op == Op::KeySetup { String::new() } else { text };
        let cells = [
            m.mode.clone(),
            m.op.to_string(),
            per_byte(size(m.bytes)),
            m.runner().into(),
            per_byte(figure(m.megabytes_per_second())),
            duration(m.median_ns),
            format!("{:.1}%", 100.0 * m.time().spread()),
        ];
        table.row(
            marked(&m.cipher, &m.cipher),
            cells.into_iter().chain(has_peers.then(|| ratio.unwrap_or_default())),
        );
    }
    table
}

fn footprints(measurements: &[&Measurement]) -> Table {
    let columns = ["Case", "Backend", "CPU per call", "Peak MB", "Key B", "Table B", "J/GB"];
    let mut table = Table::new("Other costs", "Cipher", columns);
    for m in measurements.iter().filter(|m| m.implementation == OURS) {
        let cipher = CipherInfo::from_name(&m.cipher);
        let whole = |bytes: Option<usize>| bytes.map_or("-".into(), |bytes| bytes.to_string());
        table.row(
            marked(&m.cipher, &m.cipher),
            [
                format!(
                    "{} {} {}",
                    m.mode,
                    m.op,
                    if m.op == Op::KeySetup { String::new() } else { size(m.bytes) }
                ),
                m.backend.clone(),
                m.cpu_ns.map_or("-".into(), duration),
                figure(m.peak_memory_bytes.map(|bytes| bytes as f64 / 1e6)),
                whole(cipher.map(CipherInfo::round_keys_len)),
                whole(cipher.map(|cipher| table_bytes(cipher, &m.backend))),
                figure(m.joules_per_gb),
            ],
        );
    }
    table
}

/// The bytes of tables that secrets index, in one direction.
pub fn table_bytes(cipher: &CipherInfo, backend: &str) -> usize {
    match (backend, cipher.linear_layer()) {
        ("reference", None) => 2 * 256,
        ("reference", Some(_)) => 256,
        ("table", None) => 4 * 256 * 4,
        // A table of columns for each row, and the S-box for the last round.
        ("table", Some(_)) => cipher.rows() * 256 * cipher.rows().next_multiple_of(4) + 256,
        _ => 0,
    }
}
