use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::samples::Samples;
use crate::{Distribution, Error, ErrorRates, Result};

/// A rate this close to its target meets it, so that 1 in 100 is within 0.01 whatever the rounding.
const SLACK: f64 = 1e-12;

/// A threshold and the rates that it gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OperatingPoint {
    /// Scores at or above it are accepted. It lies midway between two scores, unless it accepts all or none.
    pub threshold: f64,
    /// The rates on the scores that it was chosen on.
    pub rates: ErrorRates,
}

/// The receiver operating characteristic: the error rates of a set of labelled scores at every threshold.
///
/// It sorts the scores once and keeps them, so most questions then take a binary search.
#[derive(Clone, Debug)]
pub struct Roc {
    pub(crate) positives: Distribution,
    pub(crate) negatives: Distribution,
    pub(crate) hull: OnceLock<Vec<OperatingPoint>>,
}

impl Roc {
    /// Sorts the scores. A sample of zero weight is absent. NaN is refused; ±∞ are scores like any other.
    pub fn new(scores: &[f64], labels: &[bool], weights: Option<&[f64]>) -> Result<Self> {
        let samples = Samples::new(scores, labels, weights)?;
        let [negatives, positives] =
            if weights.is_some() { Distribution::weighted(&samples) } else { Distribution::unweighted(&samples) };
        Ok(Self { positives, negatives, hull: OnceLock::new() })
    }

    /// The scores of the positives.
    pub fn positives(&self) -> &Distribution {
        &self.positives
    }

    /// The scores of the negatives.
    pub fn negatives(&self) -> &Distribution {
        &self.negatives
    }

    /// The positives' share of all the weight.
    pub fn positive_share(&self) -> f64 {
        self.positives.total_weight() / (self.positives.total_weight() + self.negatives.total_weight())
    }

    /// The rates of accepting every score at or above `threshold`.
    pub fn at(&self, threshold: f64) -> ErrorRates {
        self.rejecting(self.positives.count_below(threshold), self.negatives.count_below(threshold))
    }

    /// The point of lowest FRR whose FAR is at most `far`.
    ///
    /// A target above zero but below one negative in all of them is refused, since these scores cannot show it.
    pub fn at_far(&self, far: f64) -> Result<OperatingPoint> {
        check_target(far, &self.negatives, "negatives")?;
        if far == 1.0 {
            return Ok(self.point_from(f64::NEG_INFINITY));
        }
        let point = self.point_from(self.negatives.quantile(1.0 - far - SLACK).next_up());
        if point.rates.far > far + 2.0 * SLACK { Err(Error::Unreachable(far)) } else { Ok(point) }
    }

    /// The point of lowest FAR whose FRR is at most `frr`. Targets are checked as for [`Self::at_far`].
    pub fn at_frr(&self, frr: f64) -> Result<OperatingPoint> {
        check_target(frr, &self.positives, "positives")?;
        Ok(self.point_from(if frr == 1.0 { f64::INFINITY } else { self.positives.quantile(frr + SLACK) }))
    }

    /// The point at which FAR and FRR are closest.
    pub fn at_equal_error(&self) -> OperatingPoint {
        let crossing = self.balanced_quantile(0.5);
        let [before, after] = [crossing, crossing.next_up()].map(|score| self.point_from(score));
        let gap = |point: OperatingPoint| (point.rates.far - point.rates.frr).abs();
        if gap(before) < gap(after) { before } else { after }
    }

    /// The equal error rate: where the curve, drawn with straight lines between its points, has FAR = FRR.
    pub fn eer(&self) -> f64 {
        let crossing = self.balanced_quantile(0.5);
        equal_error_between(self.at(crossing), self.above(crossing))
    }

    /// The lowest score that has at least `share` at or below it, when both classes weigh the same.
    pub fn balanced_quantile(&self, share: f64) -> f64 {
        let falls_short = |&score: &f64| {
            (self.positives.share_up_to(score) + self.negatives.share_up_to(score)) / 2.0 < share - SLACK
        };
        let reaching = self.classes().map(|scores| scores.get(scores.partition_point(falls_short)));
        reaching.into_iter().flatten().copied().fold(self.range().1, f64::min)
    }

