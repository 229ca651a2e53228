//! Every judge on its paper's own figures, where each claim must hold, and on figures where none may.

use super::*;
use crate::record::Verdict;
use crate::record::case::Case;
use crate::record::{Machine, Measurement};

/// Figures to put before a judge. Each paper supplies its own, and their opposites.
pub struct Figures {
    pub record: Record,
    pub as_published: bool,
    pub experiment: &'static str,
}

impl Figures {
    pub fn new(paper: &Paper, as_published: bool) -> Self {
        let machine =
            Machine { backends: vec!["neon".into(), "armv8".into()], ..Machine::default() };
        let record = Record { machine, papers: vec![paper.name.into()], ..Record::default() };
        Self { record, as_published, experiment: paper.name }
    }

    pub fn either(&self, published: f64, contrary: f64) -> f64 {
        if self.as_published { published } else { contrary }
    }

    pub fn add(&mut self, case: Case, nanoseconds: f64) -> &mut Measurement {
        let mut measurement = Measurement::new(&case, "", vec![nanoseconds; 3], None).unwrap();
        measurement.experiment = self.experiment.into();
        self.record.measurements.push(measurement);
        self.record.measurements.last_mut().unwrap()
    }
}

const SOURCES: [fn(bool) -> Vec<Record>; 5] =
    [aes512::figures, bmc::figures, implementations::figures, seed::figures, rapid::figures];

fn verdicts(as_published: bool) -> Vec<(&'static str, Verdict)> {
    let judge = |(paper, figures): (&Paper, fn(bool) -> Vec<Record>)| {
        let records = figures(as_published);
        let results: Vec<_> = records.iter().map(|record| Results::new(record, paper)).collect();
        [(paper.judge)(&results[0], Kind::Papers), (paper.judge_together)(&results, Kind::Papers)]
            .concat()
    };
    ALL.iter()
        .zip(SOURCES)
        .flat_map(judge)
        .map(|(claim, finding)| (claim, finding.verdict))
        .collect()
}

#[test]
fn every_claim_holds_on_its_papers_own_figures() {
    let (held, others): (Vec<_>, Vec<_>) =
        verdicts(true).into_iter().partition(|found| found.1 == Verdict::Holds);
    // No figure can show security.
    assert_eq!(
        (held.len(), others),
        (29, vec![("The 512-bit block is more secure", Verdict::NotMeasurable)])
    );
}

#[test]
fn every_claim_fails_on_contrary_figures() {
    let (failed, others): (Vec<_>, Vec<_>) =
        verdicts(false).into_iter().partition(|found| found.1 == Verdict::DoesNotHold);
    assert_eq!((failed.len(), others), (30, vec![]));
}

#[test]
fn a_technique_is_not_judged_on_auto() {
    for (paper, figures) in ALL.iter().zip(SOURCES) {
        let mut record = figures(true).remove(0);
        paper.add_verdicts(&mut record);
        let mut on_auto = record.claims.iter().filter(|claim| claim.backend == "auto");
        let is_technique = ["implementations", "rapid"].contains(&paper.name);
        assert!(on_auto.all(|claim| (claim.verdict == Verdict::NotApplicable) == is_technique));
    }
}
