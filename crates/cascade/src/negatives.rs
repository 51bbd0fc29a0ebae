//! Where hard negatives come from.

use std::time::Instant;

use ndarray::{Array2, ArrayView1};
use rayon::prelude::*;
use skewboost_boost::{Model, Outcome};
use skewboost_weak::Classifier;

use crate::Error;

/// A supply of negatives, kept in a [`Pool`](crate::Pool) of type `P`, for a cascade of weak classifiers `C`.
///
/// The supply has a fixed order, in which each request goes on from the last. So no negative comes twice, and a resumed
/// training sees the same ones. The order should be as good as random, since the FAR is estimated along the way.
pub trait Negatives<P, C> {
    /// Looks for negatives that pass every exit of the model, whatever their score.
    fn mine(&self, model: &Model<C>, request: &Request) -> Result<Mined<P>, Error>;
}

/// What a source of [`Negatives`] is asked for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request {
    /// Where to begin: 0, or the last [`Mined::next`].
    pub start: u64,
    /// How many negatives are wanted.
    pub wanted: usize,
    /// How many to examine before giving up.
    pub patience: u64,
    /// When to give up.
    pub deadline: Option<Instant>,
}

impl Request {
    /// Whether a search that has come this far should end.
    pub fn is_done(&self, found: usize, examined: u64) -> bool {
        let late = || found > 0 && self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        found >= self.wanted || examined >= self.patience || late()
    }
}

/// What a source of [`Negatives`] found.
#[derive(Clone, Debug, Default)]
pub struct Mined<P> {
    /// Negatives that passed every exit.
    pub samples: P,
    /// The model's score for each.
    pub scores: Vec<f64>,
    /// How many negatives the model was run on.
    pub examined: u64,
    /// How many of those passed. A source may keep only some of them, for the sake of variety.
    pub passed: u64,
    /// Where the next search should begin, or `None` if the supply is used up.
    pub next: Option<u64>,
}

/// Negatives that a function makes or fetches by number, in parallel. For tables, it returns a row as a `Vec<f32>`.
#[derive(Clone, Copy, Debug)]
pub struct Numbered<F> {
    count: u64,
    sample: F,
}

impl<X: Send, F: Fn(u64) -> X + Sync> Numbered<F> {
    /// The samples with the numbers below `count`. For an endless supply, that is `u64::MAX`.
    pub fn new(count: u64, sample: F) -> Self {
        Self { count, sample }
    }

    fn search(&self, request: &Request, evaluate: impl Fn(&X) -> Outcome + Sync) -> Mined<Vec<X>> {
        const BATCH: u64 = 4096;
        let (mut mined, mut next) = (Mined::<Vec<X>>::default(), request.start);
        while next < self.count && !request.is_done(mined.samples.len(), next - request.start) {
            let end = self.count.min(next.saturating_add(BATCH));
            let survivor = |number| {
                let sample = (self.sample)(number);
                let Outcome::Scored(score) = evaluate(&sample) else { return None };
                Some((number, sample, score))
            };
            let mut found: Vec<_> = (next..end).into_par_iter().filter_map(survivor).collect();
            let room = request.wanted - mined.samples.len();
            next = found.get(room).map_or(end, |&(number, ..)| number);
            found.truncate(room);
            for (_, sample, score) in found {
                mined.samples.push(sample);
                mined.scores.push(score);
            }
        }
        let (examined, passed) = (next - request.start, mined.samples.len() as u64);
        Mined { examined, passed, next: (next < self.count).then_some(next), ..mined }
    }
}

impl<X: Send, C: Classifier<X>, F: Fn(u64) -> X + Sync> Negatives<Vec<X>, C> for Numbered<F> {
    fn mine(&self, model: &Model<C>, request: &Request) -> Result<Mined<Vec<X>>, Error> {
        Ok(self.search(request, |sample| model.evaluate(sample)))
    }
}

impl<C: Classifier, F: Fn(u64) -> Vec<f32> + Sync> Negatives<Array2<f32>, C> for Numbered<F> {
    fn mine(&self, model: &Model<C>, request: &Request) -> Result<Mined<Array2<f32>>, Error> {
        let Mined { samples: rows, scores, examined, passed, next } =
            self.search(request, |row| model.evaluate(row.as_slice()));
        let expected = rows.first().map_or(0, Vec::len);
        let mut samples = Array2::zeros((0, expected));
        for row in &rows {
            samples.push_row(ArrayView1::from(row)).map_err(|_| Error::Width { found: row.len(), expected })?;
        }
        Ok(Mined { samples, scores, examined, passed, next })
    }
}
