use std::path::PathBuf;

use super::settings::EFFORTS;
use crate::{Rect, Size, limits};

/// Why a detector could not be trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the variants")]
pub enum Error {
    #[error("there are no objects to learn from")]
    NoObjects,
    #[error("no background has a window of {0} that is free of objects; add larger pictures without the object")]
    NoBackgrounds(Size),
    #[error("the box {} {} {} {} lies outside its image of {image}", .rect.x, .rect.y, .rect.width, .rect.height)]
    BoxOutside { rect: Rect, image: Size },
    #[error("{objects} objects in a window of {window} need more than {most} GiB; choose a smaller window", most = limits::SAMPLE_BYTES >> 30)]
    TooManyObjects { objects: usize, window: Size },
    #[error("the effort must be from {least} to {most}, not {0}", least = EFFORTS.start(), most = EFFORTS.end())]
    Effort(f64),
    #[error("the depth of the trees must be from 1 to 4, not {0}")]
    Depth(usize),
    #[error("the time ran out after stage {stages}, before there was a usable detector; allow more")]
    OutOfTime { stages: usize },
    #[error("the checkpoint was made with other {0}")]
    Changed(&'static str),
    #[error("it is not a .vec file: {0}")]
    NotVec(&'static str),
    #[error("it ends in the middle of sample {0}")]
    VecCutOff(usize),
    #[error("its samples have an area of {area} pixels{}, which does not match the window {window}", hint(.likely))]
    VecWindow { area: usize, window: Size, likely: Option<Size> },
    #[error("it stores only the area of its samples, {0} pixels; state the window that it was made with")]
    VecNeedsWindow(usize),
    #[error("it holds no images")]
    NoImages,
    #[error("cannot use {}", path.display())]
    File { path: PathBuf, source: Box<Error> },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Vision(#[from] crate::Error),
    #[error(transparent)]
    Cascade(#[from] skewboost_cascade::Error),
}

fn hint(likely: &Option<Size>) -> String {
    likely.map(|size| format!(" and look like {size}")).unwrap_or_default()
}
