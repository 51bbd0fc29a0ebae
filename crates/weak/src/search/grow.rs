//! Growing one tree, depth first.

use std::borrow::Cow;

use rayon::prelude::*;

use super::draw::Draw;
use super::histogram::Histogram;
use super::leaves::{Leaves, Member};
use super::pool::Group;
use super::route::Route;
use super::rule::{Cut, Rule};
use super::scan::{Candidate, Loss, TIE, best_set, best_split};
use super::{ByteFeatures, Coding, Shape, Store};
use crate::error::check_length;
use crate::{Child, Error, Fit, Node, Partition, Round, Test, Tree, Votes};

/// Groups are handed to another thread only in batches of about this many samples and bins.
const WORK_PER_TASK: usize = 8_000;

/// Fewer members of a class are not worth finding on another thread.
const MEMBERS_PER_TASK: usize = 1000;

const HANDFUL: usize = 64;

pub(super) struct Grower<'a, B: ByteFeatures> {
    source: &'a B,
    groups: &'a [Group<B::Feature>],
    shape: Shape,
    round: &'a Round<'a>,
    store: &'a mut Store,
    /// The samples that the histograms count, which are the drawn ones or else all, and their weights.
    searched: Leaves,
    weights: Cow<'a, [f64]>,
    rest: Rest<'a>,
    nodes: Vec<Node<B::Feature>>,
}

