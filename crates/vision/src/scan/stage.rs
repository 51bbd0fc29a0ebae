//! One stage of a cascade, compiled for one layout and run on the windows of a tile that are still alive.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x8, i32x8, mask32x8, u8x32, u32x8};
use skewboost_boost::Term;
use skewboost_weak::{ByteSet, Child, Test, Tree};

use super::tile::{Run, Tile};
use crate::features::Family;
use crate::integral::Layout;
use crate::lanes::{LANES, Lanes};

/// Runs that go through a stage together, so that they share the reading of each node.
const TOGETHER: usize = 4;

/// A node of a tree. While a window walks a tree, its lane holds the bits of a vote or, as a NaN, a node's number.
struct Node<F: Family> {
    feature: F::Placed,
    threshold: f32,
    set: ByteSet,
    /// What the lanes that have reached this node hold.
    mark: i32,
    /// What they hold afterwards, on the left and on the right.
    sides: [f32; 2],
}

impl<F: Family> Node<F> {
    fn all_of(tree: &Tree<F>, layout: &Layout) -> impl Iterator<Item = Self> {
        let mark = |node: u32| f32::from_bits(f32::NAN.to_bits() | node);
        tree.nodes().iter().zip(0..).map(move |(node, number)| {
            let (threshold, set) = match node.test {
                Test::Below { threshold, .. } => (threshold, ByteSet::default()),
                Test::In(set) => (0.0, set),
            };
            let sides = node.children.map(|child| match child {
                Child::Node(next) => mark(next),
                Child::Leaf(leaf) => tree.votes()[leaf as usize],
            });
            Self { feature: node.feature.place(layout), threshold, set, mark: mark(number).to_bits() as i32, sides }
        })
    }

    /// Where each window would go from this node.
    #[inline(always)]
    fn ask<S: Simd, const N: usize>(&self, lanes: &Lanes<S, N>) -> [f32x8<S>; N] {
        let (left, right) = (f32x8::splat(lanes.simd, self.sides[0]), f32x8::splat(lanes.simd, self.sides[1]));
        let mut values = F::measure(&self.feature, lanes);
        for value in &mut values {
            let goes_left =
                if F::CODED { contains(lanes.simd, &self.set, *value) } else { value.simd_lt(self.threshold) };
            *value = goes_left.select(left, right);
        }
        values
    }
}

#[inline(always)]
fn contains<S: Simd>(simd: S, set: &ByteSet, codes: f32x8<S>) -> mask32x8<S> {
    let codes: i32x8<S> = codes.to_int();
    let bytes: u8x32<S> = u32x8::load_array(simd, set.0.map(u32::to_le)).bitcast();
    // Only the low byte of each lane matters.
    let byte: i32x8<S> = bytes.swizzle_dyn((codes >> 3).to_bytes()).bitcast();
    (byte << ((codes & 7) ^ 31)).simd_lt(0)
}

/// The weak classifiers between two exits, and the second exit.
pub(super) struct Stage<F: Family> {
    /// The root of each tree, and how many of `branches` follow it.
    roots: Vec<(Node<F>, usize)>,
    branches: Vec<Node<F>>,
    /// Whether the sum goes on from the stage before.
    carries: bool,
    threshold: f64,
}

impl<F: Family> Stage<F> {
    pub(super) fn new(terms: &[Term<Tree<F>>], carries: bool, threshold: f64, layout: &Layout) -> Self {
        let (mut roots, mut branches) = (Vec::with_capacity(terms.len()), Vec::new());
        for Term { classifier: tree, .. } in terms {
            let mut nodes = Node::all_of(tree, layout);
            roots.extend(nodes.next().map(|root| (root, tree.nodes().len() - 1)));
            branches.extend(nodes);
        }
        Self { roots, branches, carries, threshold }
    }

    /// Adds the stage's votes to the sums of the windows in `runs`, and drops those that fall below the exit.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(&self, simd: S, layout: &Layout, sums: &[i32], runs: &[Run], tile: &mut Tile) {
        let (groups, rest) = runs.as_chunks::<TOGETHER>();
        for group in groups {
            self.apply_to(simd, layout, sums, group, tile);
        }
        for &run in rest {
            self.apply_to(simd, layout, sums, &[run], tile);
        }
    }

    #[inline(always)]
    fn apply_to<S: Simd, const N: usize>(
        &self,
        simd: S,
        layout: &Layout,
        sums: &[i32],
        runs: &[Run; N],
        tile: &mut Tile,
    ) {
        let (mut starts, mut norms) = ([0; N], [f32x8::splat(simd, 1.0); N]);
        // Votes are added as `f64`, one by one, because OpenCV's boxes depend on it.
        let mut scores = [f64x8::splat(simd, 0.0); N];
        for (n, run) in runs.iter().enumerate() {
            starts[n] = layout.window_at(run.column(), run.row());
            if F::NORMALISED {
                norms[n] = f32x8::from_slice(simd, &tile.norms[run.row()][run.column()..][..LANES]);
            }
            if self.carries {
                scores[n] = f64x8::from_slice(simd, &tile.scores[run.row()][run.column()..][..LANES]);
            }
        }
        let lanes = Lanes::new(simd, sums, starts, layout.reach(), norms);
        let mut branches = self.branches.iter();
        for (root, followers) in &self.roots {
            let mut votes = root.ask(&lanes);
            for node in branches.by_ref().take(*followers) {
                let next = node.ask(&lanes);
                for n in 0..N {
                    votes[n] = votes[n].bitcast::<i32x8<S>>().simd_eq(node.mark).select(next[n], votes[n]);
                }
            }
            for n in 0..N {
                let (low, high) = votes[n].widen();
                scores[n] += low.combine(high);
            }
        }
        for n in 0..N {
            let (row, column) = (runs[n].row(), runs[n].column());
            scores[n].store_slice(&mut tile.scores[row][column..][..LANES]);
            tile.alive[row] &= !(scores[n].simd_lt(self.threshold).to_bitmask() << column);
        }
    }
}
