//! How a claim's words become a test on measured ratios.

use crate::record::Verdict;
use crate::record::stats::Estimate;

/// The words that claims use.
#[derive(Clone, Copy, Debug)]
pub enum Test {
    Faster,
    Alike,
    MuchSlower,
    Over(f64),
    About(f64),
    Grows,
    Shrinks,
}

/// A verdict with its reasons.
#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    pub test: String,
    pub evidence: String,
    /// The case that came closest to failing, or failed worst.
    pub ratio: Option<Estimate>,
}

impl Test {
    pub fn bounds(self) -> (f64, f64) {
        match self {
            Self::Faster => (1.02, f64::INFINITY),
            Self::Alike => (0.9, 1.1),
            Self::MuchSlower => (1.25, f64::INFINITY),
            Self::Over(times) => (times, f64::INFINITY),
            Self::About(times) => (times / 1.5, times * 1.5),
            Self::Grows => (1.05, f64::INFINITY),
            Self::Shrinks => (0.0, 0.95),
        }
    }

    fn verdict(self, ratio: Estimate) -> Verdict {
        let (low, high) = self.bounds();
        if ratio.low > low && ratio.high < high {
            Verdict::Holds
        } else if ratio.high <= low || ratio.low >= high {
            Verdict::DoesNotHold
        } else {
            Verdict::TooClose
        }
    }

    /// Judges the ratio named `what` in every case. A missing ratio was not measured.
    pub fn judge(self, what: &str, ratios: impl IntoIterator<Item = Option<Estimate>>) -> Finding {
        let ratios: Vec<_> =
            ratios.into_iter().map(|ratio| ratio.map(Estimate::between_runs)).collect();
        let verdict = |ratio: &Option<Estimate>| {
            ratio.map_or(Verdict::NotMeasurable, |ratio| self.verdict(ratio))
        };
        let values = || ratios.iter().flatten().map(|ratio| ratio.value);
        let evidence = match (&ratios[..], values().reduce(f64::min), values().reduce(f64::max)) {
            ([Some(only)], ..) => {
                format!("{:.2} (interval {:.2} to {:.2})", only.value, only.low, only.high)
            }
            (_, Some(least), Some(most)) => {
                format!("{least:.2} to {most:.2} in {} cases", values().count())
            }
            _ => "needs a run that is not cut short".into(),
        };
        let test = match self.bounds() {
            (0.0, high) => format!("{what} < {high}"),
            (low, f64::INFINITY) => format!("{what} > {low}"),
            (low, high) => format!("{what} {low:.1} to {high:.1}"),
        };
        let ((low, high), verdict) = (self.bounds(), ratios.iter().map(verdict).max());
        let margin = |ratio: &Estimate| f64::min(ratio.value / low, high / ratio.value);
        let deciding =
            ratios.iter().flatten().copied().filter(|&ratio| Some(self.verdict(ratio)) == verdict);
        let ratio = deciding.min_by(|a, b| margin(a).total_cmp(&margin(b)));
        Finding { verdict: verdict.unwrap_or(Verdict::NotMeasurable), test, evidence, ratio }
    }
}

impl Finding {
    /// Says what it needs, if nothing could be measured.
    pub fn or_because(mut self, reason: &str) -> Self {
        if self.verdict == Verdict::NotMeasurable {
            self.evidence = reason.into();
        }
        self
    }

    /// For a claim about how a lead changes, which says nothing where none of `speed_ups` is a lead.
    pub fn given_a_lead(self, speed_ups: impl IntoIterator<Item = Option<Estimate>>) -> Self {
        let best = speed_ups.into_iter().flatten().map(|ratio| ratio.value).reduce(f64::max);
        match best {
            Some(best) if best <= Test::Faster.bounds().0 => {
                self.not_applicable("there is no lead")
            }
            _ => self,
        }
    }

    pub fn not_applicable(self, reason: &str) -> Self {
        Self { verdict: Verdict::NotApplicable, evidence: reason.into(), ratio: None, ..self }
    }

    /// For a claim with two parts.
    pub fn and(self, other: Self) -> Self {
        Self {
            verdict: self.verdict.max(other.verdict),
            ratio: if other.verdict > self.verdict { other.ratio } else { self.ratio },
            test: format!("{}, and {}", self.test, other.test),
            evidence: match (self.verdict, other.verdict) {
                (Verdict::NotMeasurable, Verdict::Holds | Verdict::TooClose) => self.evidence,
                _ => format!("{}; {}", self.evidence, other.evidence),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Estimate, Test::*, Verdict::*};

    #[test]
    fn each_word_has_its_thresholds() {
        for (test, inside, outside) in [
            (Faster, 1.021, 1.02),
            (Alike, 0.901, 0.899),
            (Alike, 1.099, 1.101),
            (MuchSlower, 1.251, 1.25),
            (Over(60.0), 60.1, 60.0),
            (About(9.0), 6.01, 5.99),
            (About(9.0), 13.49, 13.51),
            (Grows, 1.051, 1.049),
            (Shrinks, 0.949, 0.951),
        ] {
            let across = Estimate {
                value: inside,
                low: f64::min(inside, outside),
                high: f64::max(inside, outside),
            };
            let verdicts = [Estimate::exact(inside), across, Estimate::exact(outside)]
                .map(|ratio| test.verdict(ratio));
            assert_eq!(verdicts, [Holds, TooClose, DoesNotHold], "{test:?}");
        }
    }

    #[test]
    fn runs_that_differ_by_a_few_percent_cannot_disagree() {
        let narrow = |value: f64| Some(Estimate::exact(value).widened(1.001));
        assert_eq!(
            [0.99, 1.05].map(|value| Faster.judge("", [narrow(value)]).verdict),
            [TooClose; 2]
        );
    }

    #[test]
    fn a_lead_that_is_not_there_does_not_shrink() {
        let shrinking = |speed_ups: [f64; 2]| {
            let [first, last] = speed_ups.map(Estimate::exact);
            Shrinks
                .judge("", [Some(last.over(first))])
                .given_a_lead([Some(first), Some(last)])
                .verdict
        };
        assert_eq!([[1.3, 0.9], [0.9, 0.6]].map(shrinking), [Holds, NotApplicable]);
    }

    #[test]
    fn the_worst_case_decides() {
        let [good, bad] = [2.0, 1.0].map(|ratio| Some(Estimate::exact(ratio)));
        assert_eq!(Faster.judge("", [good, good]).verdict, Holds);
        assert_eq!(Faster.judge("", [good, None]).verdict, NotMeasurable);
        assert_eq!(Faster.judge("", [good, None, bad]).verdict, DoesNotHold);
        assert_eq!(Faster.judge("", [good, bad, good]).ratio, bad);
        assert_eq!(Faster.judge("", []).verdict, NotMeasurable);
    }
}
