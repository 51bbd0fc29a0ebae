//! What a weak learner produces.

use crate::Tree;

/// A weak classifier on samples of type `X`, by default the rows of a table.
///
/// Any `Fn(&X) -> bool` is one.
pub trait Classifier<X: ?Sized = [f32]>: Send + Sync {
    /// Above zero for "positive", below for "negative". A plain yes-or-no classifier answers +1 or -1.
    fn vote(&self, sample: &X) -> f32;

    /// The table columns that the vote depends on, each with its credit towards the feature importances.
    fn columns(&self) -> Vec<(usize, f64)> {
        Vec::new()
    }

    /// This classifier as a tree over table columns, if it is one. Trees are scored many rows at a time.
    fn as_tree(&self) -> Option<&Tree> {
        None
    }
}

impl<X: ?Sized, F: Fn(&X) -> bool + Send + Sync> Classifier<X> for F {
    fn vote(&self, sample: &X) -> f32 {
        if self(sample) { 1.0 } else { -1.0 }
    }
}
