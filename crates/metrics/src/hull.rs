//! The convex hull of the ROC, and the measures that follow from it.

use std::f64::consts::LN_2;

use crate::roc::equal_error_between;
use crate::{Criterion, Distribution, ErrorRates, OperatingPoint, Result, Roc};

/// A point of the curve, as the weights of the two classes below a score. Counts keep the geometry exact.
#[derive(Clone, Copy)]
struct Corner {
    score: f64,
    positives: f64,
    negatives: f64,
}

impl Roc {
    /// The corners of the curve's convex hull, from accepting all to rejecting all. No other point is best at any λ.
    pub fn hull(&self) -> &[OperatingPoint] {
        self.hull.get_or_init(|| {
            let (positives, negatives) = (&self.positives, &self.negatives);
            let corner = |score, positive_rank, negative_rank| Corner {
                score,
                positives: positives.weight(0..positive_rank),
                negatives: negatives.weight(0..negative_rank),
            };
            // The curve can turn the right way only just below a positive.
            let parts = positives.map_chunks(|ranks| {
                let scores = positives.scores();
                let places = negatives.places(&scores[ranks.clone()]).zip(ranks);
                let firsts = places.filter(|&(_, rank)| rank == 0 || scores[rank - 1] < scores[rank]);
                convex(firsts.map(|(place, rank)| corner(scores[rank], rank, place.start)))
            });
            let accept_all = corner(f64::NEG_INFINITY, 0, 0);
            let reject_all = corner(f64::INFINITY, positives.count(), negatives.count());
            let corners = convex([accept_all].into_iter().chain(parts.into_iter().flatten()).chain([reject_all]));
            let mut points: Vec<_> = corners.iter().map(|corner| self.point_from(corner.score)).collect();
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
        let corners = self.hull().iter().map(|point| point.rates);
        // No threshold rejects +∞, so the last corner may stop short of rejecting all.
        corners.clone().zip(corners.skip(1).chain([ErrorRates { frr: 1.0, far: 0.0 }]))
    }
}

/// Keeps the corners between which the ratio of positives to negatives rises (Andrew's monotone chain).
fn convex(corners: impl Iterator<Item = Corner>) -> Vec<Corner> {
    let mut kept: Vec<Corner> = Vec::new();
    for next in corners {
        while let [.., a, b] = kept[..]
            && (b.positives - a.positives) * (next.negatives - b.negatives)
                >= (next.positives - b.positives) * (b.negatives - a.negatives)
        {
            kept.pop();
        }
        kept.push(next);
    }
    kept
}
