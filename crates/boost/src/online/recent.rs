//! Keeping the zero of the score where the criterion wants it.
//!
//! The zero of a raw online score drifts. Scores that were taken before their samples were learned show where it
//! belongs, as out-of-fold scores do in batch.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use skewboost_metrics::Calibration;

/// The most scores that are kept of each class.
const MOST_SCORES: usize = 512;

/// Where the scores are cut, and how fast the log-likelihood ratio rises there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Zero {
    pub(super) bias: f64,
    pub(super) slope: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RecentScores {
    classes: [Class; 2],
    /// The zero that the model started with. It gives way as new scores outnumber the samples behind it.
    first: Zero,
    pub(super) zero: Zero,
}

/// Counts are of samples, and fade.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Class {
    /// Scores without the bias, and their weights.
    kept: VecDeque<(f64, f64)>,
    /// Of a common class only every so many scores are kept, so that both classes cover the same stretch of time.
    passed_over: f64,
    count: f64,
    count_behind_first: f64,
}

impl RecentScores {
    /// Starts from a zero that rests on this many samples of each class.
    pub(super) fn new(zero: Zero, counts: [f64; 2]) -> Self {
        let classes = counts.map(|count_behind_first| Class { count_behind_first, ..Class::default() });
        Self { classes, first: zero, zero }
    }

    #[inline]
    pub(super) fn record(&mut self, score: f64, label: bool, weight: f64) {
        let class = &mut self.classes[usize::from(label)];
        class.count += 1.0;
        class.passed_over += 1.0;
        if class.passed_over * MOST_SCORES as f64 >= class.count {
            if class.kept.len() >= MOST_SCORES {
                class.kept.pop_front();
            }
            class.kept.push_back((score, weight * std::mem::take(&mut class.passed_over)));
        }
    }

    pub(super) fn fade(&mut self, factor: f64) {
        for class in &mut self.classes {
            class.kept.iter_mut().for_each(|(_, weight)| *weight *= factor);
            class.kept.retain(|&(_, weight)| weight > super::LIGHTEST);
            class.count *= factor;
            class.count_behind_first *= factor;
        }
    }

    /// Moves the zero to the score whose log-likelihood ratio is `level`, if the scores rise with the label.
    pub(super) fn refit(&mut self, level: f64) {
        let [negatives, positives] = &self.classes;
        let (scores, weights): (Vec<f64>, Vec<f64>) = negatives.kept.iter().chain(&positives.kept).copied().unzip();
        let labels: Vec<bool> = (0..scores.len()).map(|index| index >= negatives.kept.len()).collect();
        if let Ok(line) = Calibration::fit(&scores, &labels, Some(&weights))
            && line.slope > 0.0
            && line.score_at(level).is_finite()
        {
            let share = |class: &Class| class.count / (class.count + class.count_behind_first);
            let trust = share(negatives).min(share(positives));
            let blend = |first: f64, fitted: f64| first + trust * (fitted - first);
            let slope = self.first.slope.map_or(line.slope, |first| blend(first, line.slope));
            self.zero = Zero { bias: blend(self.first.bias, -line.score_at(level)), slope: Some(slope) };
        }
    }
}
