//! Reading a record or a log from a user's file.

use crate::record::{Measurement, Record, SCHEMA};
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Over a hundred thousand lines of a log.
const MAX_LEN: u64 = 512 << 20;
const TOO_LONG: &str = "it is longer than the 512 MiB that a record or log may have";

/// How each line of a log starts.
const LINE_START: &str = "{\"schema\":";

impl Record {
    /// Reads a record in UTF-8 or UTF-16, or a log that has one record on each line. The file has at
    /// most 512 MiB.
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            let mut file = File::open(path)?;
            ensure!(file.metadata()?.len() <= MAX_LEN, TOO_LONG);
            Self::parse(&read_at_most(&mut file, MAX_LEN)?.context(TOO_LONG)?)
        };
        read().with_context(|| format!("cannot read the record {}", path.display()))
    }

    /// As [`load`](Self::load), from memory.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() as u64 <= MAX_LEN, TOO_LONG);
        let text = crate::text::decode(bytes)?;
        let (mut log, mut torn, mut rest) = (Log::default(), (0, None), text.trim_start());
        while !rest.is_empty() {
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            let end = match values.next().transpose() {
                Ok(_) => {
                    log.add(one_record(&rest[..values.byte_offset()])?);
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
        let Some(mut merged) = log.merged() else {
            return torn.1.map_or(Err(anyhow!("it is empty")), |error| {
                Err(error).context("it is not valid JSON")
            });
        };
        if torn.0 > 0 {
            merged.warnings.push(format!("Damaged lines of the log were left out: {}.", torn.0));
        }
        Ok(merged)
    }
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

/// The schema is read first and alone, so that other JSON takes no memory.
fn one_record(text: &str) -> Result<Record> {
    #[derive(Deserialize)]
    struct Header {
        schema: u64,
    }
    let header = serde_json::from_str(text).ok().filter(|_| text.starts_with('{'));
    match header.map(|Header { schema }| schema) {
        Some(SCHEMA) => {}
        Some(newer) if newer > SCHEMA => bail!("its schema {newer} needs a newer costbench"),
        _ => bail!("it has no \"schema\": {SCHEMA}, so costbench did not write it"),
    }
    let record: Record = serde_json::from_str(text).context("it is damaged")?;
    let is_sound = |m: &Measurement| m.samples_ns.iter().chain([&m.median_ns]).all(|&ns| ns > 0.0);
    ensure!(record.measurements.iter().all(is_sound), "it is damaged: a time is not positive");
    Ok(record)
}

/// The records so far as one, under the last one's machine.
#[derive(Default)]
struct Log(Option<Record>);

impl Log {
    fn add(&mut self, mut record: Record) {
        let device = record.machine.name();
        let devices = record.measurements.iter_mut().map(|m| &mut m.device);
        for own in devices.chain(record.claims.iter_mut().map(|claim| &mut claim.device)) {
            own.get_or_insert_with(|| device.clone());
        }
        let Some(all) = &mut self.0 else { return self.0 = Some(record) };
        all.machine = record.machine;
        all.energy = record.energy.or(all.energy.take());
        all.measurements.extend(record.measurements);
        all.claims.extend(record.claims);
        all.warnings.extend(record.warnings);
        all.papers.extend(record.papers);
        all.analyses.extend(record.analyses);
        all.drains.extend(record.drains);
        all.pictures.extend(record.pictures);
    }

    /// Only what comes from another machine keeps its device's name.
    fn merged(self) -> Option<Record> {
        let mut all = self.0?;
        let (last, mut others) = (all.machine.name(), BTreeSet::new());
        let devices = all.measurements.iter_mut().map(|m| &mut m.device);
        for device in devices.chain(all.claims.iter_mut().map(|claim| &mut claim.device)) {
            device.take_if(|device| *device == last);
            others.extend(device.clone());
        }
        if !others.is_empty() {
            all.warnings.push(format!("Its records come from {} devices.", others.len() + 1));
        }
        for list in [&mut all.warnings, &mut all.papers] {
            let mut seen = BTreeSet::new();
            list.retain(|item| seen.insert(item.clone()));
        }
        Some(all)
    }
}
