//! Z-norm: the score less the negatives' mean, over their spread, at each confidence.

use crate::Trials;
use crate::surface::{Knots, Surface};

const CONTROL_POINTS: usize = 11;
/// A control point with fewer negatives is dropped, and its neighbours are blended across the gap.
const MIN_NEGATIVES: f64 = 5.0;

pub(crate) fn fit(trials: &Trials) -> Surface {
    let points = Knots::even(trials.confidence_range(), CONTROL_POINTS);
    let sum_over_negatives = |term: &(dyn Fn(usize, f64) -> f64 + Sync)| {
        trials.tally(points.len(), |sums, trial| {
            if !trial.positive {
                for (k, share) in points.locate(trial.confidence).shares() {
                    sums[k] += trial.weight * share * term(k, trial.score);
                }
            }
        })
    };
    let weights = sum_over_negatives(&|_, _| 1.0);
    let means = sum_over_negatives(&|k, score| score / weights[k].max(MIN_NEGATIVES));
    let variances = sum_over_negatives(&|k, score| (score - means[k]).powi(2) / weights[k].max(MIN_NEGATIVES));

    let filled = || (0..points.len()).filter(|&k| weights[k] >= MIN_NEGATIVES);
    if filled().next().is_none() {
        return Surface::Constant;
    }
    let (low, high) = trials.roc().range();
    Surface::ZNorm {
        confidences: Knots::new(filled().map(|k| points[k])),
        means: filled().map(|k| means[k]).collect(),
        spreads: filled().map(|k| variances[k].sqrt().max(1e-12 * (high - low))).collect(),
    }
}
