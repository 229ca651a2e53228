//! Signs that something other than the cipher shaped a run's times.

use super::system_files::read;
use crate::console::interrupt;
use crate::record::Record;
use crate::record::stats::Estimate;

/// The seconds since the system started, and the CPU seconds in them that were not this process's.
pub fn uptime_and_other_work() -> Option<[f64; 2]> {
    let uptime = read("/proc/uptime")?.split_whitespace().next()?.parse().ok()?;
    let stat = read("/proc/stat")?;
    let ticks: Vec<f64> =
        stat.lines().next()?.split_whitespace().filter_map(|count| count.parse().ok()).collect();
    // The fourth and fifth counts are idle time. A tick is always a hundredth of a second.
    let busy = (ticks.get(..3)?.iter().chain(ticks.get(5..8)?)).sum::<f64>() / 100.0;
    Some([uptime, busy - cpu_time::ProcessTime::now().as_duration().as_secs_f64()])
}

pub fn warnings(record: &Record) -> Vec<String> {
    let (machine, mut warnings) = (&record.machine, Vec::new());
    let spread = Estimate::of(record.measurements.iter().map(|m| m.time().spread()));
    if let Some(spread) = spread.filter(|spread| spread.value > 0.05) {
        let percent = spread.value * 100.0;
        warnings.push(format!("The run was noisy: a typical time is uncertain by {percent:.0}%."));
    }
    // A wait spoils few samples, so it shows in the sums and not in the medians.
    let shares: Vec<_> =
        record.measurements.iter().filter_map(|m| Some(m.cpu_share?.min(1.0))).collect();
    let waited = 100.0 * (1.0 - shares.iter().sum::<f64>() / shares.len() as f64);
    if waited > 10.0 {
        warnings.push(format!(
            "Other work disturbed the run, which waited for its core {waited:.0}% of the time."
        ));
    } else if let Some(cores) = cores_of_other_work(record) {
        warnings.push(format!(
            "Other work kept {cores:.1} cores busy during the run, which shares caches and power with it."
        ));
    }
    let [first, last] =
        [&machine.at_start, &machine.at_end].map(|moment| machine.kind_of(moment.core));
    if let Some((first, last)) = first.zip(last).filter(|(first, last)| first != last) {
        warnings.push(format!(
            "The run moved from {} to {}. --pin keeps it on one core.",
            first.name, last.name
        ));
    }
    if interrupt::requested() {
        warnings.push("The run was interrupted. This is what it had measured.".into());
    }
    warnings
}

/// How many cores other work took, if that was a quarter of the machine or more.
fn cores_of_other_work(record: &Record) -> Option<f64> {
    let [start, end] = [&record.machine.at_start, &record.machine.at_end]
        .map(|moment| moment.uptime_and_other_work);
    let [seconds, others] = [end?[0] - start?[0], end?[1] - start?[1]];
    let all_cores = read("/proc/stat")?.lines().filter(|line| line.starts_with("cpu")).count() - 1;
    let is_timed = seconds > 0.2 && !record.measurements.is_empty();
    Some(others / seconds)
        .filter(|&cores| is_timed && cores > f64::max(0.5, all_cores as f64 / 4.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_waited_for_its_core_says_so() {
        let warns = |share: f64| {
            let text = format!(
                r#"{{"schema": 1, "machine": {{}}, "measurements": [{{"implementation": "blockciphers", "cipher": "seed",
                "backend": "table", "mode": "ctr", "op": "encrypt", "bytes": 16, "median_ns": 9, "cpu_share": {share}}}]}}"#
            );
            warnings(&Record::parse(text.as_bytes()).unwrap()).concat().contains("Other work")
        };
        assert!(warns(0.5) && !warns(0.99));
    }
}
