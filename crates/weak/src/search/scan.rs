//! Finding the best split in a histogram.

use fearless_simd::{Level, dispatch, f64x4, prelude::*};

use super::Coding;
use super::histogram::{Histogram, LANES, Lanes};
use crate::ByteSet;

/// A split must beat another by this much, so that rounding never decides between equal ones.
pub(super) const TIE: f64 = 1e-11;

/// What a split should make small.
#[derive(Clone, Copy)]
pub(super) enum Loss {
    /// The weight that is classified wrongly.
    Error,
    /// The squared error, with this much weight added to each leaf to damp the votes of light ones.
    Squared { prior: f64 },
}

/// The best split of one group of features.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) gain: f64,
    pub(super) lane: usize,
    /// For ordered codes: the first that goes right.
    pub(super) code: u8,
    pub(super) missing_left: bool,
}

/// The best split among a histogram's first `features` lanes, if any lowers the loss.
pub(super) fn best_split(histogram: &Histogram, features: usize, coding: Coding, loss: Loss) -> Option<Candidate> {
    let mut best: Option<Candidate> = None;
    dispatch!(Level::new(), simd => {
        let scan = Scan::new(simd, histogram, loss);
        let has_missing = (0..features).any(|lane| histogram.lane(lane).take(1).flatten().sum::<f64>() > TIE);
        let sides: &[bool] = if coding == Coding::Ordered && has_missing { &[true, false] } else { &[true] };
        for &missing_left in sides {
            let (gains, codes) = match coding {
                Coding::Ordered => scan.cuts(features, missing_left),
                Coding::Unordered => (scan.sets(), [0.0; LANES]),
            };
            for lane in 0..features {
                if gains[lane] > best.map_or(0.0, |best| best.gain) + TIE {
                    best = Some(Candidate { gain: gains[lane], lane, code: codes[lane] as u8, missing_left });
                }
            }
        }
    });
    best
}

/// The codes that lean positive, given the weight of each class at each code.
pub(super) fn best_set(weights: impl Iterator<Item = [f64; 2]> + Clone, loss: Loss) -> ByteSet {
    let total = weights.clone().fold([0.0; 2], |total, weight| [total[0] + weight[0], total[1] + weight[1]]);
    let odds = loss.neutral_odds(total);
    (0..=u8::MAX).zip(weights).filter(|(_, weight)| weight[1] > odds * weight[0]).map(|(code, _)| code).collect()
}

impl Loss {
    /// The ratio of positive to negative weight above which a code belongs on the positive side.
    fn neutral_odds(self, [negative, positive]: [f64; 2]) -> f64 {
        match self {
            Self::Error => 1.0,
            Self::Squared { prior } => (positive + prior) / (negative + prior),
        }
    }
}

/// The lanes of a group as two vectors, which keeps a scan within the registers of any vector level.
const HALVES: [std::ops::Range<usize>; 2] = [0..4, 4..8];

struct Scan<'a, S: Simd> {
    simd: S,
    histogram: &'a Histogram,
    loss: Loss,
    /// The weight of each class, which is the same for every feature.
    total: [f64; 2],
}

impl<'a, S: Simd> Scan<'a, S> {
    #[inline(always)]
    fn new(simd: S, histogram: &'a Histogram, loss: Loss) -> Self {
        let total = histogram.lane(0).fold([0.0; 2], |total, weight| [total[0] + weight[0], total[1] + weight[1]]);
        Self { simd, histogram, loss, total }
    }

    #[inline(always)]
    fn splat(&self, value: f64) -> f64x4<S> {
        f64x4::splat(self.simd, value)
    }

    #[inline(always)]
    fn load(&self, lanes: &Lanes, half: std::ops::Range<usize>) -> f64x4<S> {
        f64x4::from_slice(self.simd, &lanes.0[half])
    }

    /// How good the two leaves are when the left one holds these weights; larger is better.
    #[inline(always)]
    fn merit(&self, negative: f64x4<S>, positive: f64x4<S>) -> f64x4<S> {
        let lead = positive - negative;
        let right_lead = self.splat(self.total[1] - self.total[0]) - lead;
        match self.loss {
            Loss::Error => lead.abs() + right_lead.abs(),
            Loss::Squared { prior } => {
                let weight = positive + negative + prior;
                let right_weight = self.splat(self.total[0] + self.total[1] + 2.0 * prior) - weight;
                (lead * lead * right_weight + right_lead * right_lead * weight) / (weight * right_weight)
            }
        }
    }

    /// Each feature's best gain by a cut, and the first code to the right of it.
    #[inline(always)]
    fn cuts(&self, features: usize, missing_left: bool) -> ([f64; LANES], [f64; LANES]) {
        let (mut gains, mut codes) = ([0.0; LANES], [0.0; LANES]);
        let [negatives, positives] = &self.histogram.0;
        let unsplit = self.merit(self.splat(0.0), self.splat(0.0));
        for half in HALVES.into_iter().take(features.div_ceil(4)) {
            let keep_missing = if missing_left { 1.0 } else { 0.0 };
            let mut negative = self.load(&negatives[0], half.clone()) * keep_missing;
            let mut positive = self.load(&positives[0], half.clone()) * keep_missing;
            let (mut best, mut best_code, mut code) = (unsplit, self.splat(0.0), self.splat(1.0));
            for (next_negative, next_positive) in negatives.iter().zip(positives).take(negatives.len() - 1).skip(1) {
                negative += self.load(next_negative, half.clone());
                positive += self.load(next_positive, half.clone());
                code += 1.0;
                let merit = self.merit(negative, positive);
                best_code = (merit - TIE).simd_gt(best).select(code, best_code);
                best = best.max(merit);
            }
            (best - unsplit).store_slice(&mut gains[half.clone()]);
            best_code.store_slice(&mut codes[half]);
        }
        (gains, codes)
    }

    /// Each feature's gain by its [`best_set`].
    #[inline(always)]
    fn sets(&self) -> [f64; LANES] {
        let mut gains = [0.0; LANES];
        let (zero, odds) = (self.splat(0.0), self.loss.neutral_odds(self.total));
        for half in HALVES {
            let (mut negative, mut positive) = (zero, zero);
            for (negatives, positives) in self.histogram.0[0].iter().zip(&self.histogram.0[1]) {
                let (negatives, positives) = (self.load(negatives, half.clone()), self.load(positives, half.clone()));
                let leans_positive = positives.simd_gt(negatives * odds);
                negative += leans_positive.select(negatives, zero);
                positive += leans_positive.select(positives, zero);
            }
            (self.merit(negative, positive) - self.merit(zero, zero)).store_slice(&mut gains[half]);
        }
        gains
    }
}
