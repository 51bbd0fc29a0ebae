//! Scoring many rows at once. A tree answers each of its questions for a whole block of rows, in vector lanes.

use fearless_simd::{Level, dispatch, f32x8, f64x4, mask32x8, prelude::*};
use ndarray::s;
use rayon::prelude::*;
use skewboost_data::{Samples, Table, copy_column};
use skewboost_weak::{Child, Classifier, Test, Tree};

use crate::{Model, Term};

const BLOCK_ROWS: usize = 128;

/// A larger tree is quicker to walk row by row than to evaluate whole.
const MOST_NODES: usize = 128;

/// Fewer rows would leave most of a block empty.
const FEWEST_ROWS: usize = 8;

/// A value for each row of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([[f32; 8]; BLOCK_ROWS / 8]);

const EMPTY: Block = Block([[0.0; 8]; BLOCK_ROWS / 8]);

pub(crate) fn scores<C: Classifier>(model: &Model<C>, table: &Table) -> Vec<f64> {
    if !model.exits().is_empty() {
        return table.measure(|_, row| model.score(row));
    }
    let mut scores = vec![0.0; table.nrows()];
    add_votes(model.terms(), table, &mut scores);
    scores.iter_mut().for_each(|score| *score += model.bias());
    scores
}

/// Adds the terms' values, in order, to each row's sum.
pub(crate) fn add_votes<C: Classifier>(terms: &[Term<C>], table: &Table, sums: &mut [f64]) {
    for terms in terms.chunk_by(|a, b| cuts_only(a).is_some() == cuts_only(b).is_some()) {
        if sums.len() >= FEWEST_ROWS && cuts_only(&terms[0]).is_some() {
            Forest::new(terms, table.ncols()).add_votes(table, sums);
        } else {
            let before = &*sums;
            let after = table.measure(|i, row| terms.iter().fold(before[i], |sum, term| sum + term.value(row)));
            sums.copy_from_slice(&after);
        }
    }
}

fn cuts_only<C: Classifier>(term: &Term<C>) -> Option<&Tree> {
    term.classifier.as_tree().filter(|tree| tree.nodes().iter().all(|node| matches!(node.test, Test::Below { .. })))
}

/// Trees, and the columns that they read.
struct Forest<'a> {
    trees: Vec<(&'a Tree, f64)>,
    columns: Vec<usize>,
    /// For each column of the table that is read: its place among `columns`.
    places: Vec<usize>,
}

impl<'a> Forest<'a> {
    fn new<C: Classifier>(terms: &'a [Term<C>], width: usize) -> Self {
        let trees: Vec<_> =
            terms.iter().filter_map(|term| Some((term.classifier.as_tree()?, term.coefficient))).collect();
        let mut places = vec![usize::MAX; width];
        trees.iter().flat_map(|(tree, _)| tree.nodes()).for_each(|node| places[node.feature.0] = 0);
        let columns: Vec<usize> = (0..width).filter(|&column| places[column] == 0).collect();
        columns.iter().enumerate().for_each(|(place, &column)| places[column] = place);
        Self { trees, columns, places }
    }

    fn add_votes(&self, table: &Table, sums: &mut [f64]) {
        let table = table.view();
        let most_nodes = self.trees.iter().map(|(tree, _)| tree.nodes().len().min(MOST_NODES)).max().unwrap_or(0);
        let buffers = || (vec![EMPTY; self.columns.len()], vec![EMPTY; most_nodes]);
        let blocks = sums.par_chunks_mut(BLOCK_ROWS).enumerate().with_min_len(8);
        blocks.for_each_init(buffers, |(values, votes), (block, sums)| {
            let rows = table.slice(s![block * BLOCK_ROWS..block * BLOCK_ROWS + sums.len(), ..]);
            for (&column, values) in self.columns.iter().zip(values.iter_mut()) {
                copy_column(&rows, column, values.0.as_flattened_mut());
            }
            let mut padded = [[0.0; 8]; BLOCK_ROWS / 8];
            padded.as_flattened_mut()[..sums.len()].copy_from_slice(sums);
            dispatch!(Level::new(), simd => for &(tree, coefficient) in &self.trees {
                self.add_tree(simd, tree, coefficient, values, votes, &mut padded);
            });
            sums.copy_from_slice(&padded.as_flattened()[..sums.len()]);
        });
    }

