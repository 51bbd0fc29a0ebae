use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::samples::Samples;
use crate::{Error, Result};

/// The two error rates of a decision, as fractions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ErrorRates {
    /// The false rejection rate: the share of positives that are rejected.
    pub frr: f64,
    /// The false acceptance rate: the share of negatives that are accepted.
    pub far: f64,
}

impl ErrorRates {
    /// The rates of accepting every score at or above `threshold`. A sample of zero weight is absent.
    pub fn at(threshold: f64, scores: &[f64], labels: &[bool], weights: Option<&[f64]>) -> Result<Self> {
        if threshold.is_nan() {
            return Err(Error::Threshold);
        }
        let samples = Samples::new(scores, labels, weights)?;
        let tally = |chunk| {
            let mut tally = [0.0; 4];
            for (score, label, weight) in samples.chunk(chunk) {
                tally[2 * usize::from(label) + usize::from(score >= threshold)] += weight;
            }
            tally
        };
        let chunks: Vec<[f64; 4]> = (0..samples.chunk_counts.len()).into_par_iter().map(tally).collect();
        let [rightly_rejected, wrongly_accepted, wrongly_rejected, rightly_accepted] =
            std::array::from_fn(|outcome| chunks.iter().map(|tally| tally[outcome]).sum::<f64>());
        Ok(Self {
            frr: wrongly_rejected / (wrongly_rejected + rightly_accepted),
            far: wrongly_accepted / (wrongly_accepted + rightly_rejected),
        })
    }
}
