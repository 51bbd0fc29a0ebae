//! The weight of each class along one column, in a few bins that follow the data.

use fearless_simd::{f32x16, prelude::*};
use serde::{Deserialize, Serialize};

use super::faded;

const MOST_BINS: usize = 32;

/// Every distinct value has a bin of its own until there are too many. From then on a full bin is split, and the
/// lightest two neighbours merge to make room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Histogram {
    bins: Bins,
    missing: [f64; 2],
    /// The [load] at which a bin is full: zero until the bins run out.
    capacity: f64,
    /// The start of a bin that stays apart from the one below, because the stump cuts there.
    pin: Option<f32>,
}

/// Bins in rising order, without overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Bin>", into = "Vec<Bin>")]
struct Bins {
    list: Vec<Bin>,
    /// A copy of where they start, to be searched in vector lanes. Infinity fills the rest.
    lows: [f32; MOST_BINS],
}

impl Bins {
    fn refresh_lows(&mut self) {
        self.lows.iter_mut().zip(&self.list).for_each(|(low, bin)| *low = bin.low);
    }

    /// The last bin that starts at or below `value`.
    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, value: f32) -> Option<&mut Bin> {
        let mut started = 0;
        for lows in self.lows.chunks_exact(16) {
            started += f32x16::from_slice(simd, lows).simd_le(value).to_bitmask().count_ones() as usize;
        }
        self.list.get_mut(started.wrapping_sub(1))
    }
}

impl Default for Bins {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<Vec<Bin>> for Bins {
    fn from(list: Vec<Bin>) -> Self {
        let mut bins = Self { list, lows: [f32::INFINITY; MOST_BINS] };
        bins.refresh_lows();
        bins
    }
}

impl From<Bins> for Vec<Bin> {
    fn from(bins: Bins) -> Self {
        bins.list
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Bin {
    low: f32,
    high: f32,
    weights: [f64; 2],
}

/// A way to cut a column, and by how much the positives outweigh the negatives on its left and on its right.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) threshold: f32,
    pub(super) missing_left: bool,
    pub(super) leads: [f64; 2],
}

impl Cut {
    /// The weight that is classified rightly less that which is not, if each side votes for its majority.
    pub(super) fn merit(&self) -> f64 {
        self.leads[0].abs() + self.leads[1].abs()
    }
}

/// How much a bin hides. Mixed weight counts most, since only there could a finer cut do better.
#[inline]
fn load([negative, positive]: [f64; 2]) -> f64 {
    (if negative < positive { negative } else { positive }) + 0.25 * (negative + positive)
}

fn lead([negative, positive]: [f64; 2]) -> f64 {
    positive - negative
}

impl Histogram {
    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, simd: S, value: f32, class: usize, weight: f64) {
        if value.is_nan() {
            self.missing[class] += weight;
            return;
        }
        let value = value.clamp(f32::MIN, f32::MAX);
        match self.bins.find(simd, value) {
            Some(bin) if (load(bin.weights) < self.capacity) | ((bin.low == value) & (bin.high == value)) => {
                bin.high = if value > bin.high { value } else { bin.high };
                bin.weights[class] += weight;
            }
            _ => self.add_to_new_bin(value, class, weight),
        }
    }

    #[cold]
    fn add_to_new_bin(&mut self, value: f32, class: usize, weight: f64) {
        let bin = self.open_bin(value);
        self.bins.list[bin].weights[class] += weight;
        if self.bins.list.len() > MOST_BINS {
            self.merge_lightest();
        }
        self.bins.refresh_lows();
    }

    /// Makes a bin start at `value`, and returns it. The two parts of a split bin share its weight equally.
    fn open_bin(&mut self, value: f32) -> usize {
        let above = self.bins.list.partition_point(|bin| bin.low <= value);
        let mut new = Bin { low: value, high: value, weights: [0.0; 2] };
        let mut opened = above;
        if let Some(bin) = self.bins.list.get_mut(above.wrapping_sub(1)).filter(|bin| value <= bin.high) {
            if value == bin.low {
                opened -= 1;
                if value == bin.high {
                    return opened;
                }
                // A value that keeps coming gets a bin to itself.
                new.low = value.next_up();
            }
            bin.weights = bin.weights.map(|weight| weight / 2.0);
            new = Bin { low: new.low, ..*bin };
            bin.high = new.low.next_down();
        }
        self.bins.list.reserve_exact(1);
        self.bins.list.insert(above, new);
        opened
    }

    fn merge_lightest(&mut self) {
        let joined = |a: &Bin, b: &Bin| [a.weights[0] + b.weights[0], a.weights[1] + b.weights[1]];
        let (mut lightest, mut least, mut total) = (0, f64::INFINITY, 0.0);
        for (index, [a, b]) in self.bins.list.array_windows().enumerate() {
            let load = load(joined(a, b));
            total += load;
            if load < least && Some(b.low) != self.pin {
                (lightest, least) = (index, load);
            }
        }
        let upper = self.bins.list.remove(lightest + 1);
        let lower = &mut self.bins.list[lightest];
        *lower = Bin { low: lower.low, high: upper.high, weights: joined(lower, &upper) };
        // Every bin was counted twice, so this is three times their mean load.
        self.capacity = 1.5 * total / MOST_BINS as f64;
    }

    /// Keeps the weights on the two sides of a threshold apart from now on, or no longer.
    pub(super) fn pin(&mut self, threshold: Option<f32>) {
        self.pin = threshold;
        if let Some(threshold) = threshold.filter(|&threshold| self.bins.list.iter().all(|bin| bin.low != threshold)) {
            self.add_to_new_bin(threshold, 0, 0.0);
        }
    }

    pub(super) fn fade(&mut self, factor: f64) {
        let weights = self.bins.list.iter_mut().flat_map(|bin| &mut bin.weights);
        weights.chain(&mut self.missing).chain([&mut self.capacity]).for_each(|sum| *sum = faded(*sum, factor));
    }

    /// The leads on the left and on the right of a [pinned](Self::pin) threshold.
    pub(super) fn leads(&self, threshold: f32, missing_left: bool) -> [f64; 2] {
        let mut leads = [0.0; 2];
        leads[usize::from(!missing_left)] = lead(self.missing);
        self.bins.list.iter().for_each(|bin| leads[usize::from(bin.low >= threshold)] += lead(bin.weights));
        leads
    }

    /// The cut of least error. The lowest possible one parts the missing values from the others.
    pub(super) fn best_cut(&self) -> Cut {
        let (missing, total) = (lead(self.missing), self.bins.list.iter().map(|bin| lead(bin.weights)).sum::<f64>());
        let mut best = Cut { threshold: f32::MIN, missing_left: true, leads: [missing, total] };
        let mut left = 0.0;
        for [lower, upper] in self.bins.list.array_windows() {
            left += lead(lower.weights);
            // Missing values join the side that votes as they would.
            let missing_left = left * missing > 0.0;
            let leads = if missing_left { [left + missing, total - left] } else { [left, total - left + missing] };
            if leads[0].abs() + leads[1].abs() > best.merit() {
                best = Cut { threshold: lower.high.midpoint(upper.low).max(lower.high.next_up()), missing_left, leads };
            }
        }
        best
    }
}
