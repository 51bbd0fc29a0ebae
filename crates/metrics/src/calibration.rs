use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::samples::Samples;
use crate::{CHUNK, Result};

const MAX_STEPS: usize = 100;
const MAX_HALVINGS: i32 = 30;

/// A straight line from scores to log-likelihood ratios.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Positive when higher scores go with positives, and zero when all scores are equal.
    pub slope: f64,
    /// The log-likelihood ratio of a score of zero.
    pub intercept: f64,
}

impl Calibration {
    /// Fits a logistic regression in which both classes weigh the same.
    ///
    /// The targets are smoothed as Platt proposed, so separable scores give a finite slope. A sample of zero weight is
    /// absent, and the scale of the weights does not matter. Scores must be finite.
    pub fn fit(scores: &[f64], labels: &[bool], weights: Option<&[f64]>) -> Result<Self> {
        let samples = Samples::new(scores, labels, weights)?;
        samples.refuse(f64::is_infinite)?;
        let (mut totals, mut low, mut high) = ([0.0; 2], f64::INFINITY, f64::NEG_INFINITY);
        for (score, label, weight) in samples.iter() {
            totals[usize::from(label)] += weight;
            (low, high) = (low.min(score), high.max(score));
        }
        let scale = high / 2.0 - low / 2.0;
        if scale < f64::MIN_POSITIVE {
            return Ok(Self { slope: 0.0, intercept: 0.0 });
        }

        let share = |label, weight: f64| weight / totals[usize::from(label)] / 2.0;
        let centre: f64 = samples.iter().map(|(score, label, weight)| score * share(label, weight)).sum();
        let [doubt_negative, doubt_positive] = samples.counts().map(|count| 1.0 / (count as f64 + 2.0));
        let points = samples.iter().map(|(score, label, weight)| Point {
            x: score / scale - centre / scale,
            target: if label { 1.0 - doubt_positive } else { doubt_negative },
            weight: share(label, weight),
        });
        let line = minimise_loss(&points.collect::<Vec<_>>());
        Ok(Self { slope: line.slope / scale, intercept: line.llr(-centre / scale) })
    }

    /// The log-likelihood ratio of a score.
    pub fn llr(self, score: f64) -> f64 {
        self.slope * score + self.intercept
    }

    /// The score that has this log-likelihood ratio. It is finite only if the slope is not zero.
    pub fn score_at(self, llr: f64) -> f64 {
        (llr - self.intercept) / self.slope
    }
}

struct Point {
    x: f64,
    target: f64,
    weight: f64,
}

/// Newton's method with step halving.
fn minimise_loss(points: &[Point]) -> Calibration {
    let mut line = Calibration { slope: 0.0, intercept: 0.0 };
    let mut here = loss_and_derivatives(points, line);
    for _ in 0..MAX_STEPS {
        let [loss, g_slope, g_intercept, h_slope, h_mixed, h_intercept] = here;
        let determinant = h_slope * h_intercept - h_mixed * h_mixed;
        let d_slope = (h_intercept * g_slope - h_mixed * g_intercept) / determinant;
        let d_intercept = (h_slope * g_intercept - h_mixed * g_slope) / determinant;
        let step = |size: f64| Calibration {
            slope: line.slope - size * d_slope,
            intercept: line.intercept - size * d_intercept,
        };
        // This close, the full step is safe and leaves an error too small for the loss to show.
        if (0.0..1e-8 * loss).contains(&(g_slope * d_slope + g_intercept * d_intercept)) {
            return step(1.0);
        }
        let candidates = (0..MAX_HALVINGS).map(|halvings| step(0.5f64.powi(halvings)));
        let mut tried = candidates.map(|next| (next, loss_and_derivatives(points, next)));
        let Some(better) = tried.find(|(_, there)| there[0] < loss) else { break };
        (line, here) = better;
    }
    line
}

/// The logistic loss, its two first derivatives and its three second derivatives.
fn loss_and_derivatives(points: &[Point], line: Calibration) -> [f64; 6] {
    let add = |a: [f64; 6], b: [f64; 6]| std::array::from_fn(|i| a[i] + b[i]);
    let terms = |&Point { x, target, weight }: &Point| {
        let llr = line.llr(x);
        let odds = (-llr.abs()).exp();
        let likelier = 1.0 / (1.0 + odds);
        let loss = llr.max(0.0) - likelier.ln() - target * llr;
        let gradient = if llr >= 0.0 { likelier } else { odds * likelier } - target;
        let curvature = odds * likelier * likelier;
        [loss, gradient * x, gradient, curvature * x * x, curvature * x, curvature].map(|term| weight * term)
    };
    let sums: Vec<_> = points.par_chunks(CHUNK).map(|chunk| chunk.iter().map(terms).fold([0.0; 6], add)).collect();
    sums.into_iter().fold([0.0; 6], add)
}
