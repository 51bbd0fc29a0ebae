//! Labelled samples in memory.
//!
//! A [`Dataset`] is a table of `f32` features, borrowed or owned and in any memory order, with its [`Targets`]: a
//! label for each row and, if you add them, a weight and the score that earlier classifiers gave it. [`Binned`] holds
//! the same table as bytes, which is what the tree search reads. NaN is a missing value.
//!
//! ```
//! use skewboost_data::{Dataset, ndarray::array};
//!
//! let features = array![[0.1, 3.0], [0.4, f32::NAN], [0.7, 1.0], [0.9, 0.5]];
//! let scoring = Dataset::new(features.view(), [false, false, true, true])?.with_scores([-2.0, 1.0, 1.0, 3.0])?;
//!
//! // The second row is a negative with a high score, so boosting attends to it most.
//! let weights = scoring.targets().boosting_weights();
//! assert!(weights[1] > 0.8);
//!
//! let (train, test) = scoring.split(0.5, 0)?;
//! assert_eq!((train.len(), test.len()), (2, 2));
//! # Ok::<(), skewboost_data::Error>(())
//! ```

mod binned;
mod dataset;
mod edges;
mod error;
mod ladder;
mod samples;
mod split;
mod synthetic;
mod targets;

pub use binned::Binned;
pub use dataset::Dataset;
pub use error::Error;
#[doc(hidden)]
pub use ladder::Ladder;
pub use ndarray;
pub use samples::{Samples, Table};
pub use synthetic::synthetic;
pub use targets::Targets;
