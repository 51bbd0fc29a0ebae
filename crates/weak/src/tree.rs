//! The one decision tree, for table columns and for any other kind of feature.

use serde::{Deserialize, Serialize};

use crate::Classifier;

/// A number measured on a sample.
pub trait Feature<X: ?Sized>: Send + Sync + Sized {
    /// The value on `sample`: NaN if it is missing, and a code from 0 to 255 if it is tested by [`Test::In`].
    fn value(&self, sample: &X) -> f32;

    /// Lets trees over [`Column`]s identify themselves; other features keep the default.
    #[doc(hidden)]
    fn table_tree(_tree: &Tree<Self>) -> Option<&Tree> {
        None
    }
}

/// A column of a table, counted from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column(pub usize);

impl Feature<[f32]> for Column {
    #[inline]
    fn value(&self, row: &[f32]) -> f32 {
        row.get(self.0).copied().unwrap_or(f32::NAN)
    }

    fn table_tree(tree: &Tree) -> Option<&Tree> {
        Some(tree)
    }
}

/// A set of byte values: value `v` is bit `v % 32` of word `v / 32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ByteSet(pub [u32; 8]);

impl ByteSet {
    /// Whether `value` is in the set.
    #[inline]
    pub fn contains(&self, value: u8) -> bool {
        self.0[usize::from(value / 32)] >> (value % 32) & 1 == 1
    }
}

impl FromIterator<u8> for ByteSet {
    fn from_iter<I: IntoIterator<Item = u8>>(values: I) -> Self {
        let mut set = Self::default();
        values.into_iter().for_each(|value| set.0[usize::from(value / 32)] |= 1 << (value % 32));
        set
    }
}

/// The question that sends a feature's value left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// Left when the value is below the threshold.
    Below {
        /// The smallest value that goes right.
        threshold: f32,
        /// The side of a missing value.
        missing_left: bool,
    },
    /// Left when the value, a code such as a local binary pattern, is in the set.
    In(ByteSet),
}

impl Test {
    /// Whether `value` goes left.
    #[inline]
    pub fn goes_left(&self, value: f32) -> bool {
        match self {
            Self::Below { threshold, missing_left } => (value < *threshold) | (value.is_nan() & missing_left),
            Self::In(set) => set.contains(value as u8),
        }
    }
}

/// Where a side of a node leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Child {
    /// The node with this index.
    Node(u32),
    /// The vote with this index.
    Leaf(u32),
}

impl Child {
    /// Its place in a list of a tree's `nodes` and then its leaves.
    pub fn index(self, nodes: u32) -> u32 {
        match self {
            Self::Node(node) => node,
            Self::Leaf(leaf) => nodes.saturating_add(leaf),
        }
    }
}

/// One question of a tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node<F = Column> {
    /// What is measured.
    pub feature: F,
    /// What is asked of it.
    pub test: Test,
    /// The left side, then the right.
    pub children: [Child; 2],
}

/// A binary decision tree with a vote at each leaf. A stump has one node, and a constant has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedTree<F>")]
pub struct Tree<F = Column> {
    nodes: Vec<Node<F>>,
    votes: Vec<f32>,
    /// How much each node lowered the squared error in training; empty if that is not known.
    gains: Vec<f32>,
}

#[derive(Deserialize)]
struct UncheckedTree<F> {
    nodes: Vec<Node<F>>,
    votes: Vec<f32>,
    gains: Vec<f32>,
}

impl<F> TryFrom<UncheckedTree<F>> for Tree<F> {
    type Error = TreeError;

    fn try_from(tree: UncheckedTree<F>) -> Result<Self, TreeError> {
        Ok(Self::new(tree.nodes, tree.votes)?.with_gains(tree.gains))
    }
}

/// Why some nodes and votes do not form a tree.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages explain the variants")]
pub enum TreeError {
    #[error("a tree of {nodes} nodes needs {} leaves, not {leaves}", nodes + 1)]
    LeafCount { nodes: usize, leaves: usize },
    #[error("node {node} leads to {child:?}, which does not exist")]
    NoSuchChild { node: usize, child: Child },
    #[error("node {node} leads to {child:?}, which makes a cycle or is reached twice")]
    Cycle { node: usize, child: Child },
    #[error("leaf {leaf} has the vote {vote}, which is not finite")]
    Vote { leaf: usize, vote: f32 },
}

