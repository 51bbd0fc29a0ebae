//! Coping with long runs of one class.
//!
//! Boosting weighs a sample by how hard it is, which shows only beside the other class. So the latest samples of each
//! class are kept, and are learned again in turn during a run that is too long to be chance.

use serde::{Deserialize, Serialize};

use super::Sample;

/// The most samples that are kept of each class.
const MOST_SAMPLES: u64 = 256;

/// How much of a stream is learned before the second class has appeared.
const LONGEST_OPENING: u64 = 32;

/// A run is no chance once the logarithm of its probability falls below this: about one in a million.
const LEAST_LOG_CHANCE: f64 = -14.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Rehearsal {
    classes: [Class; 2],
    /// The label of the latest samples, and how many in a row have had it.
    run: (bool, u64),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Class {
    kept: Vec<Kept>,
    count: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Kept {
    /// As bits, since JSON has no NaN or infinity.
    row: Vec<u32>,
    weight: f64,
    preceding: f64,
}

impl Rehearsal {
    #[inline]
    pub(super) fn record(&mut self, sample: &Sample) {
        self.run = (sample.label, if self.run.0 == sample.label { self.run.1.saturating_add(1) } else { 1 });
        let class = &mut self.classes[usize::from(sample.label)];
        let place = (class.count % MOST_SAMPLES) as usize;
        class.count = class.count.saturating_add(1);
        class.kept.resize_with(class.kept.len().max(place + 1), Kept::default);
        let kept = &mut class.kept[place];
        kept.row.clear();
        kept.row.extend(sample.row.iter().map(|value| value.to_bits()));
        (kept.weight, kept.preceding) = (sample.weight, sample.preceding);
    }

    /// Ends the current run.
    pub(super) fn interrupt(&mut self) {
        self.run.1 = 0;
    }

    /// Whether the stream has had one class only, for so long that more of it teaches nothing.
    pub(super) fn is_waiting(&self) -> bool {
        self.classes[usize::from(!self.run.0)].count == 0 && self.run.1 > LONGEST_OPENING
    }

    /// A sample of the other class, if the current run calls for one. Its row is put in `row`.
    #[inline]
    pub(super) fn counterweight<'a>(&self, row: &'a mut Vec<f32>) -> Option<Sample<'a>> {
        let (label, length) = self.run;
        let [own, other] = [label, !label].map(|label| &self.classes[usize::from(label)]);
        let before = own.count.saturating_sub(length) as f64 + 1.0;
        if length < 2 || length as f64 * (before / (before + other.count as f64 + 1.0)).ln() > LEAST_LOG_CHANCE {
            return None;
        }
        let kept = &other.kept[own.count.checked_rem(other.kept.len() as u64)? as usize];
        row.extend(kept.row.iter().copied().map(f32::from_bits));
        Some(Sample { row, label: !label, weight: kept.weight, preceding: kept.preceding })
    }
}
