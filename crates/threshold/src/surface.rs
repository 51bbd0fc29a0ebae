//! Functions of a score and a confidence that rise with the score. A threshold is a contour of one.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Surface {
    /// The score itself.
    Constant,
    /// The score, standardised by a mean and a spread that are given at each knot.
    ZNorm { confidences: Knots, means: Vec<f64>, spreads: Vec<f64> },
    /// The log-likelihood ratio.
    Llr(Table),
    /// The negated error gradient, which is tanh(LLR / 2).
    Gradient(Table),
}

impl Surface {
    pub(crate) fn at(&self, score: f64, confidence: f64) -> f64 {
        match self {
            Self::Constant => score,
            Self::ZNorm { confidences, means, spreads } => {
                let place = confidences.locate(confidence);
                (score - place.blend(|k| means[k])) / place.blend(|k| spreads[k])
            }
            Self::Llr(table) | Self::Gradient(table) => table.at(score, confidence),
        }
    }

    /// The surface's height at a log-likelihood ratio, if it estimates one.
    pub(crate) fn level_of(&self, llr: f64) -> Option<f64> {
        match self {
            Self::Constant | Self::ZNorm { .. } => None,
            Self::Llr(_) => Some(llr),
            Self::Gradient(_) => Some((llr / 2.0).tanh()),
        }
    }

    /// The confidences between which the surface changes, if it does.
    pub(crate) fn confidence_range(&self) -> Option<(f64, f64)> {
        match self {
            Self::Constant => None,
            Self::ZNorm { confidences, .. }
            | Self::Llr(Table { confidences, .. })
            | Self::Gradient(Table { confidences, .. }) => (confidences.len() > 1).then(|| confidences.ends()),
        }
    }

    /// Whether the parts fit together, are finite, and rise with the score.
    pub(crate) fn is_sound(&self) -> bool {
        let finite = |values: &[f64]| values.iter().all(|value| value.is_finite());
        match self {
            Self::Constant => true,
            Self::ZNorm { confidences, means, spreads } => {
                confidences.is_sound()
                    && [means, spreads].iter().all(|values| values.len() == confidences.len() && finite(values))
                    && spreads.iter().all(|&spread| spread > 0.0)
            }
            Self::Llr(table) | Self::Gradient(table) => {
                table.scores.is_sound()
                    && table.confidences.is_sound()
                    && table.scores.len().checked_mul(table.confidences.len()) == Some(table.heights.len())
                    && table.heights.chunks(table.scores.len()).all(|column| finite(column) && column.is_sorted())
                    && (table.outer_slope > 0.0 && table.outer_slope.is_finite())
            }
        }
    }
}

/// A bilinear surface. Confidences beyond the knots count as the nearest knot; scores beyond them keep their order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Table {
    pub(crate) scores: Knots,
    pub(crate) confidences: Knots,
    /// One run of heights along the scores for each confidence knot.
    pub(crate) heights: Vec<f64>,
    /// The slope beyond the score knots.
    pub(crate) outer_slope: f64,
}

impl Table {
    pub(crate) fn at(&self, score: f64, confidence: f64) -> f64 {
        let (along, across) = (self.scores.locate(score), self.confidences.locate(confidence));
        let (low, high) = self.scores.ends();
        let inside = along.blend(|j| across.blend(|k| self.heights[k * self.scores.len() + j]));
        inside + (score - score.clamp(low, high)) * self.outer_slope
    }
}

/// Rising positions on an axis, at least one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Knots(Vec<f64>);

impl Knots {
    /// Sorts the values and drops repeats.
    pub(crate) fn new(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        Self(values)
    }

    /// Up to `count` evenly spaced knots, both ends included.
    pub(crate) fn even((low, high): (f64, f64), count: usize) -> Self {
        Self::new((0..count).map(|i| low + (high - low) * (i as f64 / (count - 1) as f64)))
    }

    pub(crate) fn ends(&self) -> (f64, f64) {
        (self[0], self[self.len() - 1])
    }

    /// Finds the knots on either side of `value`, or the nearest one if it lies outside.
    #[inline]
    pub(crate) fn locate(&self, value: f64) -> Place {
        let passed = self.partition_point(|&knot| knot <= value);
        let (below, above) = (passed.saturating_sub(1), passed.min(self.len() - 1));
        let fraction = if below == above { 0.0 } else { (value - self[below]) / (self[above] - self[below]) };
        Place { below, above, fraction }
    }

    fn is_sound(&self) -> bool {
        !self.is_empty() && self.iter().all(|knot| knot.is_finite()) && self.is_sorted_by(|a, b| a < b)
    }
}

impl std::ops::Deref for Knots {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0
    }
}

/// A position between two knots.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    below: usize,
    above: usize,
    fraction: f64,
}

impl Place {
    /// Interpolates between the values at the two knots.
    pub(crate) fn blend(self, value_at: impl Fn(usize) -> f64) -> f64 {
        let below = value_at(self.below);
        below + (value_at(self.above) - below) * self.fraction
    }

    /// The two knots, each with its share of a sample that lies here.
    pub(crate) fn shares(self) -> [(usize, f64); 2] {
        [(self.below, 1.0 - self.fraction), (self.above, self.fraction)]
    }
}
