//! Sets of samples that grow and shrink from stage to stage.

use ndarray::{Array2, Axis};
use skewboost_data::Table;

use crate::Error;

/// A set of samples: a `Vec` of any kind of sample, or an `Array2<f32>` with a row for each.
pub trait Pool: Sized {
    /// The form in which a weak learner takes them.
    type Samples: ?Sized;

    /// The samples, for a weak learner.
    fn samples(&self) -> &Self::Samples;

    /// How many there are.
    fn count(&self) -> usize;

    /// A copy of the samples with these indices.
    fn pick(&self, indices: &[usize]) -> Self;

    /// Adds copies of other samples at the end.
    fn join(&mut self, others: &Self) -> Result<(), Error>;
}

impl<X: Clone> Pool for Vec<X> {
    type Samples = [X];

    fn samples(&self) -> &[X] {
        self
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn pick(&self, indices: &[usize]) -> Self {
        indices.iter().map(|&index| self[index].clone()).collect()
    }

    fn join(&mut self, others: &Self) -> Result<(), Error> {
        self.extend_from_slice(others);
        Ok(())
    }
}

impl Pool for Array2<f32> {
    type Samples = Table;

    fn samples(&self) -> &Table {
        self
    }

    fn count(&self) -> usize {
        self.nrows()
    }

    fn pick(&self, indices: &[usize]) -> Self {
        self.select(Axis(0), indices)
    }

    fn join(&mut self, others: &Self) -> Result<(), Error> {
        if others.nrows() == 0 {
            return Ok(());
        }
        let mismatch = Error::Width { found: others.ncols(), expected: self.ncols() };
        self.append(Axis(0), others.view()).map_err(|_| mismatch)
    }
}
