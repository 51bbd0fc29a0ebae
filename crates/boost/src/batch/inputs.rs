//! Values as bytes. The trees only compare a value with their thresholds, so its rank among those is all they need.

use fearless_simd::{prelude::*, u8x32};
use skewboost_data::{Ladder, Table};
use skewboost_weak::{Node, Test};

use super::kernel::{Question, STRIP_ROWS, Strip};

/// Vector units compare signed bytes, so codes are moved down by 128.
const SIGN: u8 = 0x80;

/// Each ladder gives two inputs: one with the missing values below all others, and one with them above.
pub(super) struct Inputs {
    /// Each column with each of its thresholds, in rising order.
    thresholds: Vec<(usize, f32)>,
    /// Each ladder's first place in `thresholds`. A column with many thresholds has several.
    ladders: Vec<(usize, Ladder)>,
}

fn order(a: &(usize, f32), b: &(usize, f32)) -> std::cmp::Ordering {
    a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
}

impl Inputs {
    pub(super) fn new<'a>(nodes: impl Iterator<Item = &'a Node>) -> Self {
        let cut = |node: &Node| match node.test {
            Test::Below { threshold, .. } => Some((node.feature.0, threshold)),
            Test::In(_) => None,
        };
        let mut thresholds: Vec<(usize, f32)> = nodes.filter_map(cut).collect();
        thresholds.sort_unstable_by(order);
        thresholds.dedup_by(|a, b| order(a, b).is_eq());
        let (mut ladders, mut start) = (Vec::new(), 0);
        for cuts in thresholds.chunk_by(|a, b| a.0 == b.0).flat_map(|column| column.chunks(Ladder::MOST_EDGES)) {
            ladders.push((start, Ladder::new(&cuts.iter().map(|cut| cut.1).collect::<Vec<_>>())));
            start += cuts.len();
        }
        Self { thresholds, ladders }
    }

    /// How many inputs a strip has. The question that fills out a tree reads the first.
    pub(super) fn per_strip(&self) -> usize {
        (2 * self.ladders.len()).max(1)
    }

    /// The question of one of the nodes that these inputs were made for.
    pub(super) fn question(&self, node: &Node) -> Question {
        let Test::Below { threshold, missing_left } = node.test else { return Question::default() };
        let place = self.thresholds.partition_point(|cut| order(cut, &(node.feature.0, threshold)).is_lt());
        let ladder = self.ladders.partition_point(|&(start, _)| start <= place) - 1;
        let last_left = (place - self.ladders[ladder].0) as u8 + u8::from(missing_left);
        Question { input: 2 * ladder as u32 + u32::from(!missing_left), last_left: (last_left ^ SIGN).cast_signed() }
    }

    /// Fills the inputs of each strip of a block of rows.
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, block: &Table, strips: &mut [Strip]) {
        let mut codes = [[0; STRIP_ROWS]; Ladder::BLOCK_ROWS / STRIP_ROWS];
        for (index, (start, ladder)) in self.ladders.iter().enumerate() {
            ladder.encode(simd, block, self.thresholds[*start].0, codes.as_flattened_mut());
            for (codes, inputs) in codes.iter().zip(strips.chunks_exact_mut(self.per_strip())) {
                for lowered in [0, 1] {
                    // Subtracting 1 wraps the missing code round to the top.
                    let lanes = u8x32::from_slice(simd, codes) - lowered;
                    inputs[2 * index + usize::from(lowered)].0 = (lanes ^ SIGN).cast_signed().to_array();
                }
            }
        }
    }
}
