//! Recognising a model's training rows when it is trained further.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use skewboost_data::{Dataset, Samples};

const WITNESSES: usize = 32;

/// How many rows a classifier was trained on, and short hashes of a few of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Seen {
    rows: usize,
    witnesses: Vec<u32>,
}

impl Seen {
    pub(crate) fn of(data: &Dataset) -> Self {
        let rows = data.targets().class_sizes().iter().sum();
        let (stretch, weights) = (data.len().div_ceil(WITNESSES), data.targets().weights());
        let first_present = |start| (start..data.len()).take(stretch).find(|&row| weights.is_none_or(|w| w[row] > 0.0));
        let spread = (0..data.len()).step_by(stretch).filter_map(first_present);
        Self { rows, witnesses: spread.map(|row| hash(data.features().row(row))).collect() }
    }

    /// Whether `data` holds an eighth or more of those rows again, perhaps among new ones.
    pub(crate) fn recurs_in(&self, data: &Dataset) -> bool {
        if self.witnesses.is_empty() || data.len() < self.rows / 8 {
            return false;
        }
        let mut absent: HashSet<u32> = self.witnesses.iter().copied().collect();
        let distinct = absent.len();
        for hash in data.features().measure(|_, row| hash(row)) {
            absent.remove(&hash);
        }
        distinct - absent.len() >= distinct.div_ceil(8)
    }
}

/// Written out, since a saved hash must not change with the standard library.
fn hash<'a>(row: impl IntoIterator<Item = &'a f32>) -> u32 {
    let mix = |hash: u64, value: &f32| {
        (hash.rotate_left(23) ^ u64::from(value.to_bits())).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (row.into_iter().fold(1, mix) >> 32) as u32
}
