//! Confidence intervals.

use serde::{Deserialize, Serialize};

use crate::{Result, Roc};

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

    /// Adds an independent source of error, which alone would move the value to `low` or `high`.
    fn widened(self, low: f64, high: f64) -> Self {
        Self {
            value: self.value,
            low: (self.value - (self.value - self.low).hypot(self.value - low)).max(0.0),
            high: (self.value + (self.high - self.value).hypot(high - self.value)).min(1.0),
        }
    }
}

impl Roc {
    /// The [EER](Self::eer) with the interval of a rate on the smaller class, which errs on the wide side.
    pub fn eer_estimate(&self) -> Estimate {
        Estimate::of_rate(self.eer(), self.positives.effective_count().min(self.negatives.effective_count()))
    }

    /// The FRR of [`Self::at_far`]. Its interval includes the doubt about which threshold gives that FAR.
    pub fn frr_at_far(&self, far: f64) -> Result<Estimate> {
        let frr = Estimate::of_rate(self.at_far(far)?.rates.frr, self.positives.effective_count());
        let far = Estimate::of_rate(far, self.negatives.effective_count());
        let frr_at = |far: f64| self.above(self.negatives.quantile(1.0 - far)).frr;
        // If no sample lies far enough out, nothing bounds the threshold.
        let high = if far.low * self.negatives.effective_count() < 0.5 { 1.0 } else { frr_at(far.low) };
        Ok(frr.widened(frr_at(far.high), high))
    }

    /// The FAR of [`Self::at_frr`]. Its interval includes the doubt about which threshold gives that FRR.
    pub fn far_at_frr(&self, frr: f64) -> Result<Estimate> {
        let far = Estimate::of_rate(self.at_frr(frr)?.rates.far, self.negatives.effective_count());
        let frr = Estimate::of_rate(frr, self.positives.effective_count());
        let far_at = |frr: f64| self.at(self.positives.quantile(frr)).far;
        let high = if frr.low * self.positives.effective_count() < 0.5 { 1.0 } else { far_at(frr.low) };
        Ok(far.widened(far_at(frr.high), high))
    }
}
