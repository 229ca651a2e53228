//! Energy and battery life, measured or else reported as not measurable. Nothing is estimated.

mod source;

pub use source::Source;

use crate::case::Case;
use crate::document::{Document, Table, figure, marked};
use crate::record::Record;
use crate::subjects::Subject;
use crate::{interrupt, measure};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use source::Reading;
use std::path::Path;
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// The papers' battery test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drain {
    cipher: String,
    backend: String,
    mode: String,
    requested_percent: f64,
    /// Less than requested if time ran out.
    dropped_percent: f64,
    seconds: f64,
    bytes: u64,
    joules_per_gb: Option<f64>,
    readings: [String; 2],
}

/// What a case used while it ran without a pause.
struct Usage {
    backend: String,
    seconds: f64,
    bytes: u64,
    joules: Result<f64>,
    first: Reading,
    last: Reading,
}

impl Usage {
    fn of(
        case: Case,
        source: &Source,
        limit: Duration,
        done: impl Fn(&Reading, &Reading) -> bool,
    ) -> Result<Self> {
        let mut subject = Subject::new(case)?.with_context(|| format!("there is no {case}"))?;
        let (mut buffer, first) = (measure::buffer(case.bytes)?, source.read()?);
        let backend = subject.backend().into();
        let mut usage =
            Self { backend, seconds: 0.0, bytes: 0, joules: Ok(0.0), last: first.clone(), first };
        // An even number, which leaves GCM's alternating tags as it found them.
        let calls = 2 * ((1 << 15) / case.bytes.max(1) as u64).max(1);
        subject.reset(&mut buffer[..case.bytes]);
        while usage.seconds < limit.as_secs_f64()
            && !done(&usage.first, &usage.last)
            && !interrupt::requested()
        {
            let start = Instant::now();
            while start.elapsed() < POLL_INTERVAL {
                subject.run(&mut buffer[..case.bytes], calls)?;
                usage.bytes += calls * case.bytes as u64;
            }
            let (reading, seconds) = (source.read()?, start.elapsed().as_secs_f64());
            usage.joules =
                usage.joules.and_then(|sum| Ok(sum + usage.last.joules_until(&reading, seconds)?));
            (usage.seconds, usage.last) = (usage.seconds + seconds, reading);
        }
        usage.joules = usage.joules.and_then(|joules| {
            ensure!(joules > 0.0, "the counter did not move in {:.1} s", usage.seconds);
            Ok(joules)
        });
        Ok(usage)
    }

    fn joules_per_gb(&self) -> Option<f64> {
        self.joules
            .as_ref()
            .ok()
            .filter(|_| self.bytes > 0)
            .map(|joules| joules * 1e9 / self.bytes as f64)
    }
}

fn not_measurable(reason: &anyhow::Error) -> Option<String> {
    Some(format!("not measurable here: {reason:#}"))
}

/// Runs each case that the record has for `each`, and adds its energy to the measurement.
pub fn add(record: &mut Record, sysfs: &Path, cases: &[Case], each: Duration) -> Result<()> {
    let source = match Source::any(sysfs) {
        Ok(source) => source,
        Err(reason) => {
            record.energy = not_measurable(&reason);
            return Ok(());
        }
    };
    record.energy = Some(format!("measured through {}", source.name()));
    for case in measure::progress_bar("energy", cases.len() as u64).wrap_iter(cases.iter()) {
        let Some(measurement) = record.measurements.iter_mut().rfind(|m| m.is(case)) else {
            continue;
        };
        let usage = Usage::of(*case, &source, each, |_, now| now.charging)?;
        measurement.joules_per_gb = usage.joules_per_gb();
        measurement.energy_readings = vec![usage.first.raw.clone(), usage.last.raw.clone()];
        match usage.first.joules_until(&usage.last, 0.0).and(usage.joules) {
            Ok(joules) => measurement.watts = Some(joules / usage.seconds),
            Err(reason) => {
                record.energy = not_measurable(&reason);
                break;
            }
        }
    }
    Ok(())
}

/// Runs each case until the charge has dropped by `percent`, or for `limit`.
pub fn drain(
    record: &mut Record,
    sysfs: &Path,
    cases: &[Case],
    percent: f64,
    limit: Duration,
) -> Result<()> {
    let has_level = |source: Source| {
        source.read()?.percent.context("the battery has no charge level").map(|_| source)
    };
    let source = match Source::battery(sysfs).and_then(has_level) {
        Ok(source) => source,
        Err(reason) => {
            record.energy = not_measurable(&reason);
            return Ok(());
        }
    };
    record.energy = Some(format!("measured through {}", source.name()));
    let dropped =
        |first: &Reading, now: &Reading| first.percent.zip(now.percent).map_or(0.0, |(a, b)| a - b);
    let until_drop = |case, percent, limit| -> Result<Usage> {
        let usage = Usage::of(case, &source, limit, |first, now| {
            now.charging || dropped(first, now) >= percent
        })?;
        ensure!(!usage.last.charging, "the device is on a charger; unplug it and try again");
        Ok(usage)
    };
    for &case in measure::progress_bar("battery", cases.len() as u64).wrap_iter(cases.iter()) {
        // The level moves in steps, so the clock starts at the top of one.
        let waited = until_drop(case, f64::MIN_POSITIVE, limit)?;
        let usage = until_drop(
            case,
            percent,
            limit.saturating_sub(Duration::from_secs_f64(waited.seconds)),
        )?;
        record.drains.push(Drain {
            cipher: case.cipher.name().into(),
            mode: case.mode.name().into(),
            requested_percent: percent,
            dropped_percent: dropped(&usage.first, &usage.last),
            seconds: usage.seconds,
            bytes: usage.bytes,
            joules_per_gb: usage.joules_per_gb(),
            backend: usage.backend,
            readings: [usage.first.raw, usage.last.raw],
        });
    }
    Ok(())
}

pub fn report(record: &Record, document: &mut Document) {
    if let Some(energy) = &record.energy {
        document.text(format!("Energy: {energy}."));
    }
    let mut table = Table::new(
        "Battery",
        "Cipher",
        ["Mode", "Backend", "Drop", "Seconds", "GB", "Mbps", "J/GB"],
    );
    for drain in &record.drains {
        let unfinished =
            if drain.dropped_percent < drain.requested_percent { " (stopped early)" } else { "" };
        let bytes = drain.bytes as f64;
        let names = [
            drain.mode.clone(),
            drain.backend.clone(),
            format!("{}%{unfinished}", drain.dropped_percent),
        ];
        let figures = [
            Some(drain.seconds),
            Some(bytes / 1e9),
            Some(bytes * 8e-6 / drain.seconds),
            drain.joules_per_gb,
        ];
        table.row(
            marked(&drain.cipher, &drain.cipher),
            names.into_iter().chain(figures.map(figure)),
        );
    }
    document.table(table);
}
