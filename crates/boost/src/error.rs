use crate::online::MOST_CELLS;
use crate::{Bias, MAX_ROUNDS, ModelError};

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
    #[error("this needs held-out scores, and there are none: the bias was {0}")]
    NothingHeldOut(Bias),
    #[error("the half-life must be finite and at least 1 sample, not {0}")]
    HalfLife(f64),
    #[error("the weight is {0}; weights must be finite and not negative")]
    Weight(f64),
    #[error("the preceding classifier's score is {0}; it must be finite")]
    Preceding(f64),
    #[error("online learning takes at most {MOST_CELLS} rounds times features, not {rounds} times {width}")]
    OnlineSize { rounds: usize, width: usize },
    #[error("{rounds} online rounds cannot carry on from a classifier with {terms} rounds and {exits} exits")]
    BatchShape { terms: usize, exits: usize, rounds: usize },
    #[error("term {term} votes {vote}, but online learning needs votes of +1 or -1; train with the discrete method")]
    BatchVotes { term: usize, vote: f32 },
    #[error(transparent)]
    Data(#[from] skewboost_data::Error),
    #[error(transparent)]
    Metrics(#[from] skewboost_metrics::Error),
    #[error(transparent)]
    Weak(#[from] skewboost_weak::Error),
    #[error(transparent)]
    Model(#[from] ModelError),
}
