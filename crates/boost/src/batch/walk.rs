//! Deep trees, in which each row follows its own path. A strip's rows step together, so their loads overlap.

use skewboost_weak::{Child, Tree};

use super::kernel::{Question, STRIP_ROWS, Strip};

/// A tree whose leaves are nodes that lead back to themselves.
pub(super) struct Walk {
    steps: Vec<(Question, [u32; 2])>,
    /// The value of each step that is a leaf.
    values: Vec<f64>,
    levels: usize,
}

impl Walk {
    /// Takes each node's question and each leaf's value.
    pub(super) fn new(tree: &Tree, levels: usize, questions: Vec<Question>, leaves: impl Iterator<Item = f64>) -> Self {
        let nodes = tree.nodes().len() as u32;
        let index = |child| match child {
            Child::Node(node) => node,
            Child::Leaf(leaf) => nodes + leaf,
        };
        let inner =
            questions.into_iter().zip(tree.nodes()).map(|(question, node)| (question, node.children.map(index)));
        let steps = inner.chain((nodes..=2 * nodes).map(|leaf| (Question::default(), [leaf; 2]))).collect();
        Self { steps, values: std::iter::repeat_n(0.0, nodes as usize).chain(leaves).collect(), levels }
    }

    /// Adds the tree's values to the sums of one strip, whose inputs are those of the kernel.
    pub(super) fn add_votes(&self, inputs: &[Strip], input_mask: usize, sums: &mut [f64]) {
        let mut places = [0; STRIP_ROWS];
        for _ in 0..self.levels {
            for (row, place) in places.iter_mut().enumerate() {
                let (question, sides) = &self.steps[*place as usize];
                *place = sides[usize::from(question.threshold <= inputs[question.input as usize & input_mask].0[row])];
            }
        }
        sums.iter_mut().zip(places).for_each(|(sum, place)| *sum += self.values[place as usize]);
    }
}
