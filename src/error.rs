use crate::{AnyLearner, boost, data, store, threshold};

/// Why a pipeline could not be built or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the variants")]
pub enum Error {
    #[error("the held-out rows of one class or both have no confidence")]
    NoConfidences,
    #[error("there are {found} {what} for {rows} rows")]
    Count { what: &'static str, found: usize, rows: usize },
    #[error("online models are made of stumps or Gaussians, not of {0}")]
    NotOnlineLearner(AnyLearner),
    #[error("the model does not learn online; train it with --online")]
    NotOnline,
    #[error("an online model keeps fitting its own bias, so it cannot move to another λ")]
    OnlineCriterion,
    #[error("the model names {names} features, but its classifier takes {width}")]
    FeatureNames { names: usize, width: usize },
    #[error(transparent)]
    Data(#[from] data::Error),
    #[error(transparent)]
    Boost(#[from] boost::Error),
    #[error(transparent)]
    Threshold(#[from] threshold::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
}

impl Error {
    pub(crate) fn check_count(what: &'static str, found: usize, rows: usize) -> Result<(), Self> {
        if found == rows { Ok(()) } else { Err(Self::Count { what, found, rows }) }
    }
}
