//! Weak learners for boosting.

mod classifier;
mod tree;

pub use classifier::Classifier;
pub use tree::{ByteSet, Child, Column, Feature, Node, Test, Tree, TreeError};
