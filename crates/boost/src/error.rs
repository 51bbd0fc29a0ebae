use crate::{MAX_ROUNDS, ModelError};

/// Why training or scoring failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the variants")]
pub enum Error {
    #[error("the number of rounds must be from 1 to {MAX_ROUNDS}, not {0}")]
    Rounds(usize),
    #[error("the shrinkage must be above 0 and at most 1, not {0}")]
    Shrinkage(f64),
    #[error("the number of folds must be 0, for none, or at least 2, not {0}")]
    Folds(usize),
    #[error("a goal's rates must be from 0 to 1, not FRR {frr} and FAR {far}")]
    Goal { frr: f64, far: f64 },
    #[error("gentle votes need stumps or trees; this weak learner takes the discrete or the least-squares method")]
    GentleVotes,
    #[error("the classifier takes {expected} features, but {found} were given")]
    Width { found: usize, expected: usize },
    #[error("term {term} reads column {column}, but the classifier takes only {width} features")]
    Column { term: usize, column: usize, width: usize },
    #[error("the classifier is not calibrated; train it with folds, on enough samples of each class")]
    NotCalibrated,
    #[error(transparent)]
    Data(#[from] skewboost_data::Error),
    #[error(transparent)]
    Metrics(#[from] skewboost_metrics::Error),
    #[error(transparent)]
    Weak(#[from] skewboost_weak::Error),
    #[error(transparent)]
    Model(#[from] ModelError),
}
