//! One weak learner, with the running sums that give it its say.

use serde::{Deserialize, Serialize};
use skewboost_weak::OnlineLearner;

use super::{Reweighting, bounded};
use crate::Balancing;
use crate::batch::rounded;
use crate::trainer::discrete_coefficient;

/// Sums start here and never fade below it, which keeps the first samples from getting wild weights.
const LEAST_SUM: f64 = 10.0;

/// The most that one sample adds to the weight that has reached a slot, so that no outlier takes it over.
const MOST_GROWTH: f64 = 0.03;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Slot<L> {
    pub(super) learner: L,
    pub(super) sums: Sums,
    pub(super) coefficient: f64,
    /// What its share k of λ multiplies the weight of each class by.
    pub(super) asymmetry: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sums {
    /// The weight that reached the slot, by class.
    pub(super) arrived: [f64; 2],
    /// The weight that its learner was given, by class and answer.
    pub(super) answered: [[f64; 2]; 2],
}

impl Sums {
    /// The weight of the wrong answers, and of the right ones.
    #[inline]
    pub(super) fn wrong_and_right(&self) -> [f64; 2] {
        let [negatives, positives] = self.answered;
        [negatives[1] + positives[0], negatives[0] + positives[1]]
    }

    pub(super) fn fade(&mut self, factor: f64) {
        let sums = self.arrived.iter_mut().chain(self.answered.as_flattened_mut());
        sums.for_each(|sum| *sum = (*sum * factor).max(LEAST_SUM));
    }
}

impl<L: OnlineLearner> Slot<L> {
    pub(super) fn new(learner: L) -> Self {
        Self {
            learner,
            sums: Sums { arrived: [LEAST_SUM; 2], answered: [[LEAST_SUM; 2]; 2] },
            coefficient: 0.0,
            asymmetry: [1.0; 2],
        }
    }

    /// What the slot adds to a row's score.
    #[inline]
    pub(super) fn value(&self, row: &[f32]) -> f64 {
        rounded(self.coefficient * f64::from(self.learner.vote(row)))
    }

    /// Takes this slot's share out of the ln k that is `remaining`. `slots_left` counts this slot too.
    pub(super) fn balance(&mut self, balancing: Balancing, remaining: &mut f64, slots_left: usize) {
        let log_k = balancing.log_share(*remaining, slots_left, (self.sums.arrived[0] / self.sums.arrived[1]).ln());
        let root = bounded((0.5 * log_k).exp());
        self.asymmetry = [1.0 / root, root];
        *remaining -= log_k;
    }

    /// Learns a sample, and returns the weight with which it goes on.
    #[inline]
    pub(super) fn learn(&mut self, row: &[f32], label: bool, weight: f64, reweighting: Reweighting) -> f64 {
        let (class, sums) = (usize::from(label), &mut self.sums);
        let arriving = weight.min((sums.arrived[0] + sums.arrived[1]) * MOST_GROWTH);
        sums.arrived[class] += arriving;
        let weight = bounded(arriving * self.asymmetry[class]);

        self.learner.learn(row, label, weight);
        let answer = usize::from(self.learner.vote(row) > 0.0);
        sums.answered[class][answer] += weight;
        let outcomes = sums.wrong_and_right();
        let total = outcomes[0] + outcomes[1];
        self.coefficient = discrete_coefficient(outcomes[0] / total);

        let factor = match reweighting {
            Reweighting::OzaRussell => total / (2.0 * outcomes[usize::from(answer == class)]),
            Reweighting::Polarity => {
                (sums.answered[answer][0] + sums.answered[answer][1]) / (2.0 * sums.answered[class][answer])
            }
        };
        weight * factor
    }
}
