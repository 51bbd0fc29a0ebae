//! Deep trees. Below the kernel's levels each row follows its own path; a strip's rows step together, so that their
//! loads overlap.

use fearless_simd::Simd;
use skewboost_weak::{Child, Tree};

use super::inputs::Inputs;
use super::kernel::{MOST_LEVELS, Question, Questions, Rows};

/// A tree whose leaves are nodes that lead back to themselves.
pub(super) struct Walk {
    top: Questions,
    /// The step at each place below the top.
    starts: Vec<u32>,
    steps: Vec<(Question, [u32; 2])>,
    /// The value of each step that is a leaf.
    values: Vec<f64>,
    levels: usize,
}

impl Walk {
    /// Takes the questions of the tree's top, what lies below them, and each leaf's value.
    pub(super) fn new(
        tree: &Tree,
        inputs: &Inputs,
        top: Questions,
        below: &[Child],
        leaves: impl Iterator<Item = f64>,
    ) -> Self {
        let nodes = tree.nodes().len() as u32;
        let index = |child: Child| child.index(nodes);
        let inner = tree.nodes().iter().map(|node| (inputs.question(node), node.children.map(index)));
        let steps = inner.chain((nodes..=2 * nodes).map(|leaf| (Question::default(), [leaf; 2]))).collect();
        let values = std::iter::repeat_n(0.0, nodes as usize).chain(leaves).collect();
        Self { top, starts: below.iter().copied().map(index).collect(), steps, values, levels: tree.depth() }
    }

    /// Adds the tree's values to the sums of one strip.
    #[inline(always)]
    pub(super) fn add_votes<S: Simd>(&self, rows: Rows<S>, sums: &mut [f64]) {
        let mut places = rows.places(&self.top).map(|place| self.starts[usize::from(place)]);
        for _ in MOST_LEVELS..self.levels {
            for (row, place) in places.iter_mut().enumerate() {
                let (question, sides) = &self.steps[*place as usize];
                *place = sides[usize::from(rows.inputs[question.input as usize].0[row] > question.last_left)];
            }
        }
        sums.iter_mut().zip(places).for_each(|(sum, place)| *sum += self.values[place as usize]);
    }
}
