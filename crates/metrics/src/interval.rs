//! Confidence intervals.

use serde::{Deserialize, Serialize};

use crate::{Distribution, Result, Roc};

/// The normal quantile that leaves 2.5% on each side.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// A measured fraction and its 95% confidence interval, which assumes that the samples are independent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// What was measured.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    /// Wilson's interval for a rate that was measured on `count` samples.
    pub fn of_rate(rate: f64, count: f64) -> Self {
        let pull = Z_95 * Z_95 / count;
        let centre = (rate + pull / 2.0) / (1.0 + pull);
        let reach = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt() / (1.0 + pull);
        Self { value: rate, low: (centre - reach).max(0.0).min(rate), high: (centre + reach).min(1.0).max(rate) }
    }
}

impl Roc {
    /// The [EER](Self::eer) with an interval from both classes' errors, mixed by the curve's slope there.
    pub fn eer_estimate(&self) -> Estimate {
        let (positives, negatives) = (self.positives.effective_count(), self.negatives.effective_count());
        let widest = Estimate::of_rate(self.eer(), positives.min(negatives));
        let reach = (widest.high - widest.low) / 2.0;
        let (before, after) =
            (self.at(self.balanced_quantile(0.5 - reach)), self.above(self.balanced_quantile(0.5 + reach)));
        let (rise, fall) = (after.frr - before.frr, before.far - after.far);
        let count = (rise + fall).powi(2) / (fall.powi(2) / positives + rise.powi(2) / negatives);
        Estimate::of_rate(widest.value, count)
    }

    /// The FRR of [`Self::at_far`]. Its interval includes the doubt about which threshold gives that FAR.
    pub fn frr_at_far(&self, far: f64) -> Result<Estimate> {
        let frr = Estimate::of_rate(self.at_far(far)?.rates.frr, self.positives.effective_count());
        Ok(with_doubt_about_target(frr, far, &self.negatives, |far| self.above(self.negatives.quantile(1.0 - far)).frr))
    }

    /// The FAR of [`Self::at_frr`]. Its interval includes the doubt about which threshold gives that FRR.
    pub fn far_at_frr(&self, frr: f64) -> Result<Estimate> {
        let far = Estimate::of_rate(self.at_frr(frr)?.rates.far, self.negatives.effective_count());
        Ok(with_doubt_about_target(far, frr, &self.positives, |frr| self.at(self.positives.quantile(frr)).far))
    }
}

/// Widens the interval of a rate that was read where the other class's rate is `target`. `rate_at` reads it at the
/// ends of the target's own interval, and the two independent errors add in squares.
fn with_doubt_about_target(
    rate: Estimate,
    target: f64,
    class: &Distribution,
    rate_at: impl Fn(f64) -> f64,
) -> Estimate {
    let count = class.effective_count();
    let target = Estimate::of_rate(target, count);
    // One sample further out allows for the steps of the curve. If there is none, nothing bounds the threshold.
    let strictest = target.low - 1.0 / count;
    let (low, high) = (rate_at(target.high), if strictest < 0.0 { 1.0 } else { rate_at(strictest) });
    Estimate {
        value: rate.value,
        low: (rate.value - (rate.value - rate.low).hypot(rate.value - low)).max(0.0),
        high: (rate.value + (rate.high - rate.value).hypot(high - rate.value)).min(1.0),
    }
}
