//! A level that meets a target on new data with a stated probability (after Tong, Feng and Li, 2018).

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::surface::Surface;
use crate::{Error, Method, Result, Trials};

/// The fewest trials of the target's class that must be left to fit a surface to.
const MIN_TO_FIT: usize = 30;

/// A bound on the share of one class that is decided wrongly.
pub(crate) struct Guarantee {
    /// The class: positives for an FRR, negatives for a FAR.
    pub(crate) positive: bool,
    pub(crate) rate: f64,
    pub(crate) risk: f64,
}

impl Guarantee {
    /// Fits a surface without part of the class, and takes the level from that part.
    pub(crate) fn fit(&self, method: Method, trials: &Trials, seed: u64) -> Result<(Surface, f64)> {
        if trials.is_weighted() {
            return Err(Error::WeightedGuarantee);
        }
        let mut class: Vec<usize> =
            (0..trials.labels().len()).filter(|&i| trials.labels()[i] == self.positive).collect();
        let (found, fewest) = (class.len(), (self.risk.ln() / (-self.rate).ln_1p()).ceil() as usize);
        let with_a_fit = fewest.saturating_add(MIN_TO_FIT);
        // A constant threshold has nothing to fit, so the default method can still fall back to it.
        let needed = if matches!(method, Method::Auto | Method::Constant) { fewest } else { with_a_fit };
        if found < needed {
            let class = if self.positive { "positives" } else { "negatives" };
            return Err(Error::TooFew { rate: self.rate, risk: self.risk, class, needed, found });
        }

        let (surface, unseen) = if method == Method::Constant || found < with_a_fit {
            (Surface::Constant, &class[..])
        } else {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            let (unseen, _) = class.partial_shuffle(&mut rng, fewest.max(found / 2));
            let mut marked = vec![false; trials.labels().len()];
            unseen.iter().for_each(|&i| marked[i] = true);
            unseen.sort_unstable();
            (method.fit(&trials.without(&marked)?)?, &*unseen)
        };
        let heights = unseen.iter().map(|&i| surface.at(trials.oriented(i), trials.confidences()[i]));
        let level = self.level(heights.collect());
        Ok((surface, level))
    }

    fn level(&self, mut heights: Vec<f64>) -> f64 {
        let allowed = self.errors_allowed(heights.len());
        if self.positive {
            *heights.select_nth_unstable_by(allowed, f64::total_cmp).1
        } else {
            heights.select_nth_unstable_by(allowed, |a, b| b.total_cmp(a)).1.next_up()
        }
    }

    /// The largest k such that, if the true rate were the target, at most k errors in `count` trials would be no more
    /// likely than the risk.
    fn errors_allowed(&self, count: usize) -> usize {
        let (ln_right, ln_odds) = ((-self.rate).ln_1p(), (self.rate / (1.0 - self.rate)).ln());
        let (mut ln_chance, mut cumulative) = (count as f64 * ln_right, 0.0);
        let too_likely = (0..count).position(|errors| {
            cumulative += ln_chance.exp();
            ln_chance += ((count - errors) as f64 / (errors + 1) as f64).ln() + ln_odds;
            cumulative > self.risk
        });
        too_likely.unwrap_or(count).saturating_sub(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_allowed_errors_follow_the_binomial_distribution() {
        let guarantee = Guarantee { positive: false, rate: 0.01, risk: 0.05 };
        let allowed = [299, 1_000, 10_000, 10_000_000].map(|count| guarantee.errors_allowed(count));
        assert_eq!(allowed, [0, 4, 83, 99_482]);
    }
}
