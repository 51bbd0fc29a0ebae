//! The area under the ROC.

use crate::interval::Z_95;
use crate::{Distribution, Estimate, Roc};

impl Roc {
    /// The area under the curve: the chance that a positive outscores a negative, a tie counting half.
    pub fn auc(&self) -> f64 {
        placement(&self.positives, &self.negatives).0
    }

    /// The [AUC](Self::auc) with DeLong's interval, taken on the logit scale so that it stays within 0 and 1.
    pub fn auc_estimate(&self) -> Estimate {
        let (auc, of_positives) = placement(&self.positives, &self.negatives);
        let (_, of_negatives) = placement(&self.negatives, &self.positives);
        let (positives, negatives) = (self.positives.effective_count(), self.negatives.effective_count());
        let variance = of_positives / (positives - 1.0).max(1.0) + of_negatives / (negatives - 1.0).max(1.0);
        if variance <= 0.0 || auc <= 0.0 || auc >= 1.0 {
            // Separated or all tied: there is no spread to go by, but this many pairs are independent.
            return Estimate::of_rate(auc, positives.min(negatives));
        }
        let stretch = (Z_95 * variance.sqrt() / (auc * (1.0 - auc))).exp();
        let with_odds_times = |factor: f64| 1.0 / (1.0 + (1.0 - auc) / (auc * factor));
        Estimate { value: auc, low: with_odds_times(stretch.recip()), high: with_odds_times(stretch) }
    }

    /// Whether the positives score clearly lower than the negatives, as happens when distances are taken for scores.
    pub fn looks_reversed(&self) -> bool {
        let (positives, negatives) = (self.positives.effective_count(), self.negatives.effective_count());
        let spread_by_chance = ((positives + negatives + 1.0) / (12.0 * positives * negatives)).sqrt();
        self.auc() < 0.5 - (1.5 * spread_by_chance).max(0.1)
    }
}

/// The mean and variance, over one class, of the share of the other class that a score beats.
fn placement(class: &Distribution, other: &Distribution) -> (f64, f64) {
    let sums = class.map_chunks(|ranks| {
        let places = other.places(&class.scores()[ranks.clone()]).zip(ranks);
        places.fold((0.0, 0.0), |(sum, squares), (place, rank)| {
            let beaten = (other.weight(0..place.start) + other.weight(0..place.end)) / 2.0;
            let weighted = class.weight(rank..rank + 1) * beaten;
            (sum + weighted, squares + weighted * beaten)
        })
    });
    let pairs = class.total_weight() * other.total_weight();
    let mean = (sums.iter().map(|sum| sum.0).sum::<f64>() / pairs).min(1.0);
    let mean_square = sums.iter().map(|sum| sum.1).sum::<f64>() / (pairs * other.total_weight());
    (mean, mean_square - mean * mean)
}
