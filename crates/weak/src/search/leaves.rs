//! The leaves of a growing tree, and the samples in each.

use fearless_simd::{Level, dispatch, prelude::*, u16x32};
use rayon::prelude::*;

use crate::Partition;
use crate::partition::CHUNK;

/// A partition that is split a leaf at a time.
pub(super) struct Leaves {
    pub(super) partition: Partition,
    /// How many samples of each class each leaf holds.
    pub(super) sizes: Vec<[usize; 2]>,
}

/// A sample with its weight.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Member {
    pub(super) sample: u32,
    pub(super) weight: f64,
}

impl Leaves {
    /// All samples in leaf 0.
    pub(super) fn new(labels: &[bool]) -> Self {
        let partition = Partition::new(labels);
        let count = |cells: &Vec<u16>| usize::from(cells.iter().copied().fold(0, u16::wrapping_add));
        let positives: usize = partition.chunks.par_iter().map(count).sum();
        Self { partition, sizes: vec![[labels.len() - positives, positives]] }
    }

    /// Moves the samples of `leaf` whose value goes right to a new leaf.
    pub(super) fn split<T: Copy + Sync>(
        &mut self,
        leaf: usize,
        values: &[T],
        goes_right: impl Fn(T) -> bool + Sync + Copy,
    ) {
        let (from, step) = (leaf as u16, 2 * (self.sizes.len() - leaf) as u16);
        let chunks = self.partition.chunks.par_iter_mut().zip(values.par_chunks(CHUNK));
        let moved = chunks
            .flat_map(|(cells, values)| cells.par_chunks_mut(CHUNK / 2).zip(values.par_chunks(CHUNK / 2)))
            .map(|(cells, values)| dispatch!(Level::new(), _ => move_cells(cells, values, from, step, goes_right)))
            .reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        self.sizes[leaf] = [0, 1].map(|class| self.sizes[leaf][class] - moved[class]);
        self.sizes.push(moved);
    }

    /// The samples of one class in one leaf that have weight, chunk by chunk.
    pub(super) fn members(&self, leaf: usize, class: usize, weights: &[f64]) -> Vec<Vec<Member>> {
        let cell = (2 * leaf + class) as u16;
        let expected = self.sizes[leaf][class].div_ceil(self.partition.chunks.len().max(1));
        let collect_chunk = |(chunk, cells): (usize, &Vec<u16>)| {
            let mut members = Vec::with_capacity(expected + expected / 8);
            dispatch!(Level::new(), simd => for_each_match(simd, cells, cell, |offset| {
                let sample = chunk * CHUNK + offset;
                if weights[sample] > 0.0 {
                    members.push(Member { sample: sample as u32, weight: weights[sample] });
                }
            }));
            members
        };
        self.partition.chunks.par_iter().enumerate().map(collect_chunk).collect()
    }
}

/// Returns how many samples of each class moved.
#[inline(always)]
fn move_cells<T: Copy>(cells: &mut [u16], values: &[T], from: u16, step: u16, moves: impl Fn(T) -> bool) -> [usize; 2] {
    let (mut moved, mut positives) = (0u16, 0u16);
    for (cell, &value) in cells.iter_mut().zip(values) {
        let moves = u16::from((*cell >> 1 == from) & moves(value));
        moved = moved.wrapping_add(moves);
        positives = positives.wrapping_add(moves & *cell);
        *cell = cell.wrapping_add(moves.wrapping_neg() & step);
    }
    [usize::from(moved - positives), usize::from(positives)]
}

#[inline(always)]
fn for_each_match<S: Simd>(simd: S, cells: &[u16], wanted: u16, mut found: impl FnMut(usize)) {
    let (blocks, rest) = cells.as_chunks::<64>();
    let mut padded = [u16::MAX; 64];
    padded[..rest.len()].copy_from_slice(rest);
    for (index, block) in blocks.iter().chain([&padded]).enumerate() {
        let mut matches = u16x32::from_slice(simd, &block[..32]).simd_eq(wanted).to_bitmask()
            | u16x32::from_slice(simd, &block[32..]).simd_eq(wanted).to_bitmask() << 32;
        while matches != 0 {
            found(64 * index + matches.trailing_zeros() as usize);
            matches &= matches - 1;
        }
    }
}
