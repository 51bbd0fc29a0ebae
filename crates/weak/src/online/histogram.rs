//! The weight of each class along one column, in a few bins that follow the data.

use serde::{Deserialize, Serialize};

use super::faded;

const MOST_BINS: usize = 32;

/// Every distinct value has a bin of its own until there are too many. From then on a full bin is split, and the
/// lightest two neighbours merge to make room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Histogram {
    /// In rising order, without overlap.
    bins: Vec<Bin>,
    missing: [f64; 2],
    /// The [load] above which a bin is full.
    capacity: f64,
    /// The start of a bin that stays apart from the one below, because the stump cuts there.
    pin: Option<f32>,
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
    #[inline]
    pub(super) fn add(&mut self, value: f32, class: usize, weight: f64) {
        if value.is_nan() {
            self.missing[class] += weight;
            return;
        }
        let value = value.clamp(f32::MIN, f32::MAX);
        let above = self.bins.partition_point(|bin| bin.low <= value);
        let (crowded, capacity) = (self.bins.len() >= MOST_BINS, self.capacity);
        match self.bins.get_mut(above.wrapping_sub(1)) {
            Some(bin) if (crowded & (load(bin.weights) <= capacity)) | ((bin.low == value) & (bin.high == value)) => {
                bin.high = bin.high.max(value);
                bin.weights[class] += weight;
            }
            _ => {
                let bin = self.open_bin(value);
                self.bins[bin].weights[class] += weight;
                self.shrink();
            }
        }
    }

    /// Makes a bin start at `value`, and returns it. The two parts of a split bin share its weight equally.
    #[cold]
    fn open_bin(&mut self, value: f32) -> usize {
        let above = self.bins.partition_point(|bin| bin.low <= value);
        let mut new = Bin { low: value, high: value, weights: [0.0; 2] };
        let mut opened = above;
        if let Some(bin) = self.bins.get_mut(above.wrapping_sub(1)).filter(|bin| value <= bin.high) {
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
        self.bins.reserve_exact(1);
        self.bins.insert(above, new);
        opened
    }

    /// Merges the lightest two neighbours if there are too many bins.
    fn shrink(&mut self) {
        if self.bins.len() <= MOST_BINS {
            return;
        }
        let joined = |a: &Bin, b: &Bin| [a.weights[0] + b.weights[0], a.weights[1] + b.weights[1]];
        let (mut lightest, mut least, mut total) = (0, f64::INFINITY, 0.0);
        for (index, [a, b]) in self.bins.array_windows().enumerate() {
            let load = load(joined(a, b));
            total += load;
            if load < least && Some(b.low) != self.pin {
                (lightest, least) = (index, load);
            }
        }
        let upper = self.bins.remove(lightest + 1);
        let lower = &mut self.bins[lightest];
        *lower = Bin { low: lower.low, high: upper.high, weights: joined(lower, &upper) };
        self.capacity = 1.5 * total / MOST_BINS as f64;
    }

    /// Keeps the weights on the two sides of a threshold apart from now on, or no longer.
    pub(super) fn pin(&mut self, threshold: Option<f32>) {
        self.pin = threshold;
        if let Some(threshold) = threshold.filter(|&threshold| self.bins.iter().all(|bin| bin.low != threshold)) {
            self.open_bin(threshold);
            self.shrink();
        }
    }

    pub(super) fn fade(&mut self, factor: f64) {
        let weights = self.bins.iter_mut().flat_map(|bin| &mut bin.weights);
        weights.chain(&mut self.missing).chain([&mut self.capacity]).for_each(|sum| *sum = faded(*sum, factor));
    }

    /// The leads on the left and on the right of a [pinned](Self::pin) threshold.
    pub(super) fn leads(&self, threshold: f32, missing_left: bool) -> [f64; 2] {
        let mut leads = [0.0; 2];
        leads[usize::from(!missing_left)] = lead(self.missing);
        self.bins.iter().for_each(|bin| leads[usize::from(bin.low >= threshold)] += lead(bin.weights));
        leads
    }

    /// The cut of least error. The lowest possible one parts the missing values from the others.
    pub(super) fn best_cut(&self) -> Cut {
        let (missing, total) = (lead(self.missing), self.bins.iter().map(|bin| lead(bin.weights)).sum::<f64>());
        let mut best = Cut { threshold: f32::MIN, missing_left: true, leads: [missing, total] };
        let mut left = 0.0;
        for [lower, upper] in self.bins.array_windows() {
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
