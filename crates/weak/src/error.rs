use crate::{Linear, MAX_DEPTH, TreeError};

/// Why a weak learner could not do its work.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the variants")]
pub enum Error {
    #[error("the depth of a tree must be from 1 to {MAX_DEPTH}, not {0}")]
    Depth(usize),
    #[error("there are {found} {what} for {expected} samples")]
    Length { what: &'static str, found: usize, expected: usize },
    #[error("the weak classifier votes {vote} on sample {sample}; it must vote +1 or -1")]
    Vote { sample: usize, vote: f32 },
    #[error("the linear discriminant takes at most {limit} features, not {0}", limit = Linear::MAX_FEATURES)]
    TooWide(usize),
    #[error("online learning carries on from stumps, which have one cut, not from a tree of {0} questions")]
    NotAStump(usize),
    #[error(transparent)]
    Data(#[from] skewboost_data::Error),
    #[error(transparent)]
    Tree(#[from] TreeError),
    /// For learners of your own.
    #[error("{0}")]
    Other(String),
}

pub(crate) fn check_length(what: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    if found == expected { Ok(()) } else { Err(Error::Length { what, found, expected }) }
}