impl<F> Tree<F> {
    /// Checks that the parts form a tree: the root is node 0, and every node comes after its parent.
    pub fn new(nodes: Vec<Node<F>>, votes: Vec<f32>) -> Result<Self, TreeError> {
        if votes.len() != nodes.len() + 1 {
            return Err(TreeError::LeafCount { nodes: nodes.len(), leaves: votes.len() });
        }
        if let Some(leaf) = votes.iter().position(|vote| !vote.is_finite()) {
            return Err(TreeError::Vote { leaf, vote: votes[leaf] });
        }
        let (mut node_reached, mut leaf_reached) = (vec![false; nodes.len()], vec![false; votes.len()]);
        for (node, child) in nodes.iter().enumerate().flat_map(|(i, node)| node.children.map(|child| (i, child))) {
            let reached = match child {
                Child::Node(next) if next as usize <= node => return Err(TreeError::Cycle { node, child }),
                Child::Node(next) => node_reached.get_mut(next as usize),
                Child::Leaf(leaf) => leaf_reached.get_mut(leaf as usize),
            };
            if std::mem::replace(reached.ok_or(TreeError::NoSuchChild { node, child })?, true) {
                return Err(TreeError::Cycle { node, child });
            }
        }
        Ok(Self { nodes, votes, gains: Vec::new() })
    }

    pub(crate) fn with_votes(self, votes: Vec<f32>) -> Result<Self, TreeError> {
        Self::new(self.nodes, votes)
    }

    pub(crate) fn with_gains(self, gains: Vec<f32>) -> Self {
        Self { gains, ..self }
    }

    /// A tree of one node, with the left vote and then the right.
    pub fn stump(feature: F, test: Test, votes: [f32; 2]) -> Self {
        let nodes = vec![Node { feature, test, children: [Child::Leaf(0), Child::Leaf(1)] }];
        Self { nodes, votes: votes.to_vec(), gains: Vec::new() }
    }

    /// The nodes, each after its parent.
    pub fn nodes(&self) -> &[Node<F>] {
        &self.nodes
    }

    /// The vote of each leaf.
    pub fn votes(&self) -> &[f32] {
        &self.votes
    }

    /// The most questions on the way to a leaf.
    pub fn depth(&self) -> usize {
        let mut below = vec![0; self.nodes.len() + self.votes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let [left, right] = node.children.map(|child| below[child.index(self.nodes.len() as u32) as usize]);
            below[index] = 1 + left.max(right);
        }
        below[0]
    }

    /// The same tree with its features described in another way.
    pub fn map<G>(&self, mut convert: impl FnMut(&F) -> G) -> Tree<G> {
        let node = |node: &Node<F>| Node { feature: convert(&node.feature), test: node.test, children: node.children };
        Tree { nodes: self.nodes.iter().map(node).collect(), votes: self.votes.clone(), gains: self.gains.clone() }
    }

    /// The vote reached when `value` measures the features.
    #[inline]
    pub fn walk(&self, mut value: impl FnMut(&F) -> f32) -> f32 {
        let mut at = if self.nodes.is_empty() { Child::Leaf(0) } else { Child::Node(0) };
        loop {
            match at {
                Child::Leaf(leaf) => return self.votes[leaf as usize],
                Child::Node(index) => {
                    let node = &self.nodes[index as usize];
                    at = node.children[usize::from(!node.test.goes_left(value(&node.feature)))];
                }
            }
        }
    }
}

impl<X: ?Sized, F: Feature<X>> Classifier<X> for Tree<F> {
    #[inline]
    fn vote(&self, sample: &X) -> f32 {
        self.walk(|feature| feature.value(sample))
    }

    fn columns(&self) -> Vec<(usize, f64)> {
        let nodes = F::table_tree(self).map_or(&[][..], Tree::nodes);
        let gain = |node: usize| self.gains.get(node).map_or(1.0 / nodes.len() as f64, |&gain| gain.into());
        nodes.iter().enumerate().map(|(index, node)| (node.feature.0, gain(index))).collect()
    }

    fn as_tree(&self) -> Option<&Tree> {
        F::table_tree(self)
    }
}
