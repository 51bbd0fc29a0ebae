use std::io;
use std::path::PathBuf;

use crate::{MAX_MODEL_BYTES, VERSION};

/// The result of saving or loading.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be saved or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read the file.
    #[error("cannot read {}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The system could not write the file.
    #[error("cannot write {}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The file does not hold the model that was asked for.
    #[error("{} {flaw}", path.display())]
    Refused {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// The value to save is past [`MAX_MODEL_BYTES`].
    #[error("the model takes {bytes} bytes, and a model file holds at most {MAX_MODEL_BYTES}")]
    TooLarge {
        /// The size that the file would have.
        bytes: usize,
    },
    /// The value to save does not serialise.
    #[error("the model cannot be serialised: {0}")]
    Serialise(String),
}

/// What is wrong with a file that was given as a model.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// It is some other sort of file.
    #[error("is not a skewboost model file")]
    Foreign,
    /// It has no bytes.
    #[error("is empty")]
    Empty,
    /// It ends too early.
    #[error("is cut off; copy or save it again")]
    CutOff,
    /// Its bytes have changed since it was written.
    #[error("is damaged: its checksum does not match; copy or save it again")]
    Damaged,
    /// It has this later format version.
    #[error("has format version {0}, and this release reads up to version {VERSION}; upgrade skewboost")]
    Newer(u32),
    /// It holds another kind of model.
    #[error("holds a {found} model, but a {expected} model is needed here")]
    WrongKind {
        /// The kind in the file.
        found: String,
        /// The kind that was asked for.
        expected: String,
    },
    /// It is past [`MAX_MODEL_BYTES`].
    #[error("is larger than the limit for a model file, {MAX_MODEL_BYTES} bytes")]
    TooLarge,
    /// Its contents do not make a valid value, for this reason.
    #[error("does not hold a valid model: {0}")]
    Invalid(String),
}
