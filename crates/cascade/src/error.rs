/// Why a cascade could not be trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the variants")]
pub enum Error {
    #[error("the FRR must be at least 0 and below 1, such as 0.05, not {0}")]
    Frr(f64),
    #[error("the FAR must be above 0 and below 1, such as 1e-5, not {0}")]
    Far(f64),
    #[error("the setting `{0}` must not be zero")]
    Zero(&'static str),
    #[error("there are no positives")]
    NoPositives,
    #[error("the source has no negatives")]
    NoNegatives,
    #[error("the source gave {samples} negatives and {scores} scores")]
    Scores { samples: usize, scores: usize },
    #[error("a row of {found} values is among rows of {expected}")]
    Width { found: usize, expected: usize },
    #[error("the saved state does not belong to these samples")]
    State,
    /// For sources of your own.
    #[error(transparent)]
    Source(Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Boost(#[from] skewboost_boost::Error),
    #[error(transparent)]
    Data(#[from] skewboost_data::Error),
    #[error(transparent)]
    Model(#[from] skewboost_boost::ModelError),
}
