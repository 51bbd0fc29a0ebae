//! The histogram search that grows every tree.
//!
//! A round of boosting multiplies the weights by one factor for each leaf and class. So the next root's histogram is
//! the scaled sum of the last leaves' histograms, and a split visits only its smaller side, whose histogram is
//! subtracted from the parent's to give the other.

mod draw;
mod features;
mod grow;
mod histogram;
mod leaves;
mod pool;
mod route;
mod rule;
mod scan;
mod thinned;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use self::draw::Draw;
pub use self::features::{ByteFeatures, Coding};
use self::grow::Grower;
use self::histogram::{Histogram, Lanes};
use self::pool::Group;
pub use self::pool::Sampling;
pub(crate) use self::thinned::Thinned;
use crate::{Error, Fit, Round, Search, Setup, Tree, Votes};

/// The deepest tree that can be learned.
pub const MAX_DEPTH: usize = 14;

/// Histograms are rebuilt from the samples once their rounding errors may have grown by this factor.
const MOST_DRIFT: f64 = 1e3;

/// The most memory that the leaves' histograms may take between rounds.
const LEAF_BYTES: usize = 96 << 20;

/// Grows a tree each round, on any [`ByteFeatures`].
pub struct TreeSearch<B: ByteFeatures> {
    source: B,
    samples: usize,
    shape: Shape,
    sampling: Option<Sampling>,
    rng: Xoshiro256PlusPlus,
    groups: Vec<Group<B::Feature>>,
    draw: Option<Draw>,
    /// Rounds until new candidates and samples are drawn.
    rounds_left: usize,
    store: Store,
    drift: f64,
}

/// What kind of tree is grown.
#[derive(Clone, Copy)]
struct Shape {
    depth: usize,
    votes: Votes,
    /// The weight of one average sample.
    prior: f64,
    /// Whether the leaves get histograms, for the next round to start from.
    keep_leaves: bool,
}

/// Histograms that outlive a round; each entry has one for every group.
#[derive(Default)]
struct Store {
    /// Those of the last tree, each with its leaf.
    leaves: Vec<(usize, Vec<Histogram>)>,
    spare: Vec<Vec<Histogram>>,
}

impl<B: ByteFeatures> TreeSearch<B> {
    /// A search for trees of at most this depth. Without `sampling` it weighs every sample.
    pub fn new(source: B, depth: usize, sampling: Option<Sampling>, setup: &Setup) -> Result<Self, Error> {
        if !(1..=MAX_DEPTH).contains(&depth) {
            return Err(Error::Depth(depth));
        }
        let prior = 1.0 / setup.targets.class_sizes().iter().sum::<usize>() as f64;
        Ok(Self {
            source,
            samples: setup.targets.len(),
            shape: Shape { depth, votes: setup.votes, prior, keep_leaves: false },
            sampling,
            rng: Xoshiro256PlusPlus::seed_from_u64(setup.seed),
            groups: Vec::new(),
            draw: None,
            rounds_left: 0,
            store: Store::default(),
            drift: 1.0,
        })
    }

    fn redraw(&mut self, round: &Round) {
        self.rounds_left = self.sampling.map_or(usize::MAX, |sampling| sampling.rounds.max(1));
        self.draw =
            self.sampling.map(|sampling| Draw::new(round.labels, round.weights, sampling.samples, &mut self.rng));
        self.groups.clear();
        self.groups = Group::pack(&self.source, self.draw.as_ref(), self.samples, &mut self.rng);
    }

    /// Whether adding up the leaves' histograms is cheaper than visiting every sample, and fits in memory.
    fn leaves_pay_off(&self) -> bool {
        let samples = self.draw.as_ref().map_or(self.samples, |draw| draw.samples.len());
        let bins = self.groups.iter().map(|group| group.bins).sum::<usize>() << self.shape.depth;
        bins < samples * self.groups.len() && 2 * bins * size_of::<Lanes>() <= LEAF_BYTES
    }

    fn grow(&mut self, round: &Round) -> Result<Fit<Tree<B::Feature>>, Error> {
        let first_round = self.groups.is_empty();
        let mut factors = round.factors.filter(|factors| factors.len() == self.store.leaves.len());
        self.drift *= factors.map_or(f64::INFINITY, |factors| factors.iter().flatten().copied().fold(1.0, f64::max));
        if self.rounds_left == 0 {
            self.redraw(round);
            factors = None;
        }
        if factors.is_none() || self.drift > MOST_DRIFT {
            (factors, self.drift) = (None, 1.0);
        }
        self.rounds_left -= 1;
        let factors_come = first_round || round.factors.is_some();
        self.shape.keep_leaves = factors_come && self.rounds_left > 0 && self.leaves_pay_off();
        Grower::new(&self.source, &self.groups, self.draw.as_ref(), self.shape, round, &mut self.store).grow(factors)
    }
}

impl<B: ByteFeatures> Search for TreeSearch<B> {
    type Classifier = Tree<B::Feature>;

    fn fit(&mut self, round: &Round) -> Result<Fit<Self::Classifier>, Error> {
        round.check(self.samples)?;
        self.grow(round)
    }
}
