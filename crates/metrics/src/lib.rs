//! Error rates from labelled scores.

mod calibration;
mod criterion;
mod error;
mod rates;
mod samples;

pub use calibration::Calibration;
pub use criterion::Criterion;
pub use error::{Error, Result};
pub use rates::ErrorRates;
