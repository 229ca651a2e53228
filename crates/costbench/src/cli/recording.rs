//! Where a report and a record go.

use super::arguments::{Device, Report};
use crate::console::{Console, interrupt, usage};
use crate::data::output::{Kind, Output};
use crate::data::paths::Paths;
use crate::document::Format;
use crate::measure::cores::Pin;
use crate::record::Record;
use crate::report::{render, render_record};
use anyhow::{Result, anyhow, ensure};

impl Report {
    pub fn format(&self) -> Format {
        let extension =
            self.output.as_ref().and_then(|path| Some(path.extension()?.to_str()?.to_lowercase()));
        self.format.unwrap_or(match extension.as_deref() {
            Some("md") => Format::Markdown,
            Some("csv") => Format::Csv,
            Some("json") => Format::Json,
            Some("html" | "htm") => Format::Html,
            Some("tex") => Format::Latex,
            _ => Format::Text,
        })
    }

    pub fn open(&self) -> Result<Output> {
        Output::open(self.output.as_deref(), Kind::Report)
    }

    pub fn paths(&self) -> Paths<'_> {
        Paths::default().output("--output", self.output.as_deref())
    }
}

impl Device {
    pub fn paths(&self) -> Paths<'_> {
        match &self.record {
            Some(record) => self.report.paths().output("--record", Some(record)),
            None => self.report.paths(),
        }
    }
}

/// Opens the outputs first, so that a long run cannot end with nowhere to go.
pub fn recording(
    device: &Device,
    console: &mut Console,
    work: impl FnOnce(&mut Record, &mut Console) -> Result<()>,
) -> Result<()> {
    device.paths().check()?;
    interrupt::listen(true);
    let output = device.report.open()?;
    let saved =
        device.record.as_deref().map(|path| Output::open(Some(path), Kind::Report)).transpose()?;
    let pinned_core = device.pin.map(Pin::apply).transpose().map_err(usage)?;
    let mut record = Record::new();
    (record.machine.pinned_core, record.machine.label) = (pinned_core, device.label.clone());
    work(&mut record, console)?;
    record.finish();
    let format = device.report.format();
    if format != Format::Text || device.report.output.is_some() {
        record.warnings.iter().for_each(|warning| console.say(format_args!("warning: {warning}")));
    }
    if let Some(saved) = saved {
        // Unlike the report, the record is data: a closed pipe loses it.
        let written = saved.finish(render(&record, Format::Json)?, console);
        written.map_err(|error| anyhow!("cannot save the record: {error:#}"))?;
    }
    output.finish(render_record(&record, format, device.report.all_tables)?, console)?;
    ensure!(!interrupt::requested(), "interrupted; the report has what was measured");
    Ok(())
}
