//! Stumps and trees on the columns of a table.

use std::borrow::Cow;
use std::fmt;

use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};
use skewboost_data::{Binned, Table, Targets};

use crate::search::Thinned;
use crate::{ByteFeatures, Coding, Column, Error, Sampling, Search, Setup, Tree, TreeSearch, Votes, WeakLearner};

/// The size of the draw that gentle votes come from, on a table of millions of rows.
const VOTERS: usize = 1 << 19;

/// Learns one cut of one column: [`Trees`] of depth 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stump;

/// Learns decision trees on the columns of a table. Each split learns which side missing values take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trees {
    depth: usize,
}

impl Trees {
    /// Trees with at most this many questions on the way to a leaf, from 1 to [`MAX_DEPTH`](crate::MAX_DEPTH).
    pub const fn depth(depth: usize) -> Self {
        Self { depth }
    }

    /// Gentle trees choose their splits on a weighted draw of a large table. Discrete trees are exact.
    fn sampling(setup: &Setup) -> Option<Sampling> {
        let rows: usize = setup.targets.class_sizes().iter().sum();
        let samples = (rows / 32).clamp(16_384, 65_536);
        (setup.votes == Votes::Gentle && rows > 2 * samples).then_some(Sampling { samples, rounds: 20 })
    }
}

impl Default for Trees {
    fn default() -> Self {
        Self::depth(3)
    }
}

impl fmt::Display for Trees {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.depth == 1 { f.write_str("stumps") } else { write!(f, "trees of depth {}", self.depth) }
    }
}

impl WeakLearner for Trees {
    type Classifier = Tree;

    fn prepare<'a>(
        &'a self,
        table: &'a Table,
        setup: &Setup,
    ) -> Result<Box<dyn Search<Classifier = Tree> + 'a>, Error> {
        let bin = if setup.labels_change { Binned::for_any_labels } else { Binned::new };
        let (rows, sampling) = (bin(table, setup.targets)?, Self::sampling(setup));
        Ok(match sampling.filter(|_| !setup.needs_leaves && !setup.labels_change && table.nrows() > 4 * VOTERS) {
            Some(sampling) => Box::new(Thinned::new(rows, self.depth, VOTERS, sampling, setup.seed)),
            None => Box::new(TreeSearch::new(rows, self.depth, sampling, setup)?),
        })
    }

    /// Deeper trees overfit sooner and take smaller steps; more data allows larger ones.
    fn gentle_shrinkage(&self, targets: &Targets) -> Option<f64> {
        let (least, from_rows) = match self.depth {
            1 => (0.2, 180.0),
            2 => (0.15, 2000.0),
            _ => (0.1, 2000.0),
        };
        Some((least * (targets.rarer_class_size() as f64 / from_rows).sqrt()).clamp(least, 0.8))
    }
}

impl WeakLearner for Stump {
    type Classifier = Tree;

    fn prepare<'a>(
        &'a self,
        table: &'a Table,
        setup: &Setup,
    ) -> Result<Box<dyn Search<Classifier = Tree> + 'a>, Error> {
        const { &Trees::depth(1) }.prepare(table, setup)
    }

    fn gentle_shrinkage(&self, targets: &Targets) -> Option<f64> {
        Trees::depth(1).gentle_shrinkage(targets)
    }
}

impl ByteFeatures for Binned {
    type Feature = Column;

    const CODING: Coding = Coding::Ordered;

    fn candidates(&self, _rng: &mut Xoshiro256PlusPlus) -> Vec<Column> {
        (0..self.columns()).map(Column).collect()
    }

    fn largest_code(&self, column: &Column) -> u8 {
        self.edges(column.0).len() as u8 + 1
    }

    fn threshold(&self, column: &Column, code: u8) -> f32 {
        self.edges(column.0).get(usize::from(code).wrapping_sub(2)).copied().unwrap_or(f32::MIN)
    }

    fn codes(&self, column: &Column) -> Cow<'_, [u8]> {
        self.codes(column.0).into()
    }

    fn coder(&self, samples: &[u32]) -> impl Fn(&Column, &mut [u8]) + Sync {
        move |column, out| {
            let codes = self.codes(column.0);
            out.iter_mut().zip(samples).for_each(|(out, &sample)| *out = codes[sample as usize]);
        }
    }
}
