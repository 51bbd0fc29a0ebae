//! Sending samples down a finished tree of cuts.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::rule::Cut;
use crate::{Node, Tree};

/// Splitting passes over the samples once for each node. With more nodes it is quicker to follow each sample's path.
const MOST_SPLITS: usize = 100;

/// Samples whose leaves so far stay in the fastest cache.
const BLOCK: usize = 4096;

/// A tree as it was grown: a node's left side keeps its leaf, and the right side of node n starts leaf n + 1.
pub(super) struct Route<'a> {
    /// Each leaf follows the nodes, as a step that leads back to itself.
    steps: Vec<Step<'a>>,
    nodes: usize,
    levels: usize,
}

#[derive(Clone, Copy)]
struct Step<'a> {
    codes: &'a [u8],
    cut: Cut,
    next: [u16; 2],
    /// The leaf that it splits.
    leaf: u16,
}

impl<'a> Route<'a> {
    /// Takes each node's cut, with its feature's code for every sample.
    pub(super) fn new<F>(tree: &Tree<F>, cuts: impl Iterator<Item = (&'a [u8], Cut)>) -> Self {
        let nodes = tree.nodes().len();
        let next = |node: &Node<F>| node.children.map(|child| child.index(nodes as u32) as u16);
        let step = |((codes, cut), node)| Step { codes, cut, next: next(node), leaf: 0 };
        let mut steps: Vec<Step> = cuts.zip(tree.nodes()).map(step).collect();
        if let Some(&root) = steps.first() {
            steps.extend((nodes..=2 * nodes).map(|leaf| Step { next: [leaf as u16; 2], ..root }));
        }
        for node in 0..nodes {
            let Step { next: [left, right], leaf, .. } = steps[node];
            (steps[usize::from(left)].leaf, steps[usize::from(right)].leaf) = (leaf, node as u16 + 1);
        }
        Self { steps, nodes, levels: tree.depth() }
    }

    /// The leaf of each of these samples.
    pub(super) fn leaves(&self, samples: Range<usize>) -> Vec<u16> {
        let mut leaves = vec![0; samples.len()];
        for (start, leaves) in samples.step_by(BLOCK).zip(leaves.chunks_mut(BLOCK)) {
            if self.nodes <= MOST_SPLITS {
                dispatch!(Level::new(), _ => self.split(start, leaves));
            } else {
                self.follow(start, leaves);
            }
        }
        leaves
    }

    #[inline(always)]
    fn split(&self, start: usize, leaves: &mut [u16]) {
        let bytes = &mut [0u8; BLOCK][..leaves.len()];
        for (&Step { codes, cut, leaf, .. }, new_leaf) in self.steps[..self.nodes].iter().zip(1u8..) {
            for (at, &code) in bytes.iter_mut().zip(&codes[start..]) {
                // Leaves only ever rise, and a maximum needs no branch.
                let moves = u8::from((*at == leaf as u8) & cut.goes_right(code));
                *at = (*at).max(moves.wrapping_neg() & new_leaf);
            }
        }
        leaves.iter_mut().zip(bytes).for_each(|(leaf, byte)| *leaf = u16::from(*byte));
    }

    fn follow(&self, start: usize, places: &mut [u16]) {
        for (start, places) in (start..).step_by(256).zip(places.chunks_mut(256)) {
            for _ in 0..self.levels {
                for (sample, place) in (start..).zip(&mut *places) {
                    let Step { codes, cut, next, .. } = &self.steps[usize::from(*place)];
                    *place = next[usize::from(cut.goes_right(codes[sample]))];
                }
            }
            places.iter_mut().for_each(|place| *place -= self.nodes as u16);
        }
    }
}
