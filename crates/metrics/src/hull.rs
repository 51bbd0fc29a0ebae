//! The convex hull of the ROC, and the measures that follow from it.

use std::f64::consts::LN_2;

use crate::roc::equal_error_between;
use crate::{Criterion, Distribution, ErrorRates, OperatingPoint, Result, Roc};

impl Roc {
    /// The corners of the curve's convex hull, from accepting all to rejecting all. No other point is best at any λ.
    pub fn hull(&self) -> &[OperatingPoint] {
        self.hull.get_or_init(|| {
            let (positives, negatives) = (&self.positives, &self.negatives);
            // A corner is a score with the numbers of positives and negatives below it. Counts keep the geometry exact.
            let rejected = |(_, p, n): (f64, usize, usize)| (positives.weight(0..p), negatives.weight(0..n));
            // The curve can turn the right way only just below a positive.
            let parts = positives.map_chunks(|ranks| {
                let scores = positives.scores();
                let places = negatives.places(&scores[ranks.clone()]).zip(ranks);
                let firsts = places.filter(|&(_, rank)| rank == 0 || scores[rank - 1] < scores[rank]);
                convex(firsts.map(|(place, rank)| (scores[rank], rank, place.start)), rejected)
            });
            let [first, last] = [f64::NEG_INFINITY, f64::INFINITY]
                .map(|end| (end, positives.count_below(end), negatives.count_below(end)));
            let corners = convex([first].into_iter().chain(parts.into_iter().flatten()).chain([last]), rejected);
            let mut points: Vec<_> = corners.iter().map(|&(score, ..)| self.point_from(score)).collect();
            points.dedup();
            points
        })
    }

    /// The point at which the criterion is lowest.
    pub fn at_min_cost(&self, criterion: Criterion) -> Result<OperatingPoint> {
        criterion.check()?;
        let cost = |point: &OperatingPoint| criterion.cost(point.rates, self.positive_share());
        Ok(*self.hull().iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("a hull has a corner"))
    }

    /// The equal error rate of the convex hull. It is at most [`Self::eer`].
    pub fn hull_eer(&self) -> f64 {
        let crossing = self.hull_edges().find(|(_, after)| after.frr >= after.far);
        crossing.map_or(0.5, |(before, after)| equal_error_between(before, after))
    }

    /// The cost, in bits, of reading the scores as natural log-likelihood ratios. Scores that are all zero cost 1.
    pub fn cllr(&self) -> f64 {
        let mean_loss = |class: &Distribution, sign: f64| {
            let loss = |rank: usize| {
                let against = -sign * class.scores()[rank];
                class.weight(rank..rank + 1) * (against.max(0.0) + (1.0 + (-against.abs()).exp()).ln())
            };
            class.map_chunks(|ranks| ranks.map(loss).sum::<f64>()).iter().sum::<f64>() / class.total_weight()
        };
        (mean_loss(&self.positives, 1.0) + mean_loss(&self.negatives, -1.0)) / (2.0 * LN_2)
    }

    /// The [Cllr](Self::cllr) after the best rising transformation of the scores.
    pub fn min_cllr(&self) -> f64 {
        let bits = |own: f64, other: f64| if own > 0.0 { own * ((own + other) / own).log2() } else { 0.0 };
        let shares = self.hull_edges().map(|(before, after)| (after.frr - before.frr, before.far - after.far));
        shares.map(|(positives, negatives)| bits(positives, negatives) + bits(negatives, positives)).sum::<f64>() / 2.0
    }

    fn hull_edges(&self) -> impl Iterator<Item = (ErrorRates, ErrorRates)> {
        // No threshold rejects +∞, so the hull of the operating points may stop short of the curve's end.
        let all = self.hull().iter().map(|point| point.rates).chain([ErrorRates { frr: 1.0, far: 0.0 }]);
        let corners = convex(all, |rates| (rates.frr, -rates.far));
        (1..corners.len()).map(move |i| (corners[i - 1], corners[i]))
    }
}

/// Keeps the points between which the ratio of positives to negatives rises (Andrew's monotone chain).
fn convex<T: Copy>(points: impl Iterator<Item = T>, rejected: impl Fn(T) -> (f64, f64)) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for next in points {
        while let [.., before, last] = kept[..] {
            let [a, b, c] = [before, last, next].map(&rejected);
            if (b.0 - a.0) * (c.1 - b.1) < (c.0 - b.0) * (b.1 - a.1) {
                break;
            }
            kept.pop();
        }
        kept.push(next);
    }
    kept
}