/// How all samples get to their leaves.
enum Rest<'a> {
    /// All are searched.
    Searched,
    /// They are split as the tree grows.
    Split(Leaves),
    /// They are routed at the end, by each node's codes and cut.
    Routed(Vec<(Cow<'a, [u8]>, Cut)>),
}

/// A leaf that may still be split.
struct Bud {
    leaf: usize,
    depth: usize,
    histograms: Vec<Histogram>,
    /// The best split, and its group.
    best: Option<(usize, Candidate)>,
}

impl<'a, B: ByteFeatures> Grower<'a, B> {
    pub(super) fn new(
        source: &'a B,
        groups: &'a [Group<B::Feature>],
        draw: Option<&'a Draw>,
        shape: Shape,
        round: &'a Round<'a>,
        store: &'a mut Store,
    ) -> Self {
        let labels = draw.map_or(round.labels, |draw| &draw.labels);
        let weights = draw.map_or(round.weights.into(), |draw| draw.weights(round.weights).into());
        let rest = match (draw, B::CODING) {
            (None, _) => Rest::Searched,
            (_, Coding::Unordered) => Rest::Split(Leaves::new(round.labels)),
            (_, Coding::Ordered) => Rest::Routed(Vec::new()),
        };
        Self { source, groups, shape, round, store, searched: Leaves::new(labels), weights, rest, nodes: Vec::new() }
    }

    /// With `factors`, the root's histograms come from the last tree's leaves.
    pub(super) fn grow(mut self, factors: Option<&[[f64; 2]]>) -> Result<Fit<Tree<B::Feature>>, Error> {
        let root = self.root(factors);
        self.branch(root)?;
        let leaves = self.nodes.len() + 1;
        let shape = Tree::new(self.nodes, vec![0.0; leaves])?;
        let partition = match self.rest {
            Rest::Searched => self.searched.partition,
            Rest::Split(all) => all.partition,
            Rest::Routed(cuts) => {
                let route = Route::new(&shape, cuts.iter().map(|(codes, cut)| (&**codes, *cut)));
                Partition::by(self.round.labels, |samples| route.leaves(samples))
            }
        };
        let leaf_weights = partition.tally(leaves, self.round.weights);
        let vote = |&[negative, positive]: &[f64; 2]| match self.shape.votes {
            Votes::Discrete if positive >= negative => 1.0,
            Votes::Discrete => -1.0,
            Votes::Gentle => ((positive - negative) / (positive + negative + self.shape.prior)) as f32,
        };
        let votes: Vec<f32> = leaf_weights.iter().map(vote).collect();
        let gains = gains(shape.nodes(), &leaf_weights);
        let classifier = shape.with_votes(votes.clone())?.with_gains(gains);
        Ok(Fit { classifier, partition, votes, leaf_weights })
    }

    fn root(&mut self, factors: Option<&[[f64; 2]]>) -> Bud {
        let mut histograms = self.blank_histograms();
        let members = factors.is_none().then(|| self.members([0; 2]));
        let batch = self.batch(members.as_ref(), self.store.leaves.len());
        let (leaves, loss) = (&self.store.leaves, self.loss(0));
        let groups = histograms.par_iter_mut().zip(self.groups).enumerate().with_min_len(batch);
        let splits = groups.map(|(index, (histogram, group))| {
            if let Some(members) = &members {
                (0..2).for_each(|class| histogram.fill(class, group, &members[class]));
            } else if let Some(factors) = factors {
                histogram.clear();
                leaves.iter().for_each(|(leaf, last)| histogram.add(&last[index], factors[*leaf]));
            }
            best_split(histogram, group.features.len(), B::CODING, loss?)
        });
        let best = best_of(splits.collect::<Vec<_>>());
        self.store.spare.extend(self.store.leaves.drain(..).map(|(_, histograms)| histograms));
        Bud { leaf: 0, depth: 0, histograms, best }
    }

    fn branch(&mut self, bud: Bud) -> Result<Child, Error> {
        let (Some((group, candidate)), Some(loss)) = (bud.best, self.loss(bud.depth)) else {
            if self.shape.keep_leaves {
                self.store.leaves.push((bud.leaf, bud.histograms));
            } else {
                self.store.spare.push(bud.histograms);
            }
            return Ok(Child::Leaf(bud.leaf as u32));
        };
        let (histogram, group) = (&bud.histograms[group], &self.groups[group]);
        let feature = &group.features[candidate.lane];
        let codes = self.source.codes(feature);
        check_length("codes", codes.len(), self.round.labels.len())?;
        let rule = match B::CODING {
            Coding::Ordered => Rule::Cut(Cut::new(histogram, candidate, self.source.largest_code(feature))),
            // A set has 256 degrees of freedom, too many to settle on a draw.
            Coding::Unordered => Rule::Set(best_set(self.weights_by_code(bud.leaf, &codes).into_iter(), loss)),
        };
        if let Rest::Searched = self.rest {
            rule.split(&mut self.searched, bud.leaf, &codes, |code| code);
        } else {
            let shift = 8 * candidate.lane;
            let code = move |codes| (u64::from_le_bytes(codes) >> shift) as u8;
            rule.split(&mut self.searched, bud.leaf, &group.codes, code);
        }
        match (&mut self.rest, rule) {
            (Rest::Split(all), _) => rule.split(all, bud.leaf, &codes, |code| code),
            (Rest::Routed(cuts), Rule::Cut(cut)) => cuts.push((codes, cut)),
            _ => {}
        }
        let test = match rule {
            Rule::Cut(Cut { code, missing_left }) => {
                Test::Below { threshold: self.source.threshold(feature, code), missing_left }
            }
            Rule::Set(set) => Test::In(set),
        };
        let index = self.nodes.len();
        self.nodes.push(Node { feature: feature.clone(), test, children: [Child::Leaf(0); 2] });
        let [left, right] = self.children(bud, index + 1);
        self.nodes[index].children = [self.branch(left)?, self.branch(right)?];
        Ok(Child::Node(index as u32))
    }

    /// The two sides of a bud whose samples have just been split.
    fn children(&mut self, bud: Bud, right_leaf: usize) -> [Bud; 2] {
        let (leaves, depth) = ([bud.leaf, right_leaf], bud.depth + 1);
        let (mut left, mut right) = (bud.histograms, self.blank_histograms());
        let sizes = leaves.map(|leaf| self.searched.sizes[leaf]);
        let losses = sizes.map(|sizes| self.loss(depth).filter(|_| self.is_worth_splitting(depth, sizes)));
        let mut splits = Vec::new();
        if losses.iter().any(Option::is_some) || self.shape.keep_leaves {
            let smaller = [0, 1].map(|class| usize::from(sizes[1][class] < sizes[0][class]));
            let members = self.members(smaller.map(|side| leaves[side]));
            let groups = left.par_iter_mut().zip(&mut right).zip(self.groups);
            let groups = groups.with_min_len(self.batch(Some(&members), 2)).map(|((left, right), group)| {
                (0..2).for_each(|class| right.fill(class, group, &members[class]));
                left.add(right, [-1.0; 2]);
                for class in (0..2).filter(|&class| smaller[class] == 0) {
                    std::mem::swap(&mut left.0[class], &mut right.0[class]);
                }
                [(left, losses[0]), (right, losses[1])]
                    .map(|(side, loss)| best_split(side, group.features.len(), B::CODING, loss?))
            });
            splits = groups.collect();
        }
        [(0, left), (1, right)].map(|(side, histograms)| {
            let best = best_of(splits.iter().map(|splits: &[_; 2]| splits[side]));
            Bud { leaf: leaves[side], depth, histograms, best }
        })
    }

    /// What a split at this depth minimises, if there may be one. Errors alone would hide a good first step.
    fn loss(&self, depth: usize) -> Option<Loss> {
        match (self.shape.depth - depth, self.shape.votes) {
            (0, _) => None,
            (1, Votes::Discrete) => Some(Loss::Error),
            (_, Votes::Discrete) => Some(Loss::Squared { prior: 100.0 * TIE }),
            (_, Votes::Gentle) => Some(Loss::Squared { prior: self.shape.prior }),
        }
    }

    /// Deep in a gentle tree, splitting a handful of samples would take time and only fit their noise.
    fn is_worth_splitting(&self, depth: usize, [negatives, positives]: [usize; 2]) -> bool {
        let is_handful = self.shape.votes == Votes::Gentle && depth >= 3 && negatives + positives < HANDFUL;
        negatives > 0 && positives > 0 && !is_handful
    }

    /// For each class, its searched samples in the leaf that is given for it.
    fn members(&self, leaves: [usize; 2]) -> [Vec<Vec<Member>>; 2] {
        let (searched, weights) = (&self.searched, &*self.weights);
        let of_class = |class: usize| searched.members(leaves[class], class, weights);
        if searched.sizes[leaves[0]][0].min(searched.sizes[leaves[1]][1]) < MEMBERS_PER_TASK {
            return [0, 1].map(of_class);
        }
        rayon::join(|| of_class(0), || of_class(1)).into()
    }

    fn weights_by_code(&self, leaf: usize, codes: &[u8]) -> [[f64; 2]; 256] {
        let all = if let Rest::Split(all) = &self.rest { all } else { &self.searched };
        let mut weights = [[0.0; 2]; 256];
        for class in [0, 1] {
            for member in all.members(leaf, class, self.round.weights).iter().flatten() {
                weights[usize::from(codes[member.sample as usize])][class] += member.weight;
            }
        }
        weights
    }

    fn blank_histograms(&mut self) -> Vec<Histogram> {
        let mut histograms = self.store.spare.pop().unwrap_or_default();
        histograms.resize_with(self.groups.len(), Histogram::default);
        histograms
    }

    /// How many groups are worth a task, when each visits these members and passes over its bins this often.
    fn batch(&self, members: Option<&[Vec<Vec<Member>>; 2]>, passes: usize) -> usize {
        let visits: usize = members.into_iter().flatten().flatten().map(Vec::len).sum();
        let bins = self.groups.get(self.groups.len() / 2).map_or(1, |group| group.bins);
        WORK_PER_TASK.div_ceil(visits + (passes + 1) * bins)
    }
}

fn best_of(splits: impl IntoIterator<Item = Option<Candidate>>) -> Option<(usize, Candidate)> {
    let splits = splits.into_iter().enumerate().filter_map(|(group, split)| Some((group, split?)));
    splits.reduce(|best, next| if next.1.gain > best.1.gain + TIE { next } else { best })
}

/// How much each node lowers the squared error.
fn gains<F>(nodes: &[Node<F>], leaf_weights: &[[f64; 2]]) -> Vec<f32> {
    let merit = |[negative, positive]: [f64; 2]| (positive - negative).powi(2) / (positive + negative).max(TIE);
    let (mut node_weights, mut gains) = (vec![[0.0; 2]; nodes.len()], vec![0.0; nodes.len()]);
    for (index, node) in nodes.iter().enumerate().rev() {
        let [left, right] = node.children.map(|child| match child {
            Child::Node(node) => node_weights[node as usize],
            Child::Leaf(leaf) => leaf_weights[leaf as usize],
        });
        node_weights[index] = [left[0] + right[0], left[1] + right[1]];
        gains[index] = (merit(left) + merit(right) - merit(node_weights[index])).max(0.0) as f32;
    }
    gains
}
