//! SVG figures of error rates, score distributions and adaptive thresholds.
//!
//! Each function returns a whole SVG document. None needs a font or can fail, and names stay text whatever they hold.
//!
//! - [`roc`], [`det`], [`distributions`] and [`rates_by_threshold`] show labelled scores.
//! - [`thresholds`] draws threshold curves over the plane of confidence and score.
//! - [`lambda_sweep`] and [`recall`] show a classifier's and a detector's trade-off.
//! - [`grid`] puts figures together.
//!
//! ```
//! use skewboost_plot::threshold::{AdaptiveThreshold, Simulation, Target};
//!
//! let trials = Simulation::Paper.trials(2_000, 1)?;
//! let rule = AdaptiveThreshold::for_target(Target::EqualError).fit(&trials)?;
//! let svg = skewboost_plot::grid(&[
//!     skewboost_plot::thresholds(&trials, &[("adaptive", |confidence| rule.threshold_at(confidence))]),
//!     skewboost_plot::det(&[("adaptive", &rule.roc(&trials)?), ("constant", trials.roc())]),
//! ]);
//! assert!(svg.starts_with("<svg"));
//! # Ok::<(), skewboost_plot::threshold::Error>(())
//! ```

mod axis;
mod chart;
mod errors;
mod scores;

pub use chart::grid;
pub use errors::{det, lambda_sweep, recall, roc};
pub use scores::{distributions, rates_by_threshold, thresholds};
pub use {skewboost_metrics as metrics, skewboost_threshold as threshold};
