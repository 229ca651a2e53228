//! The five papers. Each file has one paper's cases, published figures, tables and claims.

mod aes512;
mod bmc;
#[cfg(test)]
mod calibration;
pub mod images;
mod implementations;
mod rapid;
pub mod recommend;
mod results;
mod seed;
mod verdict;

pub use results::Results;

use crate::analysis::analyze;
use crate::console::interrupt;
use crate::document::{Chart, Document, Table, figure};
use crate::measure::plan::Experiment;
use crate::record::case::cipher;
use crate::record::stats::Estimate;
use crate::record::{Claim, Record};
use anyhow::Result;
use std::path::Path;
use std::time::Duration;
use verdict::Finding;

const NO_METER: &str = "needs an energy meter, such as a phone's unplugged battery";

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

impl Kind {
    /// What a report calls it.
    pub fn words(self) -> &'static str {
        if self == Self::Papers { "paper's code" } else { "best code" }
    }
}

const KINDS: [Kind; 2] = [Kind::Papers, Kind::Auto];

type Findings = Vec<(&'static str, Finding)>;

pub struct Paper {
    pub name: &'static str,
    pub title: &'static str,
    /// Only what our copy of the paper gives.
    pub citation: &'static str,
    /// What it claims, in a sentence.
    pub says: &'static str,
    /// What a record calls its kind of implementation.
    kind: &'static str,
    /// Whether its claims are about a technique, which does not run on `auto`, and not about a cipher.
    pub is_about_technique: bool,
    /// What a reader should know about its own figures.
    pub remark: &'static str,
    pub plan: fn(&Options, &Record) -> Vec<Experiment>,
    /// Adds what is not timed.
    complete: fn(&mut Record) -> Result<()>,
    /// Its main table, with rows for each device under the published ones.
    pub headline: fn(&[Results]) -> (Table, Chart),
    /// The result in a sentence.
    pub summary: fn(&Results) -> String,
    /// Its other tables.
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

    /// Judges the claims that need more than one machine.
    pub fn claims_across(&self, devices: &[Results]) -> Vec<Claim> {
        self.claims(|kind| (self.judge_together)(devices, kind))
    }

    fn kind_name(&self, kind: Kind) -> &'static str {
        if kind == Kind::Papers { self.kind } else { "auto" }
    }

    fn claims(&self, judge: impl Fn(Kind) -> Findings) -> Vec<Claim> {
        let not_applicable = |(claim, finding): (&'static str, Finding)| {
            (claim, finding.not_applicable("the best code does not use the technique"))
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

/// A heading for encryption's figure and one for decryption's, which people see in brackets after it.
fn both_ways<const N: usize>(headings: [&str; N]) -> Vec<String> {
    headings.map(|heading| [heading.to_owned(), format!("{heading}: decrypt")]).concat()
}

/// For a sentence.
fn times(ratio: Option<Estimate>) -> String {
    value(ratio).map_or("an unknown multiple of".into(), |ratio| format!("{} times", figure(ratio)))
}
