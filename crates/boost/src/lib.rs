//! Asymmetric boosting.

mod model;

pub use model::{Exit, Model, ModelError, Outcome, Term};
