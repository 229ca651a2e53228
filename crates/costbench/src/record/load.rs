//! Reading a record or a log from a user's file.

use super::{Measurement, Record, SCHEMA};
use anyhow::{Context, Result, bail, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Over a hundred thousand lines of a log.
const MAX_LEN: u64 = 512 << 20;
const TOO_LONG: &str = "it is longer than the 512 MiB that a record or log may have";

/// How each line of a log starts.
const LINE_START: &str = "{\"schema\":";

/// A record or a log, with the name of its file. A comparison saves one for each of its sides.
#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    pub file: String,
    #[serde(flatten)]
    pub record: Record,
}

impl Record {
    /// Reads anything that costbench writes as JSON, or several such texts in a row, as in a log. The file has at
    /// most 512 MiB, in UTF-8 or in UTF-16 with a byte order mark.
    pub fn load(path: &Path) -> Result<Self> {
        Ok(merge(sources(path)?))
    }

    /// As [`load`](Self::load), from memory.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Ok(merge(parse("", bytes)?))
    }
}

/// One source, or several if the file holds a comparison.
pub fn sources(path: &Path) -> Result<Vec<Source>> {
    let read = || {
        let mut file = File::open(path)?;
        ensure!(file.metadata()?.len() <= MAX_LEN, TOO_LONG);
        parse(&path.display().to_string(), &read_at_most(&mut file, MAX_LEN)?.context(TOO_LONG)?)
    };
    read().with_context(|| format!("cannot read the record {}", path.display()))
}

pub fn merge(sources: Vec<Source>) -> Record {
    let mut log = Log::default();
    sources.into_iter().for_each(|source| log.add(source.record));
    log.merged().unwrap_or_default()
}

fn parse(file: &str, bytes: &[u8]) -> Result<Vec<Source>> {
    ensure!(bytes.len() as u64 <= MAX_LEN, TOO_LONG);
    let text = crate::console::text::decode(bytes)?;
    let (mut log, mut sources) = (Log::default(), Vec::new());
    let (mut torn, mut rest) = ((0, None), text.trim_start());
    while !rest.is_empty() {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        let end = match values.next().transpose() {
            Ok(_) => {
                one_value(&rest[..values.byte_offset()], &mut log, &mut sources)?;
                values.byte_offset()
            }
            // A full disk or a crash can cut a log's line short. The other lines are good.
            Err(error) if rest.bytes().zip(LINE_START.bytes()).all(|(a, b)| a == b) => {
                torn = (torn.0 + 1, Some(error));
                rest[1..].find(LINE_START).map_or(rest.len(), |offset| offset + 1)
            }
            Err(error) => return Err(error).context("it is not valid JSON"),
        };
        rest = rest[end..].trim_start();
    }
    sources.extend(log.merged().map(|record| Source { file: file.into(), record }));
    match (sources.last_mut(), torn) {
        (None, (_, None)) => bail!("it is empty"),
        (None, (_, Some(error))) => return Err(error).context("it is not valid JSON"),
        (Some(_), (0, _)) => {}
        (Some(last), (count, _)) => {
            last.record.warnings.push(format!("Damaged lines of the log were left out: {count}."));
        }
    }
    Ok(sources)
}

/// All of the input, or `None` if it is longer. Memory grows in steps, because doubling would take twice
/// the limit just to find that out.
pub fn read_at_most(input: &mut dyn Read, limit: u64) -> std::io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    while bytes.len() as u64 <= limit {
        let step = (bytes.len() / 8).max(1 << 20).min((limit + 1 - bytes.len() as u64) as usize);
        bytes.try_reserve_exact(step)?;
        if input.take(step as u64).read_to_end(&mut bytes)? < step {
            return Ok(Some(bytes));
        }
    }
    Ok(None)
}

/// Adds a record to the log, or a comparison's sides to the sources. The schema is read first and alone, so
/// that other JSON takes no memory.
fn one_value(text: &str, log: &mut Log, sources: &mut Vec<Source>) -> Result<()> {
    #[derive(Deserialize)]
    struct Header {
        schema: u64,
        records: Option<IgnoredAny>,
        machine: Option<IgnoredAny>,
    }
    #[derive(Deserialize)]
    struct Comparison {
        records: Vec<Source>,
    }
    let check = |record: &Record| {
        let is_sound =
            |m: &Measurement| m.samples_ns.iter().chain([&m.median_ns]).all(|&ns| ns > 0.0);
        ensure!(record.measurements.iter().all(is_sound), "it is damaged: a time is not positive");
        Ok(())
    };
    match serde_json::from_str(text).ok().filter(|_| text.starts_with('{')) {
        Some(Header { schema: SCHEMA, records: Some(_), machine: None }) => {
            let Comparison { records } = serde_json::from_str(text)
                .context("it is a comparison that lacks its records; compare them again")?;
            records.iter().try_for_each(|source| check(&source.record))?;
            sources.extend(records);
        }
        Some(Header { schema: SCHEMA, .. }) => {
            let record = serde_json::from_str(text).context("it is damaged")?;
            check(&record)?;
            log.add(record);
        }
        Some(Header { schema, .. }) if schema > SCHEMA => {
            bail!("its schema {schema} needs a newer costbench")
        }
        _ => bail!("it has no \"schema\": {SCHEMA}, so costbench did not write it"),
    }
    Ok(())
}

/// The `device` of each of a record's results.
fn devices_of(record: &mut Record) -> impl Iterator<Item = &mut Option<String>> {
    let measurements = record.measurements.iter_mut().map(|m| &mut m.device);
    let claims = record.claims.iter_mut().map(|claim| &mut claim.device);
    measurements
        .chain(claims)
        .chain(record.recommendations.iter_mut().map(|advice| &mut advice.device))
}

/// The records so far as one, under the last one's machine.
#[derive(Default)]
struct Log {
    all: Option<Record>,
    /// The names in `other_machines`, which keeps each machine once however long the log is.
    known: HashSet<String>,
}

impl Log {
    fn add(&mut self, mut record: Record) {
        let device = record.machine.name();
        devices_of(&mut record).for_each(|own| _ = own.get_or_insert_with(|| device.clone()));
        record.other_machines.push(record.machine.clone());
        record.other_machines.retain(|machine| self.known.insert(machine.name()));
        let Some(all) = &mut self.all else { return self.all = Some(record) };
        (all.machine, all.date) = (record.machine, record.date);
        all.energy = record.energy.or(all.energy.take());
        all.other_machines.extend(record.other_machines);
        all.measurements.extend(record.measurements);
        all.claims.extend(record.claims);
        all.warnings.extend(record.warnings);
        all.papers.extend(record.papers);
        all.analyses.extend(record.analyses);
        all.drains.extend(record.drains);
        all.recommendations.extend(record.recommendations);
        // These are the same in every record that has them.
        if all.pictures.is_empty() {
            all.pictures = record.pictures;
        }
        if all.ciphers.is_empty() {
            all.ciphers = record.ciphers;
        }
    }

    /// Only what comes from another machine keeps its device's name.
    fn merged(self) -> Option<Record> {
        let mut all = self.all?;
        let last = all.machine.name();
        devices_of(&mut all).for_each(|device| _ = device.take_if(|device| *device == last));
        all.other_machines.retain(|machine| machine.name() != last);
        for list in [&mut all.warnings, &mut all.papers] {
            let mut seen = BTreeSet::new();
            list.retain(|item| seen.insert(item.clone()));
        }
        Some(all)
    }
}
