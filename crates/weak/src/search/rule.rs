//! A split in terms of codes.

use super::histogram::Histogram;
use super::leaves::Leaves;
use super::scan::{Candidate, TIE};
use crate::ByteSet;

#[derive(Clone, Copy)]
pub(super) enum Rule {
    Cut(Cut),
    /// The codes that go left.
    Set(ByteSet),
}

#[derive(Clone, Copy)]
pub(super) struct Cut {
    /// The first code that goes right.
    pub(super) code: u8,
    pub(super) missing_left: bool,
}

impl Rule {
    pub(super) fn split<T: Copy + Sync>(
        self,
        leaves: &mut Leaves,
        leaf: usize,
        values: &[T],
        code_of: impl Fn(T) -> u8 + Sync + Copy,
    ) {
        match self {
            Self::Cut(cut) => leaves.split(leaf, values, move |value| cut.goes_right(code_of(value))),
            Self::Set(set) => leaves.split(leaf, values, move |value| !set.contains(code_of(value))),
        }
    }
}

impl Cut {
    /// Where no sample was missing, missing values will follow the heavier side.
    pub(super) fn new(histogram: &Histogram, candidate: Candidate, largest_code: u8) -> Self {
        let code = candidate.code.min(largest_code).max(2);
        let weight = |from: usize, to: usize| histogram.lane(candidate.lane).take(to).skip(from).flatten().sum::<f64>();
        let left_is_heavier = || weight(1, code.into()) + TIE >= weight(code.into(), 256);
        Self { code, missing_left: if weight(0, 1) > TIE { candidate.missing_left } else { left_is_heavier() } }
    }

    #[inline(always)]
    pub(super) fn goes_right(self, code: u8) -> bool {
        // Subtracting 1 wraps the missing code round to the top.
        let shift = u8::from(!self.missing_left);
        code.wrapping_sub(shift) >= self.code.wrapping_sub(shift)
    }
}
