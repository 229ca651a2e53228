//! Medians with confidence intervals.

/// A median with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// The interval is between order statistics, so it assumes nothing about the distribution. With
    /// few samples it is their whole range.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> =
            samples.into_iter().filter(|sample| sample.is_finite()).collect();
        sorted.sort_by(f64::total_cmp);
        let (count, last) = (sorted.len() as f64, sorted.len().checked_sub(1)?);
        let outside = ((count - 1.96 * count.sqrt()) / 2.0 - 0.5).max(0.0) as usize;
        let value = sorted[last / 2].midpoint(sorted[last.div_ceil(2)]);
        Some(Self { value, low: sorted[outside], high: sorted[last - outside] })
    }

    pub fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// The median of the quotients of samples taken side by side, which cancels slow drift.
    pub fn paired_ratio(numerators: &[f64], denominators: &[f64]) -> Option<Self> {
        Self::of(numerators.iter().zip(denominators).map(|(a, b)| a / b))
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { value: self.value * factor, low: self.low * factor, high: self.high * factor }
    }

    pub fn widened(self, factor: f64) -> Self {
        Self { low: self.low / factor, high: self.high * factor, ..self }
    }

    /// Samples show the noise within a run, but not what differs from one run to the next: the clock's
    /// speed, and where code and data land. This widens a measured interval by 4% for that.
    pub fn between_runs(self) -> Self {
        if self.low < self.high { self.widened(1.04) } else { self }
    }

    /// The quotient of two positive estimates, with the widest interval that they allow.
    pub fn over(self, other: Self) -> Self {
        Self {
            value: self.value / other.value,
            low: self.low / other.high,
            high: self.high / other.low,
        }
    }

    /// Half the interval, as a fraction of the value.
    pub fn spread(self) -> f64 {
        (self.high - self.low) / 2.0 / self.value
    }
}

#[cfg(test)]
mod tests {
    use super::Estimate;

    #[test]
    fn the_interval_matches_the_binomial_table() {
        // For 100 samples, the tabulated 95% interval runs from the 40th to the 61st.
        let estimate = Estimate::of((1..=100).rev().map(f64::from)).unwrap();
        assert_eq!(estimate, Estimate { value: 50.5, low: 40.0, high: 61.0 });
        assert_eq!(
            Estimate::of([3.0, 1.0, 2.0]),
            Some(Estimate { value: 2.0, low: 1.0, high: 3.0 })
        );
        assert_eq!(Estimate::of([f64::NAN]), None);
    }

    #[test]
    fn pairing_cancels_drift() {
        let ratio = Estimate::paired_ratio(&[2.0, 20.0, 200.0], &[1.0, 10.0, 100.0]);
        assert_eq!(ratio, Some(Estimate::exact(2.0)));
    }
}
