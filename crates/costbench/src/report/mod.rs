//! A record as a document: the answers first, and then the tables behind them.

use crate::document::Document;
use crate::papers::{self, Results};
use crate::record::Record;
use crate::tables::{analysis, energy, measurements, verdicts};

/// Without `all_tables`, a paper has only its verdicts.
pub fn document(record: &Record, all_tables: bool) -> Document {
    let mut document = Document::new("costbench report");
    let reproduced =
        || papers::ALL.iter().filter(|paper| record.papers.iter().any(|name| name == paper.name));
    for paper in reproduced() {
        let claims = record.claims.iter().filter(|claim| claim.paper == paper.name);
        let tally = verdicts::tally(claims.clone().filter(|claim| claim.backend != "auto"));
        let sentence = (paper.summary)(&Results::new(record, paper));
        document.text(format!("{} ({tally}). {sentence}", paper.name));
    }
    document.text(record.machine.summary());
    for warning in &record.warnings {
        document.text(format!("Warning: {warning}"));
    }
    for paper in reproduced() {
        let claims = record.claims.iter().filter(|claim| claim.paper == paper.name);
        verdicts::report(&format!("{}: {}", paper.name, paper.title), claims, &mut document);
        if !paper.remark.is_empty() {
            document.text(paper.remark);
        }
    }
    for paper in reproduced().filter(|_| all_tables) {
        document.heading(format!("The tables of {}", paper.name));
        (paper.report)(&Results::new(record, paper), &mut document);
    }
    let is_for_a_paper = |paper: &str| reproduced().any(|known| known.name == paper);
    let others: Vec<_> =
        record.measurements.iter().filter(|m| !is_for_a_paper(m.paper())).collect();
    let own_device = others.iter().any(|m| m.device.is_some()).then(|| record.machine.name());
    document.table(measurements::speeds(&others, own_device.as_deref()));
    document.table(measurements::footprints(&others, own_device.as_deref()));
    if record.papers.is_empty() {
        analysis::report(&record.analyses, &mut document);
    }
    if all_tables || record.papers.is_empty() || !record.drains.is_empty() {
        energy::report(record, &mut document);
    }
    if !all_tables && !record.papers.is_empty() {
        document.text("Low and High are a ratio's interval. --all-tables adds the tables behind these verdicts.");
    }
    document
}
