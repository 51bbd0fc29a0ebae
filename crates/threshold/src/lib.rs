//! Acceptance thresholds that adapt to a confidence value.
//!
//! A score of 0.6 from a sharp photo does not mean what it means from a blurred one. The best rule accepts where the
//! likelihood ratio passes one level, so its threshold moves with the confidence. The scores may come from anywhere.
//!
//! - [`Trials`] holds labelled scores or distances with their confidences.
//! - [`Settings`] say which [`Method`] to use and which [`Target`] to meet. A target FAR or FRR holds on new data with
//!   a stated probability.
//! - [`AdaptiveThreshold`] is the fitted rule. It gives an adjusted score, the threshold at a confidence, and a decision.
//!
//! ```
//! use skewboost_threshold::{AdaptiveThreshold, Simulation, Target};
//!
//! // With your own data: Trials::new(&scores, &confidences, &labels, None)?
//! let trials = Simulation::Paper.trials(5_000, 1)?;
//! let rule = AdaptiveThreshold::for_target(Target::Far(0.01)).fit(&trials)?;
//!
//! // Here all scores rise with the confidence, so the threshold does too.
//! assert!(rule.accepts(-4.0, 0.1) && !rule.accepts(-4.0, 0.9));
//!
//! let new_trials = Simulation::Paper.trials(50_000, 2)?;
//! assert!(rule.roc(&new_trials)?.at(0.0).far <= 0.01);
//! # Ok::<(), skewboost_threshold::Error>(())
//! ```

mod aatc;
mod bands;
mod error;
mod guarantee;
mod logistic;
mod model;
mod rule;
mod settings;
mod simulation;
mod surface;
mod trials;
mod z_norm;

pub use aatc::Aatc;
pub use bands::Band;
pub use error::{Error, Result};
pub use model::ThresholdModel;
pub use rule::AdaptiveThreshold;
pub use settings::{Method, Settings, Target};
pub use simulation::Simulation;
pub use skewboost_metrics as metrics;
pub use skewboost_metrics::Criterion;
pub use trials::Trials;
