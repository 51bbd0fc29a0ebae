//! Decisions whose two errors cost differently.
//!
//! A false rejection (FRR) turns a positive away, and a false acceptance (FAR) lets a negative in; λ says how many of
//! the second one of the first is worth. Everywhere, a higher score is more positive, and zero and above accepts.
//!
//! | module | job |
//! | --- | --- |
//! | [`data`], [`weak`], [`boost`] | train a boosted classifier for a chosen λ, in batch or online |
//! | [`metrics`], [`threshold`] | measure any system's scores, and fit a threshold that follows a confidence value |
//! | [`cascade`], `vision` | train and run cascades, on any samples and on images |
//! | `io`, [`store`], `plot` | tables, model files and SVG figures |
//!
//! Each is a crate of its own, `skewboost-NAME`; `io`, `plot` and `vision` are cargo features here. This crate adds the
//! [`Pipeline`], which joins a classifier to an adaptive threshold, and the forms in which the command line saves it.
//!
//! ```
//! use skewboost::boost::{Booster, Criterion, Trees};
//!
//! let (train, test) = skewboost::data::synthetic(4000, 6, 0)?.split(0.25, 0)?;
//! let trained = Booster::new(Trees::depth(3)).criterion(Criterion::rates(10.0)).train(&train)?;
//!
//! let rates = trained.classifier.error_rates(&test)?;
//! assert!(rates.frr < rates.far);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod learner;
mod online;
mod pipeline;
#[cfg(feature = "io")]
mod table_model;

pub use error::Error;
pub use learner::{AnyLearner, AnyRule};
pub use ndarray;
pub use online::OnlineModel;
pub use pipeline::Pipeline;
pub use skewboost_boost as boost;
pub use skewboost_cascade as cascade;
pub use skewboost_data as data;
#[cfg(feature = "io")]
pub use skewboost_io as io;
pub use skewboost_metrics as metrics;
#[cfg(feature = "plot")]
pub use skewboost_plot as plot;
pub use skewboost_store as store;
pub use skewboost_threshold as threshold;
#[cfg(feature = "vision")]
pub use skewboost_vision as vision;
pub use skewboost_weak as weak;
#[cfg(feature = "io")]
pub use table_model::{BatchRecord, Columns, Record, TableModel};

/// The Rust in the README and the manual runs as tests.
#[cfg(all(doctest, feature = "io", feature = "plot", feature = "vision"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/boosting.md")]
    struct Boosting;
    #[doc = include_str!("../docs/online.md")]
    struct Online;
    #[doc = include_str!("../docs/thresholds.md")]
    struct Thresholds;
    #[doc = include_str!("../docs/evaluation.md")]
    struct Evaluation;
    #[doc = include_str!("../docs/files.md")]
    struct Files;
    #[doc = include_str!("../docs/detection.md")]
    struct Detection;
    #[doc = include_str!("../docs/training-detectors.md")]
    struct TrainingDetectors;
}
