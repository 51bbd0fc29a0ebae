//! A normal density for each class in one column, learned from a stream.

use serde::{Deserialize, Serialize};

use super::{Noise, OnlineLearner, faded, for_each_sample};
use crate::gaussian::{Normal, Zones, sign};
use crate::{Classifier, Error, GaussianRule, Weighted};

/// Learns a [`GaussianRule`] from a stream, and takes over those of [`Gaussian`](crate::Gaussian).
///
/// It keeps each class's mean and variance in every column, and votes by the column that has been right most often.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OnlineGaussian {
    candidates: Vec<Candidate>,
    rule: GaussianRule,
    noise: Noise,
}

/// What is known of one column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Candidate {
    classes: [Normal; 2],
    missing_lead: f64,
    zones: Zones,
    /// The weight that its zones got right, less that which they got wrong.
    merit: f64,
}

impl Candidate {
    #[inline]
    fn judge(&mut self, value: f32, label: bool, weight: f64) {
        self.merit += weight * f64::from(sign(self.zones.is_positive(value) == label));
    }

    #[inline]
    fn count(&mut self, value: f32, label: bool, weight: f64) {
        if value.is_nan() {
            self.missing_lead += weight * f64::from(sign(label));
        } else if value.is_finite() {
            let class = &mut self.classes[usize::from(label)];
            class.weight += weight;
            let (share, offset) = (weight / class.weight, f64::from(value) - class.mean);
            class.mean += share * offset;
            class.variance = (1.0 - share) * (class.variance + share * offset * offset);
        }
    }

    fn refit(&mut self) {
        self.zones = Zones::new(self.classes, self.missing_lead);
    }
}

impl Default for OnlineGaussian {
    fn default() -> Self {
        Self { candidates: Vec::new(), rule: Zones::default().rule(0), noise: Noise::default() }
    }
}

impl OnlineGaussian {
    fn for_each_column(&mut self, row: &[f32], visit: impl Fn(&mut Candidate, f32)) {
        self.candidates.resize_with(row.len(), Candidate::default);
        self.candidates.iter_mut().zip(row).for_each(|(candidate, &value)| visit(candidate, value));
    }
}

impl OnlineLearner for OnlineGaussian {
    type Classifier = GaussianRule;

    fn learn(&mut self, row: &[f32], label: bool, weight: f64) {
        self.for_each_column(row, |candidate, value| {
            candidate.judge(value, label, weight);
            candidate.count(value, label, weight);
        });
        self.noise.add(weight);
    }

    fn refit(&mut self) {
        self.candidates.iter_mut().for_each(Candidate::refit);
        let current = self.rule.columns().first().map(|&(column, _)| column);
        let head_start = |column| if Some(column) == current { self.noise.margin() } else { 0.0 };
        let merit = |column: usize| self.candidates[column].merit + head_start(column);
        if let Some(best) = (0..self.candidates.len()).min_by(|&a, &b| merit(b).total_cmp(&merit(a))) {
            self.rule = self.candidates[best].zones.rule(best);
        }
    }

    fn fade(&mut self, factor: f64) {
        for Candidate { classes: [negative, positive], missing_lead, merit, .. } in &mut self.candidates {
            for sum in [&mut negative.weight, &mut positive.weight, missing_lead, merit] {
                *sum = faded(*sum, factor);
            }
        }
        self.noise.fade(factor);
    }

    fn classifier(&self) -> GaussianRule {
        self.rule.clone()
    }

    #[inline]
    fn vote(&self, row: &[f32]) -> f32 {
        self.rule.vote(row)
    }

    fn take_over(&mut self, rule: &GaussianRule, samples: &Weighted) -> Result<(), Error> {
        for_each_sample(samples, |row, label, weight| {
            self.for_each_column(row, |candidate, value| candidate.count(value, label, weight));
            self.noise.add(weight);
        });
        self.candidates.iter_mut().for_each(Candidate::refit);
        for_each_sample(samples, |row, label, weight| {
            self.for_each_column(row, |candidate, value| candidate.judge(value, label, weight));
        });
        self.rule = rule.clone();
        Ok(())
    }
}
