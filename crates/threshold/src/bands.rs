use serde::Serialize;

use crate::surface::Knots;
use crate::{AdaptiveThreshold, Result, Trials};

const BANDS: u32 = 5;

/// A rule's errors among the trials whose confidence lies in one range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Band {
    /// The lowest confidence in the band.
    pub from: f64,
    /// The highest confidence in the band.
    pub to: f64,
    /// The number of positives.
    pub positives: usize,
    /// The number of negatives.
    pub negatives: usize,
    /// The false rejection rate, if there are positives.
    pub frr: Option<f64>,
    /// The false acceptance rate, if there are negatives.
    pub far: Option<f64>,
}

impl AdaptiveThreshold {
    /// The error rates in up to five bands of confidence, which hold about equal shares of the two classes together.
    ///
    /// A target binds the overall rate only, and the best rule spends its errors unevenly. This shows where.
    pub fn bands(&self, trials: &Trials) -> Result<Vec<Band>> {
        let confidences = trials.roc_of(trials.confidences())?;
        let tops = Knots::new((1..=BANDS).map(|k| confidences.balanced_quantile(f64::from(k) / f64::from(BANDS))));
        // For each band and class: the number of trials, their weight, and the weight decided wrongly.
        let sums = trials.tally(tops.len() * 6, |sums, trial| {
            let band = tops.partition_point(|&top| top < trial.confidence).min(tops.len() - 1);
            let score = if trials.are_distances() { -trial.score } else { trial.score };
            let wrong = f64::from(self.accepts(score, trial.confidence) != trial.positive);
            let cells = &mut sums[band * 6 + 3 * usize::from(trial.positive)..];
            cells.iter_mut().zip([1.0, trial.weight, trial.weight * wrong]).for_each(|(sum, term)| *sum += term);
        });
        let lowest_above = |floor: f64| {
            let classes = [confidences.positives().scores(), confidences.negatives().scores()];
            let lowest = classes.into_iter().filter_map(|class| class.get(class.partition_point(|&c| c <= floor)));
            lowest.copied().fold(f64::INFINITY, f64::min)
        };
        let floors = [f64::NEG_INFINITY].into_iter().chain(tops.iter().copied());
        let bands = floors.zip(tops.iter()).zip(sums.as_chunks().0).map(|((floor, &to), sums)| {
            let &[negatives, negative_weight, accepted, positives, positive_weight, rejected] = sums;
            Band {
                from: lowest_above(floor),
                to,
                positives: positives as usize,
                negatives: negatives as usize,
                frr: (positives > 0.0).then(|| rejected / positive_weight),
                far: (negatives > 0.0).then(|| accepted / negative_weight),
            }
        });
        Ok(bands.collect())
    }
}
