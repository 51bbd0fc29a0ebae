use serde::{Deserialize, Serialize};

use crate::{Error, ErrorRates, Result};

/// What a decision should minimise. In both forms a false rejection weighs λ times a false acceptance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Criterion {
    /// `(λ·FRR + FAR) / (λ + 1)`: the classes count equally, however rare one of them is.
    Rates {
        /// The weight of the FRR.
        lambda: f64,
    },
    /// `(λ·P₊·FRR + P₋·FAR) / (λ·P₊ + P₋)`, where `P` is a class's share: every sample counts equally.
    Risk {
        /// The cost of one false rejection, in false acceptances.
        lambda: f64,
    },
}

impl Default for Criterion {
    fn default() -> Self {
        Self::rates(1.0)
    }
}

impl Criterion {
    /// Weighs the two error rates.
    pub const fn rates(lambda: f64) -> Self {
        Self::Rates { lambda }
    }

    /// Weighs the two error counts.
    pub const fn risk(lambda: f64) -> Self {
        Self::Risk { lambda }
    }

    /// How many times a false rejection outweighs a false acceptance.
    pub const fn lambda(self) -> f64 {
        let (Self::Rates { lambda } | Self::Risk { lambda }) = self;
        lambda
    }

    /// The same form with another λ.
    pub const fn with_lambda(self, lambda: f64) -> Self {
        match self {
            Self::Rates { .. } => Self::Rates { lambda },
            Self::Risk { .. } => Self::Risk { lambda },
        }
    }

    /// Fails unless λ is positive and finite.
    pub fn check(self) -> Result<()> {
        let lambda = self.lambda();
        if lambda > 0.0 && lambda.is_finite() { Ok(()) } else { Err(Error::Lambda(lambda)) }
    }

    /// The criterion's value, from 0 to 1, where the positives make up `positive_share` of the samples.
    pub fn cost(self, rates: ErrorRates, positive_share: f64) -> f64 {
        let (of_frr, of_far) = self.weights(positive_share);
        (of_frr * rates.frr + of_far * rates.far) / (of_frr + of_far)
    }

    /// The log-likelihood ratio at and above which accepting costs less than rejecting.
    pub fn level(self, positive_share: f64) -> f64 {
        let (of_frr, of_far) = self.weights(positive_share);
        of_far.ln() - of_frr.ln()
    }

    fn weights(self, positive_share: f64) -> (f64, f64) {
        match self {
            Self::Rates { lambda } => (lambda, 1.0),
            Self::Risk { lambda } => (lambda * positive_share, 1.0 - positive_share),
        }
    }
}