    /// The lowest and the highest score.
    pub fn range(&self) -> (f64, f64) {
        let [a, b] = self.classes();
        (a[0].min(b[0]), a[a.len() - 1].max(b[b.len() - 1]))
    }

    /// Every point of the curve, from accepting all to rejecting all.
    pub fn points(&self) -> impl Iterator<Item = OperatingPoint> {
        let mut next_ranks = Some([0, 0]);
        std::iter::from_fn(move || {
            let ranks = next_ranks?;
            let classes = self.classes();
            let lowest_accepted = [0, 1].map(|class| classes[class].get(ranks[class]).copied());
            next_ranks =
                lowest_accepted.into_iter().flatten().reduce(f64::min).filter(|&s| s < f64::INFINITY).map(|tied| {
                    [0, 1].map(|c| ranks[c] + classes[c][ranks[c]..].iter().take_while(|&&s| s == tied).count())
                });
            Some(self.point(ranks))
        })
    }

    /// Some thousands at most of the [points](Self::points), enough to draw: all of those in the tails, and elsewhere
    /// steps of 1% of each rate.
    pub fn outline(&self) -> Vec<OperatingPoint> {
        let mut cuts = Vec::new();
        for scores in self.classes() {
            let depths = std::iter::successors(Some(0), |depth| Some(depth + 1 + depth / 100));
            for depth in depths.take_while(|&depth| depth <= scores.len() / 2) {
                cuts.extend([scores[depth], scores[scores.len() - 1 - depth]].iter().flat_map(|&s| [s, s.next_up()]));
            }
        }
        cuts.sort_unstable_by(f64::total_cmp);
        let mut points: Vec<_> = cuts.into_iter().map(|cut| self.point_from(cut)).collect();
        points.dedup();
        points
    }

    /// The point that accepts `score` and everything above it.
    pub(crate) fn point_from(&self, score: f64) -> OperatingPoint {
        self.point([self.positives.count_below(score), self.negatives.count_below(score)])
    }

    /// The point that rejects this many positives and negatives.
    fn point(&self, ranks: [usize; 2]) -> OperatingPoint {
        let classes = self.classes();
        let rejected = (0..2).filter_map(|class| classes[class][..ranks[class]].last().copied()).reduce(f64::max);
        let accepted = (0..2).filter_map(|class| classes[class].get(ranks[class]).copied()).reduce(f64::min);
        let threshold = match (rejected, accepted) {
            (None, _) => self.range().0,
            (Some(low), Some(high)) if (high - low).is_finite() => low.midpoint(high).max(low.next_up()),
            (Some(_), Some(high)) if high.is_finite() => high,
            (Some(low), _) => low.next_up(),
        };
        OperatingPoint { threshold, rates: self.rejecting(ranks[0], ranks[1]) }
    }

    /// The rates of accepting every score above `score`.
    pub(crate) fn above(&self, score: f64) -> ErrorRates {
        self.rejecting(self.positives.count_up_to(score), self.negatives.count_up_to(score))
    }

    fn rejecting(&self, positives: usize, negatives: usize) -> ErrorRates {
        let far = self.negatives.share(negatives..self.negatives.count());
        ErrorRates { frr: self.positives.share(0..positives), far }
    }

    fn classes(&self) -> [&[f64]; 2] {
        [self.positives.scores(), self.negatives.scores()]
    }
}

/// Where the line between two points on either side of FAR = FRR crosses it.
pub(crate) fn equal_error_between(before: ErrorRates, after: ErrorRates) -> f64 {
    let (lead, lag) = (before.far - before.frr, (after.frr - after.far).max(0.0));
    before.frr + (after.frr - before.frr) * lead / (lead + lag)
}

fn check_target(rate: f64, scores: &Distribution, class: &'static str) -> Result<()> {
    if !(0.0..=1.0).contains(&rate) {
        return Err(Error::Rate(rate));
    }
    let needed = ((1.0 - SLACK) / rate).ceil() as usize;
    if rate > 0.0 && scores.count() < needed {
        return Err(Error::TooFew { rate, class, needed, found: scores.count() });
    }
    Ok(())
}
