//! One cut of one column, learned from a stream.

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use super::histogram::Histogram;
use super::{Noise, OnlineLearner, for_each_sample};
use crate::gaussian::sign;
use crate::{Column, Error, Feature, Test, Tree, Weighted};

/// Learns a stump from a stream. It yields a [`Tree`], and takes over those of [`Stump`](crate::Stump).
///
/// For each column it keeps the classes' weights in up to 32 bins, which move with the data: under a kilobyte.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OnlineStump {
    histograms: Vec<Histogram>,
    rule: Rule,
    noise: Noise,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Rule {
    column: usize,
    threshold: f32,
    missing_left: bool,
    /// The answer on the left, and on the right.
    positive: [bool; 2],
}

impl Rule {
    fn test(&self) -> Test {
        Test::Below { threshold: self.threshold, missing_left: self.missing_left }
    }
}

impl OnlineStump {
    fn adopt(&mut self, rule: Rule) {
        self.rule = rule;
        for (column, histogram) in self.histograms.iter_mut().enumerate() {
            histogram.pin((column == rule.column && rule.positive[0] != rule.positive[1]).then_some(rule.threshold));
        }
    }
}

impl OnlineLearner for OnlineStump {
    type Classifier = Tree;

    fn learn(&mut self, row: &[f32], label: bool, weight: f64) {
        if self.histograms.is_empty() {
            self.histograms = vec![Histogram::default(); row.len()];
            self.adopt(self.rule);
        }
        dispatch!(Level::new(), simd => for (histogram, &value) in self.histograms.iter_mut().zip(row) {
            histogram.add(simd, value, usize::from(label), weight);
        });
        self.noise.add(weight);
    }

    fn refit(&mut self) {
        let Rule { column, threshold, missing_left, positive } = self.rule;
        let leads = self.histograms.get(column).map_or([0.0; 2], |current| current.leads(threshold, missing_left));
        let merit = leads[0] * f64::from(sign(positive[0])) + leads[1] * f64::from(sign(positive[1]));
        let cuts = self.histograms.iter().map(Histogram::best_cut).enumerate();
        if let Some((column, cut)) = cuts.min_by(|(_, a), (_, b)| b.merit().total_cmp(&a.merit()))
            && cut.merit() > merit + self.noise.margin()
        {
            // A side that has seen no weight votes with the other.
            let positive = cut.leads.map(|lead| if lead == 0.0 { cut.leads[0] + cut.leads[1] } else { lead } > 0.0);
            self.adopt(Rule { column, threshold: cut.threshold, missing_left: cut.missing_left, positive });
        }
    }

    fn fade(&mut self, factor: f64) {
        self.histograms.iter_mut().for_each(|histogram| histogram.fade(factor));
        self.noise.fade(factor);
    }

    fn classifier(&self) -> Tree {
        match self.rule.positive.map(sign) {
            [left, right] if left == right => Tree::new(Vec::new(), vec![left]).expect("one leaf is a tree"),
            votes => Tree::stump(Column(self.rule.column), self.rule.test(), votes),
        }
    }

    #[inline]
    fn vote(&self, row: &[f32]) -> f32 {
        let goes_left = self.rule.test().goes_left(Column(self.rule.column).value(row));
        sign(self.rule.positive[usize::from(!goes_left)])
    }

    fn take_over(&mut self, tree: &Tree, samples: &Weighted) -> Result<(), Error> {
        let positive = [f32::NEG_INFINITY, f32::INFINITY].map(|value| tree.walk(|_| value) > 0.0);
        self.adopt(match tree.nodes() {
            [] => Rule { positive, ..Rule::default() },
            &[crate::Node { feature: Column(column), test: Test::Below { threshold, missing_left }, .. }] => {
                Rule { column, threshold, missing_left, positive }
            }
            nodes => return Err(Error::NotAStump(nodes.len())),
        });
        for_each_sample(samples, |row, label, weight| self.learn(row, label, weight));
        Ok(())
    }
}
