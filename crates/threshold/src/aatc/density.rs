//! Gaussian kernel densities, by a fast Gauss transform.
//!
//! In units of σ, let a sample lie δ from the centre of its bin, and a grid point d from that centre. The kernel is
//! exp(−d²/2) · exp(−δ²/2) · Σ δᵐdᵐ/m!, so a bin needs only the sums of exp(−δ²/2)·δᵐ/m! over its samples. This is exact
//! to rounding, far into the tails, and its cost is the samples plus the grid, not their product.

use rayon::prelude::*;

use crate::Trials;
use crate::surface::Knots;

/// The width of a bin, in σ.
const BIN: f64 = 0.25;
/// This many σ out, the kernel underflows.
const REACH: f64 = 38.0;
/// Enough terms for the series to converge at the full reach.
const TERMS: usize = 32;

/// For each control point, the density of each class (indexed by label) over `grid`, if the class has weight there.
pub(super) fn estimate(trials: &Trials, grid: &Knots, points: &Knots, sigma: f64) -> Vec<[Option<Vec<f64>>; 2]> {
    let (low, high) = grid.ends();
    let position = |score: f64| (score - low) / sigma + REACH;
    let bins = ((position(high) + REACH) / BIN) as usize + 1;
    let step = (points.ends().1 - points.ends().0) / (points.len() - 1) as f64;
    let inverses: [f64; TERMS] = std::array::from_fn(|m| 1.0 / (m + 1) as f64);

    let moments = trials.tally(points.len() * 2 * bins * TERMS, |moments, trial| {
        let bin = (position(trial.score) / BIN).round();
        if !(0.0..bins as f64).contains(&bin) {
            return;
        }
        let offset = position(trial.score) - bin * BIN;
        let mut next = trial.weight * (-offset * offset / 2.0).exp();
        let terms = inverses.map(|inverse| {
            let term = next;
            next *= offset * inverse;
            term
        });
        // A sample beyond the outer control points fades out over one step.
        let beyond = (trial.confidence - trial.confidence.clamp(points.ends().0, points.ends().1)).abs();
        let fade = if beyond > 0.0 { (1.0 - beyond / step).max(0.0) } else { 1.0 };
        for (k, share) in points.locate(trial.confidence).shares() {
            let start = ((k * 2 + usize::from(trial.positive)) * bins + bin as usize) * TERMS;
            moments[start..start + TERMS].iter_mut().zip(terms).for_each(|(sum, term)| *sum += fade * share * term);
        }
    });

    let positions: Vec<f64> = grid.iter().map(|&score| position(score)).collect();
    let spacing = (high - low) / (grid.len() - 1) as f64;
    let per_point = moments.par_chunks(2 * bins * TERMS).map(|both| both.split_at(bins * TERMS));
    per_point.map(|(negative, positive)| [negative, positive].map(|bins| density(bins, &positions, spacing))).collect()
}

/// Sums the bins' series at each position, and scales the result to unit area.
fn density(bins: &[f64], positions: &[f64], spacing: f64) -> Option<Vec<f64>> {
    let mut sums = vec![0.0; positions.len()];
    for (bin, moments) in bins.as_chunks::<TERMS>().0.iter().enumerate().filter(|(_, moments)| moments[0] > 0.0) {
        let centre = bin as f64 * BIN;
        let [first, end] = [-REACH, REACH].map(|reach| positions.partition_point(|&at| at < centre + reach));
        for (sum, position) in sums[first..end].iter_mut().zip(&positions[first..end]) {
            let d = position - centre;
            *sum += (-d * d / 2.0).exp() * moments.iter().rfold(0.0, |series, moment| series * d + moment).max(0.0);
        }
    }
    let total: f64 = sums.iter().sum();
    (total > 0.0).then(|| sums.iter().map(|sum| sum / total / spacing).collect())
}
