//! Error rates from labelled scores.
//!
//! A higher score means more positive, and a score equal to the threshold is accepted. Labels are `true` for
//! positives, and weights are optional everywhere.
//!
//! - [`ErrorRates`] holds the FRR and FAR of a decision, and a [`Criterion`] weighs one against the other.
//! - [`Roc`] sorts the scores once, and then gives operating points, AUC, EER, the convex hull, Cllr and confidence
//!   intervals. No threshold that it returns splits a tie.
//! - [`Calibration`] turns scores into log-likelihood ratios.
//!
//! ```
//! use skewboost_metrics::{Criterion, ErrorRates, Roc};
//!
//! let scores = [0.1, 0.3, 0.4, 0.6, 0.5, 0.7, 0.8, 0.9];
//! let labels = [false, false, false, false, true, true, true, true];
//! let roc = Roc::new(&scores, &labels, None)?;
//! assert_eq!((roc.auc(), roc.eer()), (0.9375, 0.25));
//!
//! // A false rejection costs ten false acceptances.
//! let point = roc.at_min_cost(Criterion::rates(10.0))?;
//! assert_eq!(point.threshold, 0.45);
//! assert_eq!(point.rates, ErrorRates { frr: 0.0, far: 0.25 });
//! # Ok::<(), skewboost_metrics::Error>(())
//! ```

mod auc;
mod calibration;
mod criterion;
mod distribution;
mod error;
mod hull;
mod interval;
mod rates;
mod roc;
mod samples;
mod sort;

pub use calibration::Calibration;
pub use criterion::Criterion;
pub use distribution::Distribution;
pub use error::{Error, Result};
pub use interval::Estimate;
pub use rates::ErrorRates;
pub use roc::{OperatingPoint, Roc};

/// Threads share work in chunks of this fixed size, so that sums do not depend on their number.
const CHUNK: usize = 1 << 14;
