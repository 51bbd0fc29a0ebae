//! Made-up data to try things on.

use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use crate::{Dataset, Error};

/// A made-up task whose classes overlap, for examples and tests. Every fifth row is positive.
///
/// The negatives are standard normal. The positives are shifted in the even columns and more widely spread in the odd
/// ones, each column less than the one before.
pub fn synthetic(rows: usize, columns: usize, seed: u64) -> Result<Dataset<'static>, Error> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let labels: Vec<bool> = (0..rows).map(|row| row % 5 == 0).collect();
    let features = Array2::from_shape_fn((rows, columns), |(row, column)| {
        let noise: f32 = rng.sample(StandardNormal);
        let strength = if labels[row] { 6.0 / (4 + column) as f32 } else { 0.0 };
        if column % 2 == 0 { noise + strength } else { noise * (1.0 + strength / 2.0) }
    });
    Dataset::new(features, labels)
}
