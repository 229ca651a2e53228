//! Energy and battery life, measured or else reported as not measurable. Nothing is estimated.

mod meter;
mod source;

pub use source::Source;

use crate::console::{interrupt, progress};
use crate::measure;
use crate::measure::subjects::Subject;
use crate::record::case::Case;
use crate::record::{Drain, Record};
use anyhow::{Context, Result, ensure};
use meter::Meter;
use source::Reading;
use std::path::Path;
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// What a case used while it ran without a pause.
struct Usage {
    backend: String,
    /// The time in the cipher, without that spent reading the source.
    seconds: f64,
    bytes: u64,
    watts: Result<f64>,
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
        let (mut buffer, first) = (measure::buffer(subject.buffer_len())?, source.read()?);
        let buffer = &mut buffer[..subject.buffer_len()];
        let (mut last, mut meter, start) =
            (first.clone(), Meter::new(first.is_cached()), Instant::now());
        let (mut busy, mut bytes, mut interval) = (Duration::ZERO, 0, POLL_INTERVAL);
        // An even number, which leaves GCM's alternating tags as it found them.
        let calls = 2 * ((1 << 15) / buffer.len().max(1) as u64).max(1);
        subject.reset(buffer);
        while start.elapsed() < limit && !done(&first, &last) && !interrupt::requested() {
            let turn = Instant::now();
            while turn.elapsed() < interval {
                subject.run(buffer, calls)?;
                bytes += calls * (case.bytes * case.batch) as u64;
            }
            let (worked, reading) = (turn.elapsed(), source.read()?);
            let seconds = turn.elapsed().as_secs_f64();
            meter.add(seconds, last.joules_until(&reading, seconds));
            // Reading `dumpsys` starts a program, whose own power must stay a small part.
            interval = POLL_INTERVAL.max(20 * (turn.elapsed() - worked));
            (busy, last) = (busy + worked, reading);
            progress::advance(0);
        }
        let (backend, seconds) = (subject.backend().into(), busy.as_secs_f64());
        Ok(Self { backend, seconds, bytes, watts: meter.watts(), first, last })
    }

    fn joules_per_gb(&self) -> Option<f64> {
        let watts = self.watts.as_ref().ok().filter(|_| self.bytes > 0)?;
        Some(watts * self.seconds * 1e9 / self.bytes as f64)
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
    for case in progress::bar("energy", cases.len() as u64).wrap_iter(cases.iter()) {
        let Some(measurement) = record.measurements.iter_mut().rfind(|m| m.is(case)) else {
            continue;
        };
        let usage = Usage::of(*case, &source, each, |_, now| now.charging)?;
        measurement.joules_per_gb = usage.joules_per_gb();
        measurement.energy_readings = vec![usage.first.raw.clone(), usage.last.raw.clone()];
        match usage.first.joules_until(&usage.last, 0.0).and(usage.watts) {
            Ok(watts) => measurement.watts = Some(watts),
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
    for &case in progress::bar("battery", cases.len() as u64).wrap_iter(cases.iter()) {
        // The level moves in steps, so the clock starts at the top of one.
        let waited = until_drop(case, f64::MIN_POSITIVE, limit)?;
        let usage = until_drop(
            case,
            percent,
            limit.saturating_sub(Duration::from_secs_f64(waited.seconds)),
        )?;
        if let Err(reason) = &usage.watts {
            record.energy = not_measurable(reason);
        }
        record.drains.push(Drain {
            cipher: case.cipher.name().into(),
            mode: case.mode_name().into(),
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
