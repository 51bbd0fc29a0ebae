//! Trees laid out for the vector kernel, and the blocks of rows that it is run on.

use fearless_simd::{Level, dispatch};
use ndarray::s;
use rayon::prelude::*;
use skewboost_data::{Table, column_slice};
use skewboost_weak::{Child, Test, Tree};

use super::kernel::{self, MOST_LEVELS, Question, Run, STRIP_ROWS, Strip};
use super::walk::Walk;
use super::{UNIT, rounded};

/// Rows are copied a block at a time, of about this many values.
const BLOCK_VALUES: usize = 1 << 14;

/// Shallow trees filled out to complete ones, and the others as they are.
pub(super) struct Forest {
    /// The runs of each depth, from 1.
    runs: [Vec<Run>; MOST_LEVELS],
    walks: Vec<Walk>,
    /// The columns that are read, and each column's place among them.
    columns: Vec<usize>,
    places: Vec<Option<u32>>,
}

impl Forest {
    pub(super) fn new(width: usize) -> Self {
        Self { runs: Default::default(), walks: Vec::new(), columns: Vec::new(), places: vec![None; width] }
    }

    /// Takes the tree in, if it is made of cuts.
    pub(super) fn try_add(&mut self, tree: &Tree, coefficient: f64) -> bool {
        let units = |vote: f32| rounded(coefficient * f64::from(vote)) / UNIT;
        let reach = tree.votes().iter().map(|&vote| units(vote).abs()).fold(0.0, f64::max);
        let is_cut = |test| matches!(test, Test::Below { threshold, .. } if !threshold.is_nan());
        let readable = tree.nodes().iter().all(|node| is_cut(node.test) && node.feature.0 < self.places.len());
        let levels = levels(tree);
        if !readable || levels == 0 {
            return false;
        }
        if levels > MOST_LEVELS || reach > f64::from(i32::MAX) {
            let questions = (0..tree.nodes().len() as u32).map(|node| self.question(tree, Child::Node(node))).collect();
            self.walks.push(Walk::new(tree, levels, questions, tree.votes().iter().map(|&vote| units(vote) * UNIT)));
            return true;
        }
        let mut level = vec![Child::Node(0)];
        let mut questions = Vec::new();
        for _ in 0..levels {
            questions.extend(level.iter().map(|&at| self.question(tree, at)));
            level = level.iter().flat_map(|&at| children(tree, at)).collect();
        }
        let leaf = |at: &Child| if let Child::Leaf(leaf) = *at { units(tree.votes()[leaf as usize]) as i32 } else { 0 };
        let runs = &mut self.runs[levels - 1];
        if runs.last().is_none_or(|run| run.reach + reach > f64::from(i32::MAX)) {
            runs.push(Run::default());
        }
        runs.last_mut().map(|run| run.push(questions, level.iter().map(leaf), reach)).is_some()
    }

    /// A leaf above the last level gets a question whose answer does not matter.
    fn question(&mut self, tree: &Tree, at: Child) -> Question {
        let Child::Node(node) = at else { return Question::default() };
        let node = &tree.nodes()[node as usize];
        let Test::Below { threshold, missing_left } = node.test else { return Question::default() };
        let place = *self.places[node.feature.0].get_or_insert_with(|| {
            self.columns.push(node.feature.0);
            self.columns.len() as u32 - 1
        });
        Question { input: 2 * place + u32::from(!missing_left), threshold }
    }

    pub(super) fn add_votes(&self, table: &Table, sums: &mut [f64]) {
        if self.columns.is_empty() {
            return;
        }
        let table = table.view();
        // A power of two, so that a mask can pick an input.
        let inputs = (2 * self.columns.len()).next_power_of_two();
        let strips = (BLOCK_VALUES / STRIP_ROWS / self.columns.len()).clamp(1, 16);
        let block_rows = strips * STRIP_ROWS;
        let buffers = || (vec![Strip::default(); strips * inputs], vec![0.0; block_rows]);
        sums.par_chunks_mut(block_rows).enumerate().for_each_init(buffers, |(values, column), (block, sums)| {
            let rows = table.slice(s![block * block_rows..block * block_rows + sums.len(), ..]);
            dispatch!(Level::new(), simd => {
                let mut has_missing = false;
                for (place, &source) in self.columns.iter().enumerate() {
                    let column = column_slice(&rows, source, column);
                    for (strip, values) in column.chunks(STRIP_ROWS).zip(values.chunks_exact_mut(inputs)) {
                        has_missing |= values[2 * place].load(strip);
                    }
                }
                let mask = kernel::complete_inputs(values, inputs, has_missing);
                for (values, sums) in values.chunks_exact(inputs).zip(sums.chunks_mut(STRIP_ROWS)) {
                    kernel::add_votes(simd, &self.runs, values, mask, sums);
                }
                for walk in &self.walks {
                    let strips = values.chunks_exact(inputs).zip(sums.chunks_mut(STRIP_ROWS));
                    strips.for_each(|(values, sums)| walk.add_votes(values, mask, sums));
                }
            });
        });
    }
}

fn children(tree: &Tree, at: Child) -> [Child; 2] {
    if let Child::Node(node) = at { tree.nodes()[node as usize].children } else { [at; 2] }
}

/// The most questions on the way to a leaf.
fn levels(tree: &Tree) -> usize {
    let mut below = vec![0; tree.nodes().len()];
    for (index, node) in tree.nodes().iter().enumerate().rev() {
        let [left, right] =
            node.children.map(|child| if let Child::Node(node) = child { below[node as usize] } else { 0 });
        below[index] = 1 + left.max(right);
    }
    below.first().copied().unwrap_or(0)
}
