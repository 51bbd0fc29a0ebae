//! The vector kernels against the plain walk of each tree, at several vector levels.

use fearless_simd::Level;
use ndarray::{Array2, ShapeBuilder};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use skewboost_data::Samples;
use skewboost_weak::{Child, Column, Node, Test, Tree};

use super::{Forest, sum};
use crate::Term;

const WIDTH: usize = 3;

/// Values often equal a threshold, and a column can have more than a byte's worth of thresholds.
fn value(rng: &mut Xoshiro256PlusPlus) -> f32 {
    let odd = [0.0, -0.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN];
    odd.get(rng.random_range(0..60)).copied().unwrap_or_else(|| rng.random_range(-400i16..400).into())
}

fn tree(depth: usize, rng: &mut Xoshiro256PlusPlus) -> Tree {
    fn grow(depth: usize, nodes: &mut Vec<Node>, votes: &mut Vec<f32>, rng: &mut Xoshiro256PlusPlus) -> Child {
        if depth == 0 || rng.random_bool(0.05) {
            votes.push(rng.random_range(-1.0..1.0));
            return Child::Leaf(votes.len() as u32 - 1);
        }
        let (index, test) =
            (nodes.len(), Test::Below { threshold: value(rng).max(f32::NEG_INFINITY), missing_left: rng.random() });
        nodes.push(Node { feature: Column(rng.random_range(0..WIDTH)), test, children: [Child::Leaf(0); 2] });
        nodes[index].children = [(); 2].map(|()| grow(depth - 1, nodes, votes, rng));
        Child::Node(index as u32)
    }
    let (mut nodes, mut votes) = (Vec::new(), Vec::new());
    grow(depth, &mut nodes, &mut votes, rng);
    Tree::new(nodes, votes).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_forest_scores_a_batch_as_it_scores_each_row(seed: u64, depth in 0..10usize, size in 0..12u32, rows in 1..600usize) {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let term = |_| Term { classifier: tree(depth, rng), coefficient: [0.01, 1.0, -30.0, 200.0][rng.random_range(0..4)] };
        let terms: Vec<Term<Tree>> = (0..(1 << size).min(40_000 >> depth) - 1).map(term).collect();
        let table = Array2::from_shape_simple_fn((rows, WIDTH).set_f(seed % 2 == 0), || value(rng));
        let (mut forest, expected) = (Forest::new(&terms, WIDTH), table.measure(|_, row| sum(&terms, row) + 0.3));
        #[cfg(target_arch = "x86_64")]
        let between = Level::new().as_sse4_2().map(Level::Sse4_2);
        #[cfg(not(target_arch = "x86_64"))]
        let between = None;
        for level in [Level::baseline(), Level::new()].into_iter().chain(between) {
            let mut scores = vec![0.0; rows];
            forest.level = level;
            forest.add_votes(&terms, &table, 0.3, &mut scores);
            prop_assert_eq!(&scores, &expected, "{:?}", level);
        }
    }
}
