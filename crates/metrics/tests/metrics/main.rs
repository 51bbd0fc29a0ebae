//! Tests of the public interface.

mod calibration;
mod cases;
mod intervals;
mod properties;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

/// Standard normal scores for the negatives, and the same plus 2 for the positives. The true LLR is 2·score − 2.
fn normal_scores(positives: usize, negatives: usize, seed: u64) -> (Vec<f64>, Vec<bool>) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let labels = [vec![true; positives], vec![false; negatives]].concat();
    (labels.iter().map(|&label| rng.sample::<f64, _>(StandardNormal) + 2.0 * f64::from(label)).collect(), labels)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
