//! Timing cases side by side, and reading what else they cost: memory and energy.

pub mod cores;
mod disturbance;
pub mod energy;
pub mod footprint;
pub mod machine;
pub mod plan;
pub mod subjects;
mod system_files;

use crate::console::{interrupt, progress};
use crate::record::Measurement;
use crate::record::case::Case;
use crate::record::stats::Estimate;
use anyhow::{Context, Result};
use cpu_time::{ProcessTime, ThreadTime};
use memmap2::MmapMut;
use std::hint::black_box;
use std::time::{Duration, Instant};
use subjects::Subject;

/// How long to measure each case.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// How many samples to take.
    pub samples: usize,
    /// How long a sample should last, unless one call takes longer.
    pub sample_time: Duration,
}

impl Effort {
    /// `samples` samples of a millisecond.
    pub const fn samples(samples: usize) -> Self {
        Self { samples, sample_time: Duration::from_millis(1) }
    }

    /// For progress: each case is warmed up, and then sampled.
    pub(crate) fn steps(self, cases: usize) -> u64 {
        cases as u64 * (self.samples as u64 + 1)
    }
}

struct Runner {
    case: Case,
    subject: Subject,
    calls_per_sample: u64,
    peak_memory: Option<u64>,
    wall_ns: Vec<f64>,
    cpu_ns: Vec<f64>,
    /// The time of a call, summed over the samples, with the waits that `wall_ns` leaves out.
    total_ns: f64,
}

struct Times {
    wall: Duration,
    cpu: Duration,
    /// The part of `wall` in which the thread had its core.
    running: Duration,
}

/// Checks each case's output, then times them in turn, many times over, so that noise hits all alike.
///
/// Cases that a peer does not have are left out. After Ctrl-C it returns the samples so far.
pub fn measure(label: &str, cases: &[Case], effort: Effort) -> Result<Vec<Measurement>> {
    measure_on(&[], label, cases, effort)
}

/// As [`measure`]. A case as long as one of `messages` starts each sample from that message.
pub(crate) fn measure_on(
    messages: &[Vec<u8>],
    label: &str,
    cases: &[Case],
    effort: Effort,
) -> Result<Vec<Measurement>> {
    let bar = progress::bar(label, effort.steps(cases.len()));
    let step = || {
        bar.inc(1);
        progress::advance(1);
    };
    let mut runners = Vec::new();
    for &case in cases.iter().take_while(|_| !interrupt::requested()) {
        runners
            .extend(Runner::new(case, effort).with_context(|| format!("cannot measure {case}"))?);
        step();
    }
    let mut buffer =
        buffer(runners.iter().map(|runner| runner.subject.buffer_len()).max().unwrap_or(0))?;
    for _ in (0..effort.samples).take_while(|_| !interrupt::requested()) {
        for runner in runners.iter_mut().take_while(|_| !interrupt::requested()) {
            if let Some(message) =
                messages.iter().find(|message| message.len() == runner.case.bytes)
            {
                buffer[..message.len()].copy_from_slice(message);
            }
            runner.sample(&mut buffer)?;
            step();
        }
        (runners.len()..cases.len()).for_each(|_| step());
    }
    bar.finish_and_clear();
    let finish = |runner: Runner| {
        let (cpu, wall) = (runner.cpu_ns.iter().sum::<f64>(), runner.total_ns);
        let mut measurement = Measurement::new(
            &runner.case,
            runner.subject.backend(),
            runner.wall_ns,
            cpu_time(&runner.cpu_ns, runner.calls_per_sample),
        )?;
        measurement.cpu_share = measurement.cpu_ns.map(|_| (1e3 * cpu / wall).round() / 1e3);
        measurement.peak_memory_bytes = runner.peak_memory;
        measurement.working_memory_bytes = footprint::working_memory(&runner.case);
        measurement.experiment = label.into();
        Some(measurement)
    };
    Ok(runners.into_iter().filter_map(finish).collect())
}

/// A busy machine takes the core away for longer than a sample, and a slow case's samples more often than a fast
/// one's. The thread's clock leaves that out, except on Windows, where it is too coarse.
fn running_time(wall: Duration, thread: Duration) -> Duration {
    if cfg!(unix) && !thread.is_zero() { wall.min(thread) } else { wall }
}

/// The CPU time of one call. Where the clock moves in steps longer than a sample, as on Windows, only
/// the sum over many steps means anything.
fn cpu_time(samples_ns: &[f64], calls_per_sample: u64) -> Option<f64> {
    let sum: f64 = samples_ns.iter().sum();
    match samples_ns.contains(&0.0) {
        true => (sum * calls_per_sample as f64 > 3e8).then(|| sum / samples_ns.len() as f64),
        false => Estimate::of(samples_ns.iter().copied()).map(|cpu| cpu.value),
    }
}

