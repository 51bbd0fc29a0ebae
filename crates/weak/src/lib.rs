//! Weak learners for boosting.
//!
//! A [`WeakLearner`] prepares once for a set of samples, and the [`Search`] that it returns then answers each round of
//! boosting with a [`Classifier`]. [`Stump`] and [`Trees`] grow a [`Tree`] by one histogram search, [`TreeSearch`],
//! which serves anything that can be read as [`ByteFeatures`]. Any closure from a [`Weighted`] set of samples to a
//! classifier is a learner too.
//!
//! ```
//! use skewboost_weak::data::synthetic;
//! use skewboost_weak::{Classifier, Round, Setup, Stump, Votes, WeakLearner};
//!
//! let data = synthetic(500, 3, 0)?;
//! let setup = Setup::new(data.targets(), Votes::Discrete);
//! let mut search = Stump.prepare(data.features(), &setup)?;
//!
//! let weights = data.targets().boosting_weights();
//! let fit = search.fit(&Round { labels: data.labels(), weights: &weights, factors: None })?;
//! assert!(fit.error() < 0.2);
//! assert_eq!(fit.classifier.vote(&[3.0, 0.0, 0.0][..]), 1.0);
//! # Ok::<(), skewboost_weak::Error>(())
//! ```

mod classifier;
mod error;
mod gaussian;
mod learner;
mod linear;
mod online;
mod partition;
mod refit;
mod search;
mod tree;
mod trees;

pub use classifier::Classifier;
pub use error::Error;
pub use gaussian::{Gaussian, GaussianRule};
pub use learner::{Fit, Round, Search, Setup, Votes, WeakLearner};
pub use linear::{Linear, LinearRule};
pub use online::{OnlineGaussian, OnlineLearner, OnlineStump};
pub use partition::Partition;
pub use refit::Weighted;
pub use search::{ByteFeatures, Coding, MAX_DEPTH, Sampling, TreeSearch};
pub use skewboost_data as data;
pub use tree::{ByteSet, Child, Column, Feature, Node, Test, Tree, TreeError};
pub use trees::{Stump, Trees};
