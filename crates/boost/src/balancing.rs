//! How the asymmetry is shared out among the rounds.

use serde::{Deserialize, Serialize};

/// How the factor k, by which positives outweigh negatives, is shared out among the rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Balancing {
    /// All of k goes into the first round, as in plain AdaBoost.
    #[default]
    None,
    /// Each round gets the same share (Viola and Jones, 2001).
    ViolaJones,
    /// Each round's share also evens out the classes' weights (Pham and Cham, 2007).
    PhamCham,
}

impl Balancing {
    /// This round's ln k, out of what is `remaining`. `rounds_left` counts this round too, and `skewness` is the
    /// logarithm of the negatives' weight over the positives'.
    pub fn log_share(self, remaining: f64, rounds_left: usize, skewness: f64) -> f64 {
        let rounds_left = rounds_left.max(1) as f64;
        match self {
            Self::None => remaining,
            Self::ViolaJones => remaining / rounds_left,
            Self::PhamCham => (remaining + (rounds_left - 1.0) * skewness) / rounds_left,
        }
    }
}