/// About how long [`measure`] would take, from one short call of each kind.
pub(crate) fn duration(cases: &[Case], effort: Effort) -> Duration {
    let mut rates = std::collections::HashMap::new();
    let mut call_time = |case: &Case| {
        let brief = Case { bytes: case.bytes.min(3 << 10), batch: 1, ..*case };
        let rate = rates.entry(brief.to_string()).or_insert_with(|| {
            let mut subject = Subject::new(brief).ok()??;
            let mut data = vec![0; subject.buffer_len()];
            let once = |_| {
                subject.reset(&mut data);
                let start = Instant::now();
                subject.run(&mut data, 1).ok().map(|()| start.elapsed())
            };
            (0..3).filter_map(once).min()
        });
        rate.map(|time| {
            time.mul_f64((case.bytes * case.batch).max(1) as f64 / brief.bytes.max(1) as f64)
        })
    };
    // Checking and warming up take about two more samples.
    let each = cases.iter().filter_map(&mut call_time).map(|call| call.max(effort.sample_time));
    each.sum::<Duration>().mul_f64(effort.samples as f64 + 2.0)
}

/// Page-aligned, and really returned to the system when dropped, so that peaks are per case.
pub(crate) fn buffer(len: usize) -> Result<MmapMut> {
    let mut buffer =
        MmapMut::map_anon(len.max(1)).with_context(|| format!("no room for {len} bytes"))?;
    fastrand::Rng::with_seed(2).fill(&mut buffer);
    Ok(buffer)
}

impl Runner {
    /// Also warms the case up, finds how many calls fill a sample, and reads its peak memory.
    fn new(case: Case, effort: Effort) -> Result<Option<Self>> {
        let Some(subject) = Subject::new(case)? else { return Ok(None) };
        let mut runner = Self {
            case,
            subject,
            calls_per_sample: 1,
            peak_memory: None,
            wall_ns: Vec::new(),
            cpu_ns: Vec::new(),
            total_ns: 0.0,
        };
        let peak_is_fresh = machine::reset_peak_memory();
        let mut buffer = buffer(runner.subject.buffer_len())?;
        let elapsed = loop {
            let elapsed = runner.time(&mut buffer)?.running;
            if elapsed * 2 >= effort.sample_time {
                break elapsed;
            }
            runner.calls_per_sample *= 2;
        };
        runner.peak_memory = machine::peak_memory().filter(|_| peak_is_fresh);
        let scale = effort.sample_time.div_duration_f64(elapsed);
        runner.calls_per_sample = (runner.calls_per_sample as f64 * scale).ceil().max(1.0) as u64;
        Ok(Some(runner))
    }

    fn time(&mut self, buffer: &mut [u8]) -> Result<Times> {
        let data = &mut buffer[..self.subject.buffer_len()];
        self.subject.reset(data);
        // Otherwise the first case of each size would pay for bringing the data into the cache.
        black_box(data.iter().step_by(64).fold(0, |sum, byte| sum ^ byte));
        let (cpu, thread, wall) = (ProcessTime::now(), ThreadTime::now(), Instant::now());
        self.subject.run(data, self.calls_per_sample)?;
        let (wall, thread, cpu) = (wall.elapsed(), thread.elapsed(), cpu.elapsed());
        Ok(Times { wall, cpu, running: running_time(wall, thread) })
    }

    fn sample(&mut self, buffer: &mut [u8]) -> Result<()> {
        let Times { wall, cpu, running } = self.time(buffer)?;
        let per_call = |total: Duration| {
            (total.as_nanos() as f64 * 1e3 / self.calls_per_sample as f64).round() / 1e3
        };
        self.total_ns += per_call(wall);
        self.wall_ns.push(per_call(running));
        self.cpu_ns.push(per_call(cpu));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::cpu_time;

    #[test]
    fn a_coarse_clock_gives_a_mean_or_nothing() {
        let ticking = |samples| {
            (0..samples).map(|i| if i % 16 == 15 { 16e3 } else { 0.0 }).collect::<Vec<_>>()
        };
        assert_eq!(
            [cpu_time(&ticking(640), 1000), cpu_time(&ticking(32), 1000)],
            [Some(1e3), None]
        );
        assert_eq!(cpu_time(&[1.0, 2.0, 9.0], 1), Some(2.0));
    }
}
