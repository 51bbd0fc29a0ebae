/// Why scores could not be evaluated. Indices count from zero.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A column does not have one entry for each score.
    #[error("there are {scores} scores but {found} {column}")]
    Length {
        /// What the column holds, such as "labels".
        column: &'static str,
        /// The column's length.
        found: usize,
        /// The number of scores.
        scores: usize,
    },
    /// A score is NaN, or infinite where only finite scores will do.
    #[error("the score at index {index} is {score}")]
    Score {
        /// Where it is.
        index: usize,
        /// What it is.
        score: f64,
    },
    /// A weight is negative or not finite.
    #[error("the weight at index {index} is {weight}; weights must be finite and not negative")]
    Weight {
        /// Where it is.
        index: usize,
        /// What it is.
        weight: f64,
    },
    /// One of the classes has no samples, or none of any weight.
    #[error("both classes are needed, but there are {positives} positives and {negatives} negatives")]
    MissingClass {
        /// The number of positives.
        positives: usize,
        /// The number of negatives.
        negatives: usize,
    },
    /// λ is not a positive, finite number.
    #[error("lambda must be a finite number above 0, not {0}")]
    Lambda(f64),
    /// A threshold is NaN.
    #[error("the threshold is NaN")]
    Threshold,
    /// A target rate is not a fraction.
    #[error("a target rate must lie between 0 and 1 (1% is 0.01), not {0}")]
    Rate(f64),
    /// A target rate is less than one sample's share of its class.
    #[error("a target of {rate} takes at least {needed} {class}, but there are {found}")]
    TooFew {
        /// The target.
        rate: f64,
        /// "negatives" for a FAR, "positives" for an FRR.
        class: &'static str,
        /// The fewest samples that can show the rate.
        needed: usize,
        /// The samples that there are.
        found: usize,
    },
    /// No threshold meets a target FAR, because none rejects a score of +∞.
    #[error("no threshold gives a FAR of {0}: too many negatives have an infinite score")]
    Unreachable(f64),
}

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;
