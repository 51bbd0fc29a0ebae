//! Trees laid out for the vector kernel, and the blocks of rows that it is run on.

use fearless_simd::{Level, dispatch};
use ndarray::s;
use rayon::prelude::*;
use skewboost_data::{Ladder, Samples, Table};
use skewboost_weak::{Child, Classifier, Node, Test, Tree};

use super::inputs::Inputs;
use super::kernel::{MOST_LEVELS, Question, Questions, Rows, Run, STRIP_ROWS, Strip};
use super::walk::Walk;
use super::{rounded, sum};
use crate::Term;

/// Shallow trees filled out to complete ones, and deep ones as they are.
pub(super) struct Forest {
    inputs: Inputs,
    /// The runs of each depth, from 1.
    runs: [Vec<Run>; MOST_LEVELS],
    walks: Vec<Walk>,
    /// The terms that are not laid out, and are scored row by row.
    others: Vec<usize>,
    pub(super) level: Level,
}

/// A term that is a tree of cuts.
#[derive(Clone, Copy)]
struct Member<'a> {
    tree: &'a Tree,
    coefficient: f64,
    levels: usize,
}

impl<'a> Member<'a> {
    fn new<C: Classifier>(term: &'a Term<C>, width: usize) -> Option<Self> {
        let tree = term.classifier.as_tree()?;
        let member = Self { tree, coefficient: term.coefficient, levels: tree.depth().max(1) };
        let is_cut = |node: &Node| matches!(node.test, Test::Below { threshold, .. } if !threshold.is_nan());
        let is_readable = tree.nodes().iter().all(|node| is_cut(node) && node.feature.0 < width);
        (is_readable && member.values().all(|value| value.abs() <= Run::LARGEST_VALUE)).then_some(member)
    }

    fn value(self, leaf: usize) -> f64 {
        rounded(self.coefficient * f64::from(self.tree.votes()[leaf]))
    }

    fn values(self) -> impl Iterator<Item = f64> {
        (0..self.tree.votes().len()).map(move |leaf| self.value(leaf))
    }

    /// Pushes the kernel's levels, and returns what lies below them. A leaf among them gets questions whose answers do
    /// not matter.
    fn lay_out(self, inputs: &Inputs, questions: &mut Questions) -> Vec<Child> {
        let node = |at: Child| if let Child::Node(node) = at { self.tree.nodes().get(node as usize) } else { None };
        let question = |&at: &Child| node(at).map_or_else(Question::default, |node| inputs.question(node));
        let mut level = vec![if self.tree.nodes().is_empty() { Child::Leaf(0) } else { Child::Node(0) }];
        for _ in 0..self.levels.min(MOST_LEVELS) {
            questions.push_level(&level.iter().map(question).collect::<Vec<_>>());
            level = level.into_iter().flat_map(|at| node(at).map_or([at; 2], |node| node.children)).collect();
        }
        level
    }
}

impl Forest {
    pub(super) fn new<C: Classifier>(terms: &[Term<C>], width: usize) -> Self {
        let (mut members, mut others) = (Vec::new(), Vec::new());
        for (index, term) in terms.iter().enumerate() {
            match Member::new(term, width) {
                Some(member) => members.push(member),
                None => others.push(index),
            }
        }
        let inputs = Inputs::new(members.iter().flat_map(|member| member.tree.nodes()));
        let runs = std::array::from_fn(|depth| {
            let alike: Vec<Member> = members.iter().copied().filter(|member| member.levels == depth + 1).collect();
            let per_run = Run::MOST_BUNCHES * Run::trees_per_bunch(depth + 1);
            alike.chunks(per_run).map(|members| run(members, &inputs)).collect()
        });
        let walk = |member: &Member| {
            let mut top = Questions::default();
            let below = member.lay_out(&inputs, &mut top);
            Walk::new(member.tree, &inputs, top, &below, member.values())
        };
        let walks = members.iter().filter(|member| member.levels > MOST_LEVELS).map(walk).collect();
        Self { inputs, runs, walks, others, level: Level::new() }
    }

    /// Adds the values of the terms that it was made from, and then the bias, to each row's sum.
    pub(super) fn add_votes<C: Classifier>(&self, terms: &[Term<C>], table: &Table, bias: f64, sums: &mut [f64]) {
        if !self.others.is_empty() {
            let rest = table.measure(|_, row| sum(self.others.iter().map(|&term| &terms[term]), row));
            sums.iter_mut().zip(rest).for_each(|(sum, rest)| *sum += rest);
        }
        self.add_trees(table, bias, sums);
    }

    fn add_trees(&self, table: &Table, bias: f64, sums: &mut [f64]) {
        let (table, per_strip) = (table.view(), self.inputs.per_strip());
        let strips = table.nrows().min(Ladder::BLOCK_ROWS).div_ceil(STRIP_ROWS);
        let buffer = || vec![Strip::default(); strips * per_strip];
        sums.par_chunks_mut(Ladder::BLOCK_ROWS).enumerate().for_each_init(buffer, |strips, (block, sums)| {
            let start = block * Ladder::BLOCK_ROWS;
            dispatch!(self.level, simd => {
                self.inputs.load(simd, &table.slice(s![start..start + sums.len(), ..]), strips);
                for (inputs, sums) in strips.chunks_exact(per_strip).zip(sums.chunks_mut(STRIP_ROWS)) {
                    Rows { simd, inputs }.add_votes(&self.runs, sums);
                }
                for walk in &self.walks {
                    for (inputs, sums) in strips.chunks_exact(per_strip).zip(sums.chunks_mut(STRIP_ROWS)) {
                        walk.add_votes(Rows { simd, inputs }, sums);
                    }
                }
                sums.iter_mut().for_each(|sum| *sum += bias);
            });
        });
    }
}

/// Lays out trees of one depth.
fn run(members: &[Member], inputs: &Inputs) -> Run {
    let (mut run, per_bunch) = (Run::default(), Run::trees_per_bunch(members[0].levels));
    for bunch in members.chunks(per_bunch) {
        let filler = std::iter::repeat(Member { coefficient: 0.0, ..bunch[0] });
        let mut values = vec![0.0];
        for member in bunch.iter().copied().chain(filler).take(per_bunch) {
            let leaves = member.lay_out(inputs, &mut run.questions);
            let value = |at: &Child| if let Child::Leaf(leaf) = *at { member.value(leaf as usize) } else { 0.0 };
            values = values.iter().flat_map(|before| leaves.iter().map(move |at| before + value(at))).collect();
        }
        run.push_values(&values);
    }
    run
}
