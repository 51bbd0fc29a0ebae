//! A table of features with its targets.

use ndarray::{ArrayBase, Axis, CowArray, CowRepr, Ix2};

use crate::{Error, Table, Targets};

/// A row of features and a label for each sample.
///
/// It is *weighted* after [`with_weights`](Self::with_weights), and a *scoring* dataset after
/// [`with_scores`](Self::with_scores).
#[derive(Clone, Debug)]
pub struct Dataset<'a> {
    /// A `CowArray`, spelled out so that the lifetime can shrink.
    features: ArrayBase<CowRepr<'a, f32>, Ix2, f32>,
    targets: Targets,
}

impl<'a> Dataset<'a> {
    /// Takes an array or a view of one, and a label for each row; `true` is positive.
    pub fn new(features: impl Into<CowArray<'a, f32, Ix2>>, labels: impl Into<Vec<bool>>) -> Result<Self, Error> {
        Self::from_parts(features, Targets::new(labels)?)
    }

    /// Joins features to their targets.
    pub fn from_parts(features: impl Into<CowArray<'a, f32, Ix2>>, targets: Targets) -> Result<Self, Error> {
        let features = features.into();
        targets.check_length("rows of features", features.nrows())?;
        if features.ncols() == 0 {
            return Err(Error::NoFeatures);
        }
        Ok(Self { features, targets })
    }

    /// Gives each row a weight. Weight 2 is the row given twice, and weight 0 is the row left out.
    pub fn with_weights(self, weights: impl Into<Vec<f64>>) -> Result<Self, Error> {
        Ok(Self { targets: self.targets.with_weights(weights)?, ..self })
    }

    /// Gives each row the score of the classifiers so far, from which boosting continues.
    pub fn with_scores(self, scores: impl Into<Vec<f64>>) -> Result<Self, Error> {
        Ok(Self { targets: self.targets.with_scores(scores)?, ..self })
    }

    /// Turns a scoring dataset into a weighted one, by [`Targets::boosting_weights`].
    pub fn into_weighted(self) -> Result<Self, Error> {
        let targets = Targets::new(self.labels())?.with_weights(self.targets.boosting_weights())?;
        Ok(Self { targets, ..self })
    }

    /// The number of rows.
    #[expect(clippy::len_without_is_empty, reason = "it is never empty")]
    pub fn len(&self) -> usize {
        self.targets.len()
    }

    /// The features, a row for each sample.
    pub fn features(&self) -> &Table {
        &self.features
    }

    /// The labels; `true` is positive.
    pub fn labels(&self) -> &[bool] {
        self.targets.labels()
    }

    /// The labels, weights and scores.
    pub fn targets(&self) -> &Targets {
        &self.targets
    }

    /// The same dataset, borrowing the features.
    pub fn view(&self) -> Dataset<'_> {
        Dataset { features: self.features.view().into(), targets: self.targets.clone() }
    }

    /// A copy of these rows, in this order.
    pub fn select(&self, rows: &[usize]) -> Result<Dataset<'static>, Error> {
        let targets = self.targets.select(rows)?;
        Ok(Dataset { features: self.features.select(Axis(0), rows).into(), targets })
    }

    /// A training set and a test set; the second has `test_share` of each class, drawn at random.
    pub fn split(&self, test_share: f64, seed: u64) -> Result<(Dataset<'static>, Dataset<'static>), Error> {
        let test = self.targets.hold_out(test_share, seed)?;
        let train: Vec<usize> = self.targets.without(&test)?.present().collect();
        Ok((self.select(&train)?, self.select(&test)?))
    }
}
