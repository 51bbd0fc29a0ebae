//! Adaptive acceptance threshold control (Makihara, Hossain and Yagi, 2010).
//!
//! The paper works on distances and on the error gradient g = (pN − pP) / (pN + pP). Here both are negated, so that
//! the surface rises with the score like every other.

mod density;
mod monotone;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::surface::{Knots, Surface, Table};
use crate::{Result, Trials};

/// The gradient saturates and is flat where it was pooled. This rise over the whole range lets the score break ties.
const TIE_BREAK: f64 = 1e-9;

/// The settings of the method of Makihara, Hossain and Yagi.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aatc {
    /// The lowest and highest score or distance of the grid. By default, those of the trials.
    pub score_range: Option<(f64, f64)>,
    /// The number of grid points along the scores: 1,001 by default.
    pub score_points: usize,
    /// The first and last control point. By default, the trials' lowest and highest confidence.
    pub confidence_range: Option<(f64, f64)>,
    /// The number of control points: 11 by default.
    pub confidence_points: usize,
    /// The Gaussian kernel's σ as a share of the score range: 0.03 by default.
    pub bandwidth: f64,
    /// The weight α of the squared steps of the fitted gradient: 1 by default.
    pub smoothness: f64,
}

impl Default for Aatc {
    fn default() -> Self {
        Self {
            score_range: None,
            score_points: 1001,
            confidence_range: None,
            confidence_points: 11,
            bandwidth: 0.03,
            smoothness: 1.0,
        }
    }
}

impl Aatc {
    pub(crate) fn check(&self) -> Result<()> {
        let Self { score_points, confidence_points, bandwidth, smoothness, .. } = *self;
        require((2..=10_001).contains(&score_points), "score_points", "2 to 10001", score_points as f64)?;
        require((2..=101).contains(&confidence_points), "confidence_points", "2 to 101", confidence_points as f64)?;
        require((1e-3..=1.0).contains(&bandwidth), "bandwidth", "0.001 to 1", bandwidth)?;
        require((0.0..=1e9).contains(&smoothness), "smoothness", "0 to 1e9", smoothness)?;
        for (low, high) in [self.score_range, self.confidence_range].into_iter().flatten() {
            require(low < high && (high - low).is_finite(), "a range's width", "finite and above 0", high - low)?;
        }
        Ok(())
    }

    pub(crate) fn fit(&self, trials: &Trials) -> Surface {
        let Some(mut table) = self.gradient(trials) else { return Surface::Constant };
        let (low, high) = table.scores.ends();
        table.outer_slope = TIE_BREAK / (high - low);
        for (height, score) in table.heights.iter_mut().zip(table.scores.iter().cycle()) {
            *height += (score - low.midpoint(high)) * table.outer_slope;
        }
        Surface::Gradient(table)
    }

    /// The fitted gradient at the control points where both classes have weight, if there are any.
    fn gradient(&self, trials: &Trials) -> Option<Table> {
        let (scores, points, densities) = self.densities(trials);
        let rows = densities.iter().zip(points.iter()).filter_map(|(densities, &confidence)| {
            let [Some(negative), Some(positive)] = densities else { return None };
            Some((confidence, monotone::smooth_rising_fit(&raw_gradient(positive, negative), self.smoothness)))
        });
        let (confidences, rows): (Vec<f64>, Vec<Vec<f64>>) = rows.unzip();
        let table = Table { scores, confidences: Knots::new(confidences), heights: rows.concat(), outer_slope: 0.0 };
        (!rows.is_empty()).then_some(table)
    }

    /// The grid's scores, the control points, and both classes' densities at each of those.
    fn densities(&self, trials: &Trials) -> (Knots, Knots, Vec<[Option<Vec<f64>>; 2]>) {
        let oriented = |(low, high): (f64, f64)| if trials.are_distances() { (-high, -low) } else { (low, high) };
        let (low, high) = self.score_range.map_or(trials.roc().range(), oriented);
        let scores = Knots::even((low, high), self.score_points);
        let points = Knots::even(self.confidence_range.unwrap_or(trials.confidence_range()), self.confidence_points);
        let densities = density::estimate(trials, &scores, &points, self.bandwidth * (high - low));
        (scores, points, densities)
    }
}

/// (pP − pN) / (pP + pN). Where both densities have underflowed, the nearest defined value stands in.
fn raw_gradient(positive: &[f64], negative: &[f64]) -> Vec<f64> {
    let defined: Vec<usize> = (0..positive.len()).filter(|&j| positive[j] + negative[j] > 0.0).collect();
    let nearest = |j: usize| {
        let after = defined.partition_point(|&other| other < j).min(defined.len() - 1);
        std::cmp::min_by_key(defined[after.saturating_sub(1)], defined[after], |other| other.abs_diff(j))
    };
    (0..positive.len()).map(nearest).map(|j| (positive[j] - negative[j]) / (positive[j] + negative[j])).collect()
}
