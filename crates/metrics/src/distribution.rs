use std::ops::Range;

use rayon::prelude::*;

use crate::samples::Samples;
use crate::{CHUNK, sort};

/// The scores of one class in rising order. Shares are by weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    scores: Vec<f64>,
    /// The weight of the first 0, 1, … n scores, unless all weigh 1.
    cumulative: Option<Vec<f64>>,
}

impl Distribution {
    /// Both classes, indexed by label, for samples that all weigh the same.
    pub(crate) fn unweighted(samples: &Samples) -> [Self; 2] {
        sort::sorted_by_class(samples, |score, _| sort::key(score))
            .map(|keys| Self { scores: keys.into_iter().map(sort::score).collect(), cumulative: None })
    }

    /// Both classes, indexed by label.
    pub(crate) fn weighted(samples: &Samples) -> [Self; 2] {
        sort::sorted_by_class(samples, |score, weight| (sort::key(score), weight.to_bits())).map(|items| {
            let running = items.iter().scan(0.0, |sum, &(_, weight)| {
                *sum += f64::from_bits(weight);
                Some(*sum)
            });
            let cumulative = Some([0.0].into_iter().chain(running).collect());
            Self { scores: items.iter().map(|&(key, _)| sort::score(key)).collect(), cumulative }
        })
    }

    /// The scores in rising order. There is at least one.
    pub fn scores(&self) -> &[f64] {
        &self.scores
    }

    /// The number of samples.
    pub fn count(&self) -> usize {
        self.scores.len()
    }

    /// The number of equally weighted samples that would say as much (Kish's formula).
    pub fn effective_count(&self) -> f64 {
        match self.cumulative {
            None => self.count() as f64,
            Some(_) => (0..self.count()).map(|rank| self.share(rank..rank + 1).powi(2)).sum::<f64>().recip(),
        }
    }

    /// The share of scores below `score`.
    pub fn share_below(&self, score: f64) -> f64 {
        self.share(0..self.count_below(score))
    }

    /// The share of scores at or below `score`.
    pub fn share_up_to(&self, score: f64) -> f64 {
        self.share(0..self.count_up_to(score))
    }

    /// The lowest score that has more than `share` at or below it, or else the highest score.
    pub fn quantile(&self, share: f64) -> f64 {
        let weight = share * self.total_weight();
        let rank = match &self.cumulative {
            None => weight as usize,
            Some(cumulative) => cumulative[1..].partition_point(|&sum| sum <= weight),
        };
        self.scores[rank.min(self.count() - 1)]
    }

    pub(crate) fn count_below(&self, score: f64) -> usize {
        self.scores.partition_point(|&other| other < score)
    }

    pub(crate) fn count_up_to(&self, score: f64) -> usize {
        self.scores.partition_point(|&other| other <= score)
    }

    pub(crate) fn total_weight(&self) -> f64 {
        self.weight(0..self.count())
    }

    /// The share of the scores that have these ranks.
    pub(crate) fn share(&self, ranks: Range<usize>) -> f64 {
        self.weight(ranks) / self.total_weight()
    }

    pub(crate) fn weight(&self, ranks: Range<usize>) -> f64 {
        self.cumulative.as_ref().map_or(ranks.len() as f64, |sums| sums[ranks.end] - sums[ranks.start])
    }

    /// Runs `work` on successive ranges of ranks in parallel.
    pub(crate) fn map_chunks<T: Send>(&self, work: impl Fn(Range<usize>) -> T + Sync + Send) -> Vec<T> {
        let starts = (0..self.count()).into_par_iter().step_by(CHUNK);
        starts.map(|start| work(start..self.count().min(start + CHUNK))).collect()
    }

    /// For each of some rising scores, the ranks of ours that equal it: an empty range at its place if none do.
    pub(crate) fn places(&self, rising: &[f64]) -> impl Iterator<Item = Range<usize>> {
        let mut place = rising.first().map_or(0..0, |&first| self.count_below(first)..self.count_up_to(first));
        rising.iter().map(move |&score| {
            place.start += self.scores[place.start..].iter().take_while(|&&other| other < score).count();
            place.end = place.end.max(place.start);
            place.end += self.scores[place.end..].iter().take_while(|&&other| other <= score).count();
            place.clone()
        })
    }
}
