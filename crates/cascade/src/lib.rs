//! Trains cascades for any kind of sample.
//!
//! A cascade is a boosted classifier with early exits, so that the many easy negatives cost a few weak classifiers
//! each. Every stage carries on from the scores so far, and learns from the positives and from the negatives that have
//! passed every exit. Those run short, so a source of [`Negatives`] tops them up before each stage.
//!
//! - [`Settings`] hold the overall goal or the time budget, and [`Settings::train`] does the rest.
//! - [`Training`] does the same a stage at a time, and can be saved and resumed.
//! - [`Numbered`] turns a function from numbers to samples into a source of negatives.
//!
//! ```
//! use skewboost_cascade::boost::{Stump, data::ndarray::Array2};
//! use skewboost_cascade::{Numbered, Settings, StopReason};
//!
//! // Negatives fill a cube, and positives a small corner of it.
//! let point = |number: u64| [2.0, 3.0, 5.0, 7.0].map(|prime| (number as f64 * f64::sqrt(prime)).fract() as f32);
//! let positives = Array2::from_shape_fn((500, 4), |(row, column)| 0.2 * point(row as u64)[column]);
//! let negatives = Numbered::new(1_000_000, |number| point(500 + number).to_vec());
//!
//! let settings = Settings { frr: 0.02, far: Some(0.005), negatives: 2000, ..Settings::default() };
//! let trained = settings.train(&Stump, positives, &negatives)?;
//! assert_eq!(trained.stop, StopReason::GoalMet);
//! assert!(trained.model.score(&[0.1, 0.1, 0.1, 0.1][..]) >= 0.0);
//! assert!(trained.model.score(&[0.1, 0.9, 0.1, 0.1][..]) < 0.0);
//! # Ok::<(), skewboost_cascade::Error>(())
//! ```

mod error;
mod negatives;
mod pool;
mod report;
mod settings;
mod stage;
mod state;
mod thresholds;
mod training;

pub use error::Error;
pub use negatives::{Mined, Negatives, Numbered, Request};
pub use pool::Pool;
pub use report::{StageReport, StopReason, Trained};
pub use settings::Settings;
pub use skewboost_boost as boost;
pub use state::State;
pub use training::Training;
