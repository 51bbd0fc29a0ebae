//! Where a value lies along an axis, and which values get a tick.

use statrs::distribution::{ContinuousCDF, Normal};

/// Two tick labels need this share of the axis between them.
const MIN_TICK_GAP: f64 = 0.095;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    Linear,
    Log,
    /// The normal quantile, on which normally distributed scores give straight error curves.
    Probit,
}

pub(crate) struct Axis {
    pub(crate) label: &'static str,
    scale: Scale,
    low: f64,
    high: f64,
    percent: bool,
}

impl Axis {
    /// An axis that spans those of the values that its scale can show.
    pub(crate) fn spanning(label: &'static str, scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        let shown = values.into_iter().filter(|&value| scale.apply(value).abs() < 1e300);
        let (low, high) = shown.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), v| (low.min(v), high.max(v)));
        let (low, high) = match scale {
            _ if low < high => (low, high),
            Scale::Linear if low == high => (low - low.abs().max(1.0) / 2.0, high + high.abs().max(1.0) / 2.0),
            Scale::Log if low == high => (low / 2.0, high * 2.0),
            Scale::Linear => (0.0, 1.0),
            Scale::Log | Scale::Probit => (0.01, 0.5),
        };
        Self { label, scale, low, high, percent: false }
    }

    /// Labels the ticks as percentages.
    pub(crate) fn in_percent(self) -> Self {
        Self { percent: true, ..self }
    }

    /// The value that lies `share` of the way along a linear axis.
    pub(crate) fn value_at(&self, share: f64) -> f64 {
        self.low + (self.high - self.low) * share
    }

    /// How far along the axis a value lies: from 0 to 1 if it is on it.
    pub(crate) fn share(&self, value: f64) -> f64 {
        let [low, high, value] = [self.low, self.high, value].map(|value| self.scale.apply(value));
        (value - low) / (high - low)
    }

    /// Each tick's share of the axis, and its label.
    pub(crate) fn ticks(&self) -> Vec<(f64, String)> {
        let mut ticks: Vec<(f64, String)> = Vec::new();
        for value in self.round_values() {
            let share = self.share(value);
            let label = if self.percent { format!("{}%", number(100.0 * value)) } else { number(value) };
            let fits = |(other, text): &(f64, String)| {
                (share - other).abs() >= MIN_TICK_GAP.max(0.012 * (label.len() + text.len()) as f64)
            };
            if (-1e-9..=1.0 + 1e-9).contains(&share) && ticks.iter().all(fits) {
                ticks.push((share, label));
            }
        }
        ticks
    }

    /// Values that may get a tick, the roundest first.
    fn round_values(&self) -> Vec<f64> {
        let decades = |multiple: f64| {
            let exponents = self.low.log10().floor() as i32..=self.high.log10().ceil() as i32;
            exponents.rev().map(move |exponent| multiple * 10f64.powi(exponent))
        };
        match self.scale {
            Scale::Linear => {
                let rough = (self.high - self.low) / 7.0;
                let decade = 10f64.powf(rough.log10().floor());
                let step = decade * [1.0, 2.0, 5.0].into_iter().find(|m| m * decade >= rough).unwrap_or(10.0);
                (0..=8).map(|i| ((self.low / step).floor() + f64::from(i)) * step).collect()
            }
            Scale::Log if self.high > 1e3 * self.low => decades(1.0).collect(),
            Scale::Log => decades(1.0).chain(decades(2.0)).chain(decades(5.0)).collect(),
            Scale::Probit => decades(1.0).chain([0.5, 0.9, 0.99, 0.25, 0.75, 0.03, 0.003]).collect(),
        }
    }
}

impl Scale {
    fn apply(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.ln(),
            Self::Probit if (0.0..=1.0).contains(&value) => Normal::standard().inverse_cdf(value),
            Self::Probit => f64::NAN,
        }
    }
}

/// A round number without the noise of binary fractions.
fn number(value: f64) -> String {
    let rounded = format!("{value:.11e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e6).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        let mut ticks = axis.ticks();
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_apart() {
        assert_eq!(labels(Axis::spanning("", Scale::Linear, [-0.31, 0.33])), "-0.3 -0.2 -0.1 0 0.1 0.2 0.3");
        assert_eq!(labels(Axis::spanning("", Scale::Log, [0.0, 0.01, 100.0])), "0.01 0.1 1 10 100");
        assert_eq!(labels(Axis::spanning("", Scale::Probit, [1e-3, 0.5]).in_percent()), "0.1% 0.3% 1% 3% 10% 25% 50%");
    }
}
