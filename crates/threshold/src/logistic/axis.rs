//! Where the table's knots lie, and the smooth functions of them that the surface is made of.

use std::f64::consts::PI;

use nalgebra::{DMatrix, DVector};
use skewboost_metrics::{Distribution, Roc};
use statrs::distribution::{ContinuousCDF, Normal};

use crate::surface::Knots;

const SCORE_KNOTS_PER_CLASS: u32 = 24;
const SCORE_WAVES: usize = 8;
const CONFIDENCE_INTERVALS: u32 = 16;
const CONFIDENCE_WAVES: usize = 6;

pub(super) struct Axis {
    pub(super) knots: Knots,
    /// Each knot's position from 0 to 1. It mixes ranks and values, so margins, probabilities and outliers behave alike.
    coordinate: DVector<f64>,
    waves: usize,
}

impl Axis {
    /// Knots that reach equally far into the tails of both classes.
    pub(super) fn of_scores(scores: &Roc) -> Self {
        let normal = Normal::standard();
        let classes = [scores.positives(), scores.negatives()];
        let knots = Knots::new(classes.into_iter().flat_map(|class| {
            let reach = -normal.inverse_cdf(0.5 / class.count() as f64);
            let evenly = (0..SCORE_KNOTS_PER_CLASS).map(|i| f64::from(2 * i) / f64::from(SCORE_KNOTS_PER_CLASS - 1));
            evenly.map(move |at| class.quantile(normal.cdf(reach * (at - 1.0))))
        }));
        let [q10, q50, q90] = [0.1, 0.5, 0.9].map(|share| scores.balanced_quantile(share));
        let spread = if q90 > q10 { q90 - q10 } else { knots.ends().1 - knots.ends().0 };
        let by_rank = unit(&knots, mid_ranks(classes, |rank| normal.inverse_cdf(rank)));
        let by_value = unit(&knots, |score| (2.0 * (score - q50) / spread).asinh());
        Self { coordinate: unit((by_rank + by_value).as_slice(), |sum| sum), knots, waves: SCORE_WAVES }
    }

    /// Knots at quantiles that crowd towards both ends.
    pub(super) fn of_confidences(confidences: &Roc) -> Self {
        let angles = (0..=CONFIDENCE_INTERVALS).map(|k| PI * f64::from(k) / f64::from(CONFIDENCE_INTERVALS));
        let shares = angles.map(|angle| ((1.0 - angle.cos()) / 2.0).clamp(0.002, 0.998));
        let knots = Knots::new(shares.map(|share| confidences.balanced_quantile(share)));
        let by_rank = mid_ranks([confidences.positives(), confidences.negatives()], |rank| rank / 2.0);
        let mixed = DVector::from_iterator(knots.len(), knots.iter().map(|&c| by_rank(c))) + unit(&knots, |c| c);
        Self { coordinate: unit(mixed.as_slice(), |sum| sum), knots, waves: CONFIDENCE_WAVES }
    }

    /// One column per function: 1, a straight line, then sine waves that fade with their frequency. The line is
    /// standardised and the waves are orthogonal to the first two, where the knots weigh as in `mass`.
    pub(super) fn basis(&self, mass: &DVector<f64>) -> DMatrix<f64> {
        let one = DVector::repeat(self.knots.len(), 1.0);
        if self.knots.len() == 1 {
            return DMatrix::from_columns(&[one]);
        }
        let inner = |a: &DVector<f64>, b: &DVector<f64>| a.component_mul(b).dot(mass) / mass.sum();
        let centred = self.coordinate.add_scalar(-inner(&self.coordinate, &one));
        let line = centred.unscale(inner(&centred, &centred).sqrt());
        let waves = (1..=self.waves.min(self.knots.len() - 2)).map(|m| {
            let wave = self.coordinate.map(|at| (PI * m as f64 * at).sin() / (m * m) as f64);
            wave.add_scalar(-inner(&wave, &one)) - line.scale(inner(&wave, &line))
        });
        DMatrix::from_columns(&[one.clone(), line.clone()].into_iter().chain(waves).collect::<Vec<_>>())
    }
}

/// The sum over both classes of `transform` of a value's rank, as a share that never reaches 0 or 1.
fn mid_ranks(classes: [&Distribution; 2], transform: impl Fn(f64) -> f64) -> impl Fn(f64) -> f64 {
    move |value| {
        let rank = |class: &Distribution| {
            let count = class.count() as f64;
            (count * (class.share_below(value) + class.share_up_to(value)) + 1.0) / (2.0 * count + 2.0)
        };
        classes.map(rank).map(&transform).iter().sum()
    }
}

/// Applies a rising function to rising values, and stretches the result to run from 0 to 1.
fn unit(values: &[f64], rising: impl Fn(f64) -> f64) -> DVector<f64> {
    let (first, last) = (rising(values[0]), rising(values[values.len() - 1]));
    let stretch = |&value: &f64| if last > first { (rising(value) - first) / (last - first) } else { 0.0 };
    DVector::from_iterator(values.len(), values.iter().map(stretch))
}
