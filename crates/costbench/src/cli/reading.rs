//! The commands that report without measuring.

use super::arguments::{Compare, Report};
use crate::console::{Console, interrupt};
use crate::document::Format;
use crate::record::load::{self, Source};
use crate::record::{ListedCipher, Record};
use crate::report::compare::Comparison;
use crate::report::render_record;
use anyhow::{Result, ensure};
use blockciphers::CipherInfo;
use std::path::PathBuf;

impl Report {
    fn write_record(&self, record: &Record, console: &mut Console) -> Result<()> {
        self.open()?.finish(render_record(record, self.format(), self.all_tables)?, console)
    }

    fn write_comparison(&self, comparison: &Comparison, console: &mut Console) -> Result<()> {
        let document = comparison
            .document(self.all_tables || matches!(self.format(), Format::Html | Format::Csv));
        self.open()?.finish(document.render(comparison, self.format())?, console)
    }

    fn load(&self, paths: &[PathBuf]) -> Result<Vec<Source>> {
        self.paths().reads("the record", paths).check()?;
        interrupt::listen(false);
        let each = paths.iter().map(|path| load::sources(path)).collect::<Result<Vec<_>>>()?;
        Ok(each.into_iter().flatten().collect())
    }
}

pub fn list(report: &Report, console: &mut Console) -> Result<()> {
    interrupt::listen(false);
    let listed = |cipher: &CipherInfo| ListedCipher {
        name: cipher.name().into(),
        block_bytes: cipher.block_len(),
        key_bytes: cipher.key_len(),
        rounds: cipher.rounds(),
        status: cipher.status().name().into(),
        backends: cipher.backends().map(|backend| backend.name().into()).collect(),
    };
    let ciphers = CipherInfo::all().iter().map(listed).collect();
    report.write_record(&Record { ciphers, warnings: Vec::new(), ..Record::new() }, console)
}

pub fn report(paths: &[PathBuf], report: &Report, console: &mut Console) -> Result<()> {
    let sources = report.load(paths)?;
    let is_a_comparison = paths.len() == 1 && sources.len() > 1;
    if is_a_comparison {
        report.write_comparison(&Comparison::new(sources), console)
    } else {
        report.write_record(&load::merge(sources), console)
    }
}

pub fn compare(
    Compare { records, fail_slower, report }: Compare,
    console: &mut Console,
) -> Result<()> {
    let comparison = Comparison::new(report.load(&records)?);
    let written = report.write_comparison(&comparison, console);
    // A closed pipe must not hide a regression.
    if let Some(percent) = fail_slower {
        ensure!(
            comparison.covers_our_library(),
            "the records share no case, so nothing was checked.{}",
            comparison.hint
        );
        let [certain, doubtful] = comparison.regressions(percent);
        let doubts = doubtful.iter().map(|case| format!("too noisy to tell: {case}"));
        let has_slower = !certain.is_empty() || !doubtful.is_empty();
        for warning in doubts.chain(comparison.warnings().filter(|_| has_slower)) {
            console.say(format_args!("warning: {warning}"));
        }
        ensure!(certain.is_empty(), "slower by over {percent}%:\n  {}", certain.join("\n  "));
    }
    written
}
