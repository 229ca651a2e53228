//! From a source's readings to a power that can be trusted.

use super::source::PLAUSIBLE_WATTS;
use anyhow::{Result, ensure};

/// A cached count must step so often. The first step holds energy from before the run, and only starts
/// the clock.
const FEWEST_STEPS: usize = 3;

pub struct Meter {
    is_cached: bool,
    /// The seconds and joules so far, at each reading that moved.
    steps: Result<Vec<(f64, f64)>>,
    seconds: f64,
}

impl Meter {
    pub fn new(is_cached: bool) -> Self {
        Self { is_cached, steps: Ok(Vec::new()), seconds: 0.0 }
    }

    /// Takes the time and the energy since the reading before.
    pub fn add(&mut self, seconds: f64, joules: Result<f64>) {
        self.seconds += seconds;
        match (&mut self.steps, joules) {
            (Ok(steps), Ok(joules)) if joules != 0.0 => {
                steps.push((self.seconds, joules + steps.last().map_or(0.0, |step| step.1)));
            }
            (Ok(_), Err(reason)) => self.steps = Err(reason),
            _ => {}
        }
    }

    pub fn watts(self) -> Result<f64> {
        let (steps, seconds) = (self.steps?, self.seconds);
        ensure!(!steps.is_empty(), "the counter did not move in {seconds:.1} s");
        let (first, last) = (steps[0], steps[steps.len() - 1]);
        if !self.is_cached {
            return Ok(last.1 / seconds);
        }
        ensure!(
            steps.len() >= FEWEST_STEPS,
            "the charge count is refreshed too seldom for a run of {seconds:.1} s; `costbench battery` runs for longer"
        );
        let watts = (last.1 - first.1) / (last.0 - first.0);
        ensure!(
            PLAUSIBLE_WATTS.contains(&watts),
            "the charge count gives an implausible {watts:.2} W"
        );
        Ok(watts)
    }
}

#[cfg(test)]
mod tests {
    use super::Meter;

    /// A phone that draws 3 W, and whose count is refreshed every minute, first just after the start.
    fn cached(seconds: u32) -> anyhow::Result<f64> {
        let mut meter = Meter::new(true);
        (0..4 * seconds)
            .for_each(|poll| meter.add(0.25, Ok(if poll % 240 == 1 { 180.0 } else { 0.0 })));
        meter.watts()
    }

    #[test]
    fn a_cached_count_is_timed_from_step_to_step() {
        assert!(cached(1).unwrap_err().to_string().contains("too seldom") && cached(100).is_err());
        assert_eq!(cached(150).unwrap(), 3.0);
    }
}
