//! The built-in weak learners as one type, so that they can be chosen at run time and mixed in one model.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::data::{Table, Targets};
use crate::weak::{self, Classifier, Fit, GaussianRule, LinearRule, Round, Search, Setup, Tree, Trees, WeakLearner};

/// Any of the built-in weak learners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnyLearner {
    /// Stumps or trees.
    Trees(Trees),
    /// A normal density for each class on one feature.
    Gaussian,
    /// A linear discriminant on all features.
    Linear,
}

/// What an [`AnyLearner`] learns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnyRule {
    /// A stump or a tree.
    Tree(Tree),
    /// A Gaussian on one feature.
    Gaussian(GaussianRule),
    /// A linear discriminant.
    Linear(LinearRule),
}

impl fmt::Display for AnyLearner {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Trees(trees) => trees.fmt(f),
            Self::Gaussian => f.write_str("Gaussians"),
            Self::Linear => f.write_str("linear discriminants"),
        }
    }
}

type AnySearch<'a> = Box<dyn Search<Classifier = AnyRule> + 'a>;

impl WeakLearner for AnyLearner {
    type Classifier = AnyRule;

    fn prepare<'a>(&'a self, table: &'a Table, setup: &Setup) -> Result<AnySearch<'a>, weak::Error> {
        Ok(match self {
            Self::Trees(trees) => Box::new(Wrapped(trees.prepare(table, setup)?, AnyRule::Tree)),
            Self::Gaussian => Box::new(Wrapped(weak::Gaussian.prepare(table, setup)?, AnyRule::Gaussian)),
            Self::Linear => Box::new(Wrapped(weak::Linear.prepare(table, setup)?, AnyRule::Linear)),
        })
    }

    fn gentle_shrinkage(&self, targets: &Targets) -> Option<f64> {
        if let Self::Trees(trees) = self { trees.gentle_shrinkage(targets) } else { None }
    }
}

struct Wrapped<'a, C>(Box<dyn Search<Classifier = C> + 'a>, fn(C) -> AnyRule);

impl<C> Search for Wrapped<'_, C> {
    type Classifier = AnyRule;

    fn fit(&mut self, round: &Round) -> Result<Fit<AnyRule>, weak::Error> {
        Ok(self.0.fit(round)?.map(self.1))
    }
}

impl Classifier for AnyRule {
    #[inline]
    fn vote(&self, row: &[f32]) -> f32 {
        match self {
            Self::Tree(tree) => tree.vote(row),
            Self::Gaussian(rule) => rule.vote(row),
            Self::Linear(rule) => rule.vote(row),
        }
    }

    fn columns(&self) -> Vec<(usize, f64)> {
        match self {
            Self::Tree(tree) => Classifier::<[f32]>::columns(tree),
            Self::Gaussian(rule) => rule.columns(),
            Self::Linear(rule) => rule.columns(),
        }
    }

    fn as_tree(&self) -> Option<&Tree> {
        if let Self::Tree(tree) = self { Some(tree) } else { None }
    }
}
