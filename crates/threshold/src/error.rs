use crate::Method;

/// Why a threshold could not be fitted. Indices count from zero.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The labels, the weights, λ or the target cannot be used.
    #[error(transparent)]
    Metrics(#[from] skewboost_metrics::Error),
    /// A score or a confidence is NaN, or too large to calculate with.
    #[error("the {column} at index {index} is {value:?}; it must be a number between -1e150 and 1e150")]
    Value {
        /// "score" or "confidence".
        column: &'static str,
        /// Where it is.
        index: usize,
        /// What it is.
        value: f64,
    },
    /// A setting is out of range.
    #[error("{name} must be {allowed}, not {value}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// What it may be.
        allowed: &'static str,
        /// What it is.
        value: f64,
    },
    /// The positives score clearly lower than the negatives.
    #[error("the positives rank below the negatives (AUC {auc:.3}), as if scores and distances were mixed up")]
    Reversed {
        /// The area under the ROC.
        auc: f64,
    },
    /// There are too few trials to guarantee the target.
    #[error("a target of {rate} at a risk of {risk} takes at least {needed} {class}, but there are {found}")]
    TooFew {
        /// The target.
        rate: f64,
        /// The allowed chance of missing it.
        risk: f64,
        /// "negatives" for a FAR, "positives" for an FRR.
        class: &'static str,
        /// The fewest that will do.
        needed: usize,
        /// The number that there are.
        found: usize,
    },
    /// The guarantee counts trials, so it cannot hold for weighted ones.
    #[error("a target cannot be guaranteed on weighted trials")]
    WeightedGuarantee,
    /// The method has no likelihood ratio from which to find the level for another λ.
    #[error("a {0} threshold cannot move to another lambda; fit it again")]
    NoLikelihoodRatio(Method),
    /// The fit ended in numbers that cannot be used.
    #[error("the {0} method found no usable fit to these trials; try another method")]
    NoFit(Method),
}

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Fails with [`Error::Setting`] unless `holds`.
pub(crate) fn require(holds: bool, name: &'static str, allowed: &'static str, value: f64) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Setting { name, allowed, value }) }
}
