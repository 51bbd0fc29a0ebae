//! Complete trees that answer every question for a strip of rows at once, in vector registers.

use std::marker::PhantomData;

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use super::UNIT;

/// A deeper tree is quicker to walk row by row than to evaluate whole.
pub(super) const MOST_LEVELS: usize = 6;

const VECTORS: usize = 4;
pub(super) const STRIP_ROWS: usize = 8 * VECTORS;

/// One column's values on a strip of rows.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Strip(pub(super) [f32; STRIP_ROWS]);

impl Strip {
    /// Copies the values in, and tells whether any is missing.
    #[inline(always)]
    pub(super) fn load(&mut self, values: &[f32]) -> bool {
        match values.as_array() {
            Some(whole) => self.0 = *whole,
            None => self.0[..values.len()].copy_from_slice(values),
        }
        self.0.iter().fold(false, |any, value| any | value.is_nan())
    }
}

/// Does the input reach the threshold? Each column has two inputs: as it is, and with missing values above all others.
#[derive(Clone, Copy, Default)]
pub(super) struct Question {
    pub(super) input: u32,
    pub(super) threshold: f32,
}

/// Complete trees of one depth, few enough that their sum in units fits 32 bits.
#[derive(Default)]
pub(super) struct Run {
    /// Tree by tree and level by level.
    questions: Vec<Question>,
    /// For each question of a last level: its left value, and the right less the left.
    leaves: Vec<[i32; 2]>,
    /// How large the sum can get.
    pub(super) reach: f64,
}

impl Run {
    pub(super) fn push(&mut self, questions: Vec<Question>, leaves: impl Iterator<Item = i32>, reach: f64) {
        let leaves: Vec<i32> = leaves.collect();
        self.questions.extend(questions);
        self.leaves.extend(leaves.as_chunks().0.iter().map(|&[left, right]| [left, right.wrapping_sub(left)]));
        self.reach += reach;
    }
}

/// Fills in the odd inputs if any value is missing, and returns the mask that takes a question to its input: without
/// missing values a column's two inputs are the same, and only the first is loaded.
#[inline(always)]
pub(super) fn complete_inputs(inputs: &mut [Strip], inputs_per_strip: usize, has_missing: bool) -> usize {
    if has_missing {
        for [plain, raised] in inputs.as_chunks_mut().0 {
            raised.0 = plain.0.map(|value| if value.is_nan() { f32::INFINITY } else { value });
        }
    }
    inputs_per_strip - if has_missing { 1 } else { 2 }
}

/// Adds every run to the sums of one strip.
#[inline(always)]
pub(super) fn add_votes<S: Simd>(
    simd: S,
    runs: &[Vec<Run>; MOST_LEVELS],
    inputs: &[Strip],
    input_mask: usize,
    sums: &mut [f64],
) {
    let Some(inputs) = inputs.get(..=input_mask) else { return };
    let rows = Rows { simd, inputs, input_mask };
    type Three = Above<Above<Last>>;
    rows.add::<Last>(&runs[0], sums);
    rows.add::<Above<Last>>(&runs[1], sums);
    rows.add::<Three>(&runs[2], sums);
    rows.add::<Above<Three>>(&runs[3], sums);
    rows.add::<Above<Above<Three>>>(&runs[4], sums);
    rows.add::<Above<Above<Above<Three>>>>(&runs[5], sums);
}

type Values<S> = [i32x8<S>; VECTORS];

#[derive(Clone, Copy)]
struct Rows<'a, S> {
    simd: S,
    inputs: &'a [Strip],
    input_mask: usize,
}

impl<S: Simd> Rows<'_, S> {
    #[inline(always)]
    fn add<L: Levels>(self, runs: &[Run], sums: &mut [f64]) {
        for run in runs {
            let mut total = [i32x8::splat(self.simd, 0); VECTORS];
            for tree in run.questions.chunks_exact(2 * L::LAST_WIDTH - 1).zip(run.leaves.chunks_exact(L::LAST_WIDTH)) {
                let values = L::values(self, tree, 0);
                for vector in 0..VECTORS {
                    total[vector] += values[vector];
                }
            }
            let mut units = [0; STRIP_ROWS];
            for vector in 0..VECTORS {
                total[vector].store_slice(&mut units[8 * vector..][..8]);
            }
            sums.iter_mut().zip(units).for_each(|(sum, units)| *sum += f64::from(units) * UNIT);
        }
    }

    #[inline(always)]
    fn ask(self, question: Question) -> [mask32x8<S>; VECTORS] {
        #[expect(unsafe_code, reason = "the bounds checks were a seventh of the kernel's instructions")]
        // SAFETY: the index is at most the mask, and `add_votes` made `inputs` one longer than that.
        let values = &unsafe { self.inputs.get_unchecked(question.input as usize & self.input_mask) }.0;
        let threshold = f32x8::splat(self.simd, question.threshold);
        [
            threshold.simd_le(f32x8::from_slice(self.simd, &values[..8])),
            threshold.simd_le(f32x8::from_slice(self.simd, &values[8..16])),
            threshold.simd_le(f32x8::from_slice(self.simd, &values[16..24])),
            threshold.simd_le(f32x8::from_slice(self.simd, &values[24..])),
        ]
    }
}

/// The depth of a subtree as a type, so that its evaluation unrolls.
trait Levels {
    /// The number of questions on the last level.
    const LAST_WIDTH: usize;

    /// Each row's value under the subtree at `node`; the children of node n are 2n + 1 and 2n + 2.
    fn values<S: Simd>(rows: Rows<S>, tree: (&[Question], &[[i32; 2]]), node: usize) -> Values<S>;
}

struct Last;
struct Above<L>(PhantomData<L>);

impl Levels for Last {
    const LAST_WIDTH: usize = 1;

    #[inline(always)]
    fn values<S: Simd>(rows: Rows<S>, (questions, leaves): (&[Question], &[[i32; 2]]), node: usize) -> Values<S> {
        let [left, difference] = leaves[node + 1 - leaves.len()];
        let mut values = [i32x8::splat(rows.simd, left); VECTORS];
        for (value, goes_right) in values.iter_mut().zip(rows.ask(questions[node])) {
            *value += goes_right.to_vector() & difference;
        }
        values
    }
}

impl<L: Levels> Levels for Above<L> {
    const LAST_WIDTH: usize = 2 * L::LAST_WIDTH;

    #[inline(always)]
    fn values<S: Simd>(rows: Rows<S>, tree: (&[Question], &[[i32; 2]]), node: usize) -> Values<S> {
        let (mut values, right) = (L::values(rows, tree, 2 * node + 1), L::values(rows, tree, 2 * node + 2));
        let goes_right = rows.ask(tree.0[node]);
        for vector in 0..VECTORS {
            values[vector] = goes_right[vector].select(right[vector], values[vector]);
        }
        values
    }
}
