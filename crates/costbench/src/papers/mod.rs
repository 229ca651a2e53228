//! The five papers. Each file has one paper's cases, published figures, tables and claims.

mod aes512;
mod bmc;
#[cfg(test)]
mod calibration;
mod images;
mod implementations;
mod rapid;
mod seed;

use crate::analysis::{Analysis, analyze};
use crate::case::{Case, cipher};
use crate::document::{Document, figure};
use crate::interrupt;
use crate::plan::Experiment;
use crate::record::{Claim, Measurement, Record};
use crate::stats::Estimate;
use crate::verdict::{Finding, Verdict};
use anyhow::Result;
use std::path::Path;
use std::time::Duration;

pub static ALL: [Paper; 5] =
    [aes512::PAPER, bmc::PAPER, implementations::PAPER, seed::PAPER, rapid::PAPER];

pub struct Options {
    /// Use the papers' own sizes and repeats.
    pub full: bool,
    /// The user's files for `rapid`, if any.
    pub files: Vec<Vec<u8>>,
}

/// A claim is judged on the paper's kind of implementation, and on what a user gets.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Papers,
    Auto,
}

const KINDS: [Kind; 2] = [Kind::Papers, Kind::Auto];

type Findings = Vec<(&'static str, Finding)>;

pub struct Paper {
    pub name: &'static str,
    pub title: &'static str,
    /// The name of its kind of implementation.
    kind: &'static str,
    /// Whether its claims are about a technique, which does not run on `auto`, and not about a cipher.
    is_about_technique: bool,
    /// What a reader should know about its own figures.
    pub remark: &'static str,
    pub plan: fn(&Options, &Record) -> Vec<Experiment>,
    /// Adds what is not timed.
    complete: fn(&mut Record) -> Result<()>,
    /// The result in a sentence.
    pub summary: fn(&Results) -> String,
    pub report: fn(&Results, &mut Document),
    judge: fn(&Results, Kind) -> Findings,
    /// The claims that need several records. With one, they are not measurable.
    judge_together: fn(&[Results], Kind) -> Findings,
}

impl Paper {
    pub fn reproduce(&self, plan: &[Experiment], sysfs: &Path, record: &mut Record) -> Result<()> {
        record.papers.push(self.name.into());
        plan.iter().try_for_each(|experiment| experiment.run(sysfs, record))?;
        (self.complete)(record)?;
        self.add_verdicts(record);
        Ok(())
    }

    fn add_verdicts(&self, record: &mut Record) {
        let results = [Results::new(record, self)];
        let claims = self.claims(|kind| {
            [(self.judge)(&results[0], kind), (self.judge_together)(&results, kind)].concat()
        });
        record.claims.extend(claims);
    }

    fn kind_name(&self, kind: Kind) -> &'static str {
        if kind == Kind::Papers { self.kind } else { "auto" }
    }

    fn claims(&self, judge: impl Fn(Kind) -> Findings) -> Vec<Claim> {
        let not_applicable = |(claim, finding): (&'static str, Finding)| {
            let evidence = "the technique does not run on auto".into();
            (claim, Finding { verdict: Verdict::NotApplicable, evidence, ratio: None, ..finding })
        };
        let on_auto = match self.is_about_technique {
            true => judge(Kind::Papers).into_iter().map(not_applicable).collect(),
            false => judge(Kind::Auto),
        };
        let pairs = judge(Kind::Papers).into_iter().zip(on_auto);
        let claim =
            |((claim, Finding { verdict, test, evidence, ratio }), kind): ((&str, _), _)| Claim {
                paper: self.name.into(),
                claim: claim.into(),
                backend: self.kind_name(kind).into(),
                verdict,
                test,
                evidence,
                ratio: ratio.map(|ratio| [ratio.value, ratio.low, ratio.high]),
                device: None,
            };
        pairs.flat_map(|(papers, auto)| [papers, auto].into_iter().zip(KINDS)).map(claim).collect()
    }
}

/// Judges the claims that need more than one machine.
pub fn judge_together(records: &[&Record]) -> Vec<Claim> {
    let judge = |paper: &Paper| {
        let having =
            records.iter().filter(|record| record.papers.iter().any(|name| name == paper.name));
        let results: Vec<_> = having.map(|record| Results::new(record, paper)).collect();
        if results.is_empty() {
            Vec::new()
        } else {
            paper.claims(|kind| (paper.judge_together)(&results, kind))
        }
    };
    ALL.iter().flat_map(judge).collect()
}

/// One paper's part of a record. Anything may be missing, after Ctrl-C or on another device.
pub struct Results<'a> {
    record: &'a Record,
    measurements: Vec<&'a Measurement>,
}

impl<'a> Results<'a> {
    pub fn new(record: &'a Record, paper: &Paper) -> Self {
        Self {
            record,
            measurements: record
                .measurements
                .iter()
                .filter(|m| m.paper() == paper.name && m.device.is_none())
                .collect(),
        }
    }

    fn get(&self, case: Case) -> Option<&'a Measurement> {
        self.measurements.iter().copied().find(|m| m.is(&case))
    }

    /// How many times faster `case` is than `baseline`.
    fn speed_up(&self, case: Case, baseline: Case) -> Option<Estimate> {
        Some(self.get(case)?.speed_over(self.get(baseline)?))
    }

    /// The quotient of a figure that has no interval.
    fn quotient(
        &self,
        case: Case,
        baseline: Case,
        figure: impl Fn(&Measurement) -> Option<f64>,
    ) -> Option<Estimate> {
        Some(Estimate::exact(figure(self.get(case)?)? / figure(self.get(baseline)?)?))
    }

    /// As [`quotient`](Self::quotient), for energy, which is read once from a coarse meter.
    fn energy_ratio(
        &self,
        case: Case,
        baseline: Case,
        figure: impl Fn(&Measurement) -> Option<f64>,
    ) -> Option<Estimate> {
        Some(self.quotient(case, baseline, figure)?.widened(1.02))
    }

    fn megabytes_per_second(&self, case: Case) -> Option<f64> {
        self.get(case).map(Measurement::megabytes_per_second)
    }

    fn analysis(&self, cipher: &str) -> Option<&'a Analysis> {
        self.record.analyses.iter().find(|analysis| analysis.cipher == cipher)
    }

    fn why_no_energy(&self) -> &'a str {
        let reason = self
            .record
            .energy
            .as_deref()
            .and_then(|energy| energy.strip_prefix("not measurable here: "));
        reason.unwrap_or("not measured")
    }
}

impl Options {
    /// The first, or the second under `--full`.
    fn either<T>(&self, quick: T, full: T) -> T {
        if self.full { full } else { quick }
    }

    fn energy_time(&self) -> Duration {
        Duration::from_millis(self.either(500, 20_000))
    }
}

fn add_analyses(record: &mut Record, names: &[&str]) -> Result<()> {
    for name in names.iter().take_while(|_| !interrupt::requested()) {
        record.analyses.push(analyze(cipher(name), None)?);
    }
    Ok(())
}

/// How a ratio changes from a first case to a last.
fn trend(first: Option<Estimate>, last: Option<Estimate>) -> Option<Estimate> {
    Some(last?.over(first?))
}

fn value(estimate: Option<Estimate>) -> Option<f64> {
    estimate.map(|estimate| estimate.value)
}

/// For a sentence.
fn times(ratio: Option<Estimate>) -> String {
    value(ratio).map_or("an unknown multiple of".into(), |ratio| format!("{} times", figure(ratio)))
}
