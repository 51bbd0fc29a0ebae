//! Boosting for decisions whose two errors cost differently.
//!
//! A [`Booster`] trains on a table and returns a [`TableClassifier`], whose scores accept at zero and above. λ, in the
//! [`Criterion`], says how many false acceptances one false rejection is worth. By default the zero of the score is
//! fitted on out-of-fold scores, so that λ also holds on new data.
//!
//! Underneath is one loop, the [`Trainer`], which steps a round at a time on any kind of sample and builds a [`Model`].
//!
//! ```
//! use skewboost_boost::data::synthetic;
//! use skewboost_boost::{Booster, Criterion, Stump};
//!
//! // With your own array and labels: data::Dataset::new(features, labels)?
//! let (train, test) = synthetic(4000, 6, 0)?.split(0.25, 0)?;
//! let trained = Booster::new(Stump).rounds(100).criterion(Criterion::rates(10.0)).train(&train)?;
//!
//! let rates = trained.classifier.error_rates(&test)?;
//! assert!(rates.frr < 0.06 && rates.frr < rates.far);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod balancing;
mod batch;
mod booster;
mod error;
mod model;
mod online;
mod out_of_fold;
mod seen;
mod settings;
mod stopping;
mod sweep;
mod table_classifier;
mod trained;
mod trainer;
mod weighting;

pub use balancing::Balancing;
pub use booster::{Booster, DEFAULT_FOLDS, Progress};
pub use error::Error;
pub use model::{Exit, Model, ModelError, Outcome, Term};
pub use online::{OnlineBooster, OnlineSettings, Reweighting};
pub use settings::{MAX_ROUNDS, Method, Settings};
pub use skewboost_metrics::{Criterion, ErrorRates};
pub use skewboost_weak::{OnlineStump, Stump, Trees};
pub use stopping::StopReason;
pub use sweep::SweepPoint;
pub use table_classifier::TableClassifier;
pub use trained::{Bias, HeldOut, Trained};
pub use trainer::{RoundLog, Trainer};
pub use {skewboost_data as data, skewboost_metrics as metrics, skewboost_weak as weak};