    /// Works from the last node to the root; `votes[n]` gets the vote of each row that starts from node `n`.
    #[inline(always)]
    fn add_tree<S: Simd>(
        &self,
        simd: S,
        tree: &Tree,
        coefficient: f64,
        values: &[Block],
        votes: &mut [Block],
        sums: &mut [[f64; 8]; BLOCK_ROWS / 8],
    ) {
        let nodes = tree.nodes();
        if nodes.is_empty() || nodes.len() > MOST_NODES {
            for (row, sum) in sums.as_flattened_mut().iter_mut().enumerate() {
                *sum +=
                    coefficient * f64::from(tree.walk(|column| values[self.places[column.0]].0.as_flattened()[row]));
            }
            return;
        }
        for (index, node) in nodes.iter().enumerate().rev() {
            let Test::Below { threshold, missing_left } = node.test else { continue };
            let (own, later) = votes.split_at_mut(index + 1);
            let side = |child| match child {
                Child::Leaf(leaf) => Side::Leaf(f32x8::splat(simd, tree.votes()[leaf as usize])),
                Child::Node(node) => Side::Node(&later[node as usize - index - 1]),
            };
            let values = &values[self.places[node.feature.0]];
            let question = Question { simd, values, threshold, missing_left, sides: node.children.map(side) };
            if index > 0 {
                question.answer(
                    #[inline(always)]
                    |i, votes| votes.store_slice(&mut own[index].0[i]),
                );
            } else {
                question.answer(
                    #[inline(always)]
                    |i, votes| {
                        let (low, high) = votes.widen();
                        for (votes, sums) in [low, high].into_iter().zip(sums[i].chunks_exact_mut(4)) {
                            (votes * coefficient + f64x4::from_slice(simd, sums)).store_slice(sums);
                        }
                    },
                );
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Side<'a, S: Simd> {
    Leaf(f32x8<S>),
    Node(&'a Block),
}

/// One node, put to a block of rows.
struct Question<'a, S: Simd> {
    simd: S,
    values: &'a Block,
    threshold: f32,
    missing_left: bool,
    sides: [Side<'a, S>; 2],
}

impl<S: Simd> Question<'_, S> {
    /// Hands `take` the votes of each eight rows. The cases are told apart out here, to keep the loop free of branches.
    #[inline(always)]
    fn answer(&self, take: impl FnMut(usize, f32x8<S>)) {
        let [left, right] = self.sides;
        // A comparison with a missing value fails, so the side that it takes is the one that is not asked for.
        if self.missing_left {
            self.choose(
                #[inline(always)]
                |values| values.simd_ge(self.threshold),
                right,
                left,
                take,
            );
        } else {
            self.choose(
                #[inline(always)]
                |values| values.simd_lt(self.threshold),
                left,
                right,
                take,
            );
        }
    }

    #[inline(always)]
    fn choose(
        &self,
        test: impl Fn(f32x8<S>) -> mask32x8<S>,
        yes: Side<S>,
        no: Side<S>,
        mut take: impl FnMut(usize, f32x8<S>),
    ) {
        macro_rules! each {
            ($i:ident => $yes:expr, $no:expr) => {
                for $i in 0..BLOCK_ROWS / 8 {
                    take($i, test(self.load(self.values, $i)).select($yes, $no));
                }
            };
        }
        match (yes, no) {
            (Side::Leaf(yes), Side::Leaf(no)) => each!(i => yes, no),
            (Side::Leaf(yes), Side::Node(no)) => each!(i => yes, self.load(no, i)),
            (Side::Node(yes), Side::Leaf(no)) => each!(i => self.load(yes, i), no),
            (Side::Node(yes), Side::Node(no)) => each!(i => self.load(yes, i), self.load(no, i)),
        }
    }

    #[inline(always)]
    fn load(&self, block: &Block, i: usize) -> f32x8<S> {
        f32x8::from_slice(self.simd, &block.0[i])
    }
}
