//! What `detect` and `cascade eval` share: the options of a search, its columns, and the walk through many images.

use anyhow::Result;
use clap::{Args, ValueEnum};
use rayon::prelude::*;
use skewboost::vision::{Detection, Grouping, Settings, Size};

use crate::console;

#[derive(Args)]
pub(super) struct SearchOptions {
    /// The ratio between one object size and the next; smaller finds more and takes longer
    #[arg(long, value_name = "F", default_value_t = Settings::default().scale_factor)]
    scale_factor: f64,
    /// A detection needs more than N windows; 0 gives the windows themselves [default: the model's, 3 for XML]
    #[arg(long, value_name = "N", alias = "min-neighbours")]
    min_neighbors: Option<usize>,
    /// The smallest object, in pixels [default: the model's window]
    #[arg(long, value_name = "WxH")]
    min_size: Option<Size>,
    /// The largest object, in pixels [default: the image]
    #[arg(long, value_name = "WxH")]
    max_size: Option<Size>,
    /// How the windows around an object become one box [default: the model's, opencv for XML]
    #[arg(long, value_enum)]
    grouping: Option<GroupingName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum GroupingName {
    /// The mean of each chain of similar windows
    Opencv,
    /// The best window takes those that overlap it; keeps close objects apart
    Overlap,
}

impl SearchOptions {
    pub(super) fn settings(&self, all: bool) -> Settings {
        let grouping = self.grouping.map(|name| match name {
            GroupingName::Opencv => Grouping::OpenCv,
            GroupingName::Overlap => Grouping::Overlap,
        });
        let Self { scale_factor, min_neighbors, min_size, max_size, .. } = *self;
        Settings { scale_factor, min_size: min_size.unwrap_or_default(), max_size, min_neighbors, grouping, all }
    }
}

/// The CSV columns that describe a detection.
pub(super) const COLUMNS: [&str; 9] = ["image", "x", "y", "width", "height", "score", "neighbors", "size", "contrast"];

/// A detection's cells under [`COLUMNS`].
pub(super) fn cells(image: &str, detection: &Detection) -> Vec<String> {
    let Detection { rect, score, neighbors, contrast } = *detection;
    let numbers = [rect.x, rect.y, rect.width, rect.height].map(f64::from).into_iter();
    let numbers = numbers.chain([score, neighbors as f64, detection.size(), contrast]);
    std::iter::once(image.to_owned()).chain(numbers.map(|number| number.to_string())).collect()
}

/// Runs `work` on several images at once, and hands the results to `take` in order, with a progress bar.
pub(super) fn each_image<T: Sync, R: Send>(
    images: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(&T, R) -> Result<()>,
) -> Result<()> {
    let bar = console::progress("detecting", images.len() as u64);
    let step = |image| {
        let result = work(image);
        bar.inc(1);
        result
    };
    let done = images.chunks(16 * rayon::current_num_threads()).try_for_each(|batch| {
        let results: Vec<R> = batch.par_iter().with_max_len(1).map(step).collect();
        bar.suspend(|| batch.iter().zip(results).try_for_each(|(image, result)| take(image, result)))
    });
    bar.finish_and_clear();
    done
}
