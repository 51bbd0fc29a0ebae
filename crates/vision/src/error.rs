//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

use skewboost_boost::ModelError;

use crate::{Size, limits};

/// Why an image, a cascade, a list or a setting was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the variants")]
pub enum Error {
    #[error("cannot read {}", path.display())]
    File { path: PathBuf, source: Box<Error> },
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the text is longer than the limit of {} MiB", limits::TEXT_BYTES >> 20)]
    TextTooLong,
    #[error("line {line}: {problem}")]
    Syntax { line: usize, problem: String },
    #[cfg(feature = "decode")]
    #[error("{0}")]
    Image(Box<dyn std::error::Error + Send + Sync>),
    #[error("an image of {0} is past the limit of {pixels} pixels, or {side} a side", pixels = limits::IMAGE_PIXELS, side = limits::IMAGE_SIDE)]
    ImageTooLarge(Size),
    #[error("{bytes} bytes do not hold an image of {size} whose rows start {stride} bytes apart")]
    Buffer { bytes: usize, size: Size, stride: usize },
    #[error("a window of {0} is not supported: it needs 3 to {side} pixels a side and at most {pixels} in all", side = limits::WINDOW_SIDE, pixels = limits::WINDOW_PIXELS)]
    Window(Size),
    #[error("weak classifier {index} {problem}")]
    WeakClassifier { index: usize, problem: &'static str },
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error("the lowest score to report is {0}, which is not finite")]
    MinScore(f64),
    #[error("the scale factor is {0}, but it must be at least {least}; 1.05 to 1.3 is usual", least = limits::MIN_SCALE_FACTOR)]
    ScaleFactor(f64),
    #[error("the minimum size {min} is above the maximum size {max}")]
    SizeRange { min: Size, max: Size },
    #[error("the maximum size {max} is below the detector's window of {window}, the smallest object that it finds")]
    BelowWindow { max: Size, window: Size },
    #[error("{0:?} is not a size such as 24x24")]
    SizeSyntax(String),
    #[error("the annotations hold no boxes, so there is nothing to find")]
    NoObjects,
}

impl Error {
    /// Runs `read`, and names the file in any error.
    pub(crate) fn in_file<T>(path: &Path, read: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        read().map_err(|error| Self::File { path: path.to_owned(), source: Box::new(error) })
    }
}
