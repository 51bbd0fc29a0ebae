//! Gentle trees on a table so large that a pass over its rows in every round would wait for memory.
//!
//! A *leg* of rounds runs on a large draw of the rows. The others catch up with all its trees in one pass at the end.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use skewboost_data::{Binned, Targets};

use super::draw::Draw;
use super::route::Route;
use super::rule::Cut;
use super::{Sampling, TreeSearch};
use crate::error::check_length;
use crate::{Column, Error, Fit, Node, Partition, Round, Search, Setup, Test, Tree, Votes};

/// A leg ends early once a row outside the draw may have gained this much weight.
const MOST_GAIN: f64 = 1e3;

/// No weight falls below this, which keeps subnormal floats out of the arithmetic.
const LIGHTEST: f64 = 1e-30;

/// The weight that stands for errors which the draw missed, so that their tree is not taken for perfect.
const UNSEEN: f64 = 1e-12;

/// Rows that catch up together, within the cache.
const BLOCK_ROWS: usize = 4096;

/// A search that follows the weights by itself. Its fits leave their partition empty.
pub(crate) struct Thinned {
    rows: Binned,
    depth: usize,
    /// The rows that votes come from, and those among them that splits are chosen on.
    voters: usize,
    sampling: Sampling,
    rng: Xoshiro256PlusPlus,
    /// Every row's weight at the start of the leg.
    weights: Vec<f32>,
    leg: Option<Leg>,
}

struct Leg {
    search: TreeSearch<Binned>,
    labels: Vec<bool>,
    weights: Vec<f64>,
    /// The last tree's leaves on the draw.
    partition: Partition,
    /// The trees so far, and what each multiplied the weights by.
    trees: Vec<Tree>,
    factors: Vec<Vec<[f64; 2]>>,
    gain: f64,
}

impl Thinned {
    pub(crate) fn new(rows: Binned, depth: usize, voters: usize, sampling: Sampling, seed: u64) -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { rows, depth, voters, sampling, rng, weights: Vec::new(), leg: None }
    }

    fn start_leg(&mut self, labels: &[bool]) -> Result<Leg, Error> {
        let draw = Draw::new(labels, &self.weights, self.voters, &mut self.rng);
        let (weights, targets) = (draw.weights(&self.weights), &Targets::new(draw.labels.clone())?);
        let setup = Setup { seed: self.rng.random(), ..Setup::new(targets, Votes::Gentle) };
        let search = TreeSearch::new(self.rows.select(&draw.samples)?, self.depth, Some(self.sampling), &setup)?;
        let (partition, trees, factors) = Default::default();
        Ok(Leg { search, labels: draw.labels, weights, partition, trees, factors, gain: 1.0 })
    }

    /// Applies the last round's factors, and returns the leg if it goes on.
    fn advance(&mut self, mut leg: Leg, factors: &[[f64; 2]], labels: &[bool]) -> Result<Option<Leg>, Error> {
        check_length("factors", factors.len(), leg.trees.last().map_or(0, |tree| tree.votes().len()))?;
        leg.factors.push(factors.to_vec());
        leg.gain *= factors.iter().flatten().copied().fold(1.0, f64::max);
        if leg.trees.len() < self.sampling.rounds && leg.gain < MOST_GAIN {
            leg.partition.update(&mut leg.weights, factors, |weight, factor| *weight *= factor);
            return Ok(Some(leg));
        }
        self.catch_up(&leg, labels);
        Ok(None)
    }

    fn catch_up(&mut self, leg: &Leg, labels: &[bool]) {
        let routes: Vec<_> = leg.trees.iter().map(|tree| route(&self.rows, tree)).zip(&leg.factors).collect();
        let blocks = self.weights.par_chunks_mut(BLOCK_ROWS).zip(labels.par_chunks(BLOCK_ROWS)).enumerate();
        blocks.for_each(|(block, (weights, labels))| {
            let mut products = vec![1.0; weights.len()];
            for (route, factors) in &routes {
                let leaves = route.leaves(block * BLOCK_ROWS..block * BLOCK_ROWS + weights.len());
                for ((product, leaf), &label) in products.iter_mut().zip(leaves).zip(labels) {
                    *product *= factors[usize::from(leaf)][usize::from(label)];
                }
            }
            weights
                .iter_mut()
                .zip(products)
                .for_each(|(weight, product)| *weight = narrow(f64::from(*weight), product));
        });
    }

    fn errs_anywhere(&self, tree: &Tree, labels: &[bool]) -> bool {
        let route = route(&self.rows, tree);
        (0..labels.len()).into_par_iter().step_by(BLOCK_ROWS).any(|start| {
            let rows = start..labels.len().min(start + BLOCK_ROWS);
            let is_wrong = |(row, leaf): (usize, u16)| {
                (tree.votes()[usize::from(leaf)] >= 0.0) != labels[row] && self.weights[row] > 0.0
            };
            rows.clone().zip(route.leaves(rows)).any(is_wrong)
        })
    }
}

impl Search for Thinned {
    type Classifier = Tree;

    fn fit(&mut self, round: &Round) -> Result<Fit<Tree>, Error> {
        round.check(self.rows.codes(0).len())?;
        let going_on = match self.leg.take().zip(round.factors) {
            Some((leg, factors)) => self.advance(leg, factors, round.labels)?,
            None => {
                self.weights = round.weights.par_iter().map(|&weight| narrow(weight, 1.0)).collect();
                None
            }
        };
        let factors = round.factors.filter(|_| going_on.is_some());
        let leg = going_on.map_or_else(|| self.start_leg(round.labels), Ok)?;
        let leg = self.leg.insert(leg);
        let mut fit = leg.search.fit(&Round { labels: &leg.labels, weights: &leg.weights, factors })?;
        leg.partition = std::mem::take(&mut fit.partition);
        leg.trees.push(fit.classifier.clone());
        if fit.error() == 0.0 && self.errs_anywhere(&fit.classifier, round.labels) {
            fit.leaf_weights.as_flattened_mut().iter_mut().for_each(|weight| *weight = weight.max(UNSEEN));
        }
        Ok(fit)
    }
}

/// A weight times a factor. A weight of zero stays zero.
fn narrow(weight: f64, factor: f64) -> f32 {
    if weight > 0.0 { (weight * factor).clamp(LIGHTEST, 1.0 / LIGHTEST) as f32 } else { 0.0 }
}

fn route<'a>(rows: &'a Binned, tree: &Tree) -> Route<'a> {
    let cut = |&Node { feature: Column(column), test, .. }: &Node| {
        let Test::Below { threshold, missing_left } = test else { unreachable!("columns are ordered") };
        let code = 1 + rows.edges(column).partition_point(|&edge| edge <= threshold) as u8;
        (rows.codes(column), Cut { code, missing_left })
    };
    Route::new(tree, tree.nodes().iter().map(cut))
}
