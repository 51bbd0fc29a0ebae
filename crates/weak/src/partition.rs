//! The passes over all samples: which leaf each is in, and what follows from that.

use fearless_simd::{Level, dispatch, prelude::*, u16x32};
use rayon::prelude::*;

/// Sums are taken chunk by chunk and then in order, so they do not depend on the number of threads.
const CHUNK: usize = 1 << 15;

/// The leaf and class of every sample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    /// Twice the leaf, plus 1 for a positive.
    cells: Vec<u16>,
    /// How many samples of each class each leaf holds.
    sizes: Vec<[usize; 2]>,
}

impl Partition {
    /// All samples in leaf 0.
    pub fn new(labels: &[bool]) -> Self {
        let mut cells = Vec::with_capacity(labels.len());
        let mut positives = 0;
        dispatch!(Level::new(), _ => for chunk in labels.chunks(CHUNK) {
            cells.extend(chunk.iter().map(|&label| u16::from(label)));
            positives += usize::from(chunk.iter().fold(0u16, |count, &label| count.wrapping_add(label.into())));
        });
        Self { cells, sizes: vec![[labels.len() - positives, positives]] }
    }

    /// Calls `apply` on each sample's value, with the entry of `table` for its leaf and class.
    pub fn update<T: Copy + Sync>(&self, values: &mut [f64], table: &[[T; 2]], apply: impl Fn(&mut f64, T) + Sync) {
        let table = table.as_flattened();
        values.par_chunks_mut(CHUNK).zip(self.cells.par_chunks(CHUNK)).for_each(|(values, cells)| {
            for (value, &cell) in values.iter_mut().zip(cells) {
                if let Some(&entry) = table.get(usize::from(cell)) {
                    apply(value, entry);
                }
            }
        });
    }

    /// Adds `scale` times its leaf's step to each sample's value.
    pub fn add(&self, values: &mut [f64], steps: &[f64], scale: f64) {
        let steps: Vec<[f64; 2]> = steps.iter().map(|step| [scale * step; 2]).collect();
        self.update(values, &steps, |value, step| *value += step);
    }

    pub(crate) fn sizes(&self, leaf: usize) -> [usize; 2] {
        self.sizes[leaf]
    }

    /// Moves the samples of `leaf` whose value goes right to a new leaf.
    pub(crate) fn split<T: Copy + Sync>(
        &mut self,
        leaf: usize,
        values: &[T],
        goes_right: impl Fn(T) -> bool + Sync + Copy,
    ) {
        let new_leaf = self.sizes.len();
        let (from, step) = (leaf as u16, 2 * (new_leaf - leaf) as u16);
        let chunks = self.cells.par_chunks_mut(CHUNK).zip(values.par_chunks(CHUNK));
        let moved = chunks
            .map(|(cells, values)| dispatch!(Level::new(), _ => move_cells(cells, values, from, step, goes_right)))
            .reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        self.sizes[leaf] = [0, 1].map(|class| self.sizes[leaf][class] - moved[class]);
        self.sizes.push(moved);
    }

    /// Sends each sample of leaf 0 down a tree of `leaves` leaves. `step` takes a sample from a node to the next, and
    /// leaf n is the node `leaves - 1 + n`, from which it goes nowhere.
    pub(crate) fn route(&mut self, leaves: usize, levels: usize, step: impl Fn(usize, u16) -> u16 + Sync) {
        self.cells.par_chunks_mut(256).enumerate().with_min_len(CHUNK / 256).for_each(|(block, cells)| {
            let mut nodes = [0; 256];
            for _ in 0..levels {
                (256 * block..).zip(&mut nodes[..cells.len()]).for_each(|(sample, node)| *node = step(sample, *node));
            }
            cells.iter_mut().zip(nodes).for_each(|(cell, node)| *cell += 2 * (node + 1 - leaves as u16));
        });
        self.sizes = vec![[0; 2]; leaves];
        self.cells.iter().for_each(|&cell| self.sizes.as_flattened_mut()[usize::from(cell)] += 1);
    }

    /// The weight of each class in each leaf.
    pub(crate) fn tally(&self, weights: &[f64]) -> Vec<[f64; 2]> {
        // Neighbouring samples add to different sums, so that one addition need not wait for the last.
        const SUMS: usize = 8;
        let tally_chunk = |(cells, weights): (&[u16], &[f64])| {
            let mut sums = vec![[0.0; SUMS]; 2 * self.sizes.len()];
            let mut add = |cells: &[u16], weights: &[f64]| {
                for (lane, (&cell, weight)) in cells.iter().zip(weights).enumerate() {
                    sums[usize::from(cell)][lane] += weight;
                }
            };
            let (cells, weights) = (cells.as_chunks::<SUMS>(), weights.as_chunks::<SUMS>());
            cells.0.iter().zip(weights.0).for_each(|(cells, weights)| add(cells, weights));
            add(cells.1, weights.1);
            sums
        };
        let chunks: Vec<_> = self.cells.par_chunks(CHUNK).zip(weights.par_chunks(CHUNK)).map(tally_chunk).collect();
        let total = |cell: usize| chunks.iter().map(|sums| sums[cell].iter().sum::<f64>()).sum();
        (0..self.sizes.len()).map(|leaf| [total(2 * leaf), total(2 * leaf + 1)]).collect()
    }

    /// The samples of one class in one leaf that have weight, with that weight, chunk by chunk.
    pub(crate) fn members(&self, leaf: usize, class: usize, weight: impl Fn(usize) -> f64 + Sync) -> Vec<Vec<Member>> {
        let cell = (2 * leaf + class) as u16;
        let expected = self.sizes[leaf][class].div_ceil(self.cells.len().div_ceil(CHUNK).max(1));
        let collect_chunk = |(chunk, cells): (usize, &[u16])| {
            let mut members = Vec::with_capacity(expected + expected / 8);
            dispatch!(Level::new(), simd => for_each_match(simd, cells, cell, |offset| {
                let sample = chunk * CHUNK + offset;
                let weight = weight(sample);
                if weight > 0.0 {
                    members.push(Member { sample: sample as u32, weight });
                }
            }));
            members
        };
        self.cells.par_chunks(CHUNK).enumerate().map(collect_chunk).collect()
    }
}

/// A sample with its weight.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(crate) struct Member {
    pub(crate) sample: u32,
    pub(crate) weight: f64,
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
