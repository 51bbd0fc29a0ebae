//! One weak learner, with the running sums that give it its say.

use serde::{Deserialize, Serialize};
use skewboost_weak::OnlineLearner;

use super::{OnlineSettings, Reweighting, bounded};
use crate::Balancing;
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
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sums {
    /// The weight that reached the slot, by class.
    pub(super) arrived: [f64; 2],
    /// The weight that its learner was given, by class and answer.
    pub(super) answered: [[f64; 2]; 2],
}

/// What goes with a sample from slot to slot.
pub(super) struct Passage {
    pub(super) weight: f64,
    /// The part of ln k that no slot has taken yet.
    pub(super) remaining: f64,
    /// This slot and those after it.
    pub(super) slots_left: usize,
}

impl Sums {
    /// This slot's ln k.
    #[inline]
    pub(super) fn log_share(&self, balancing: Balancing, remaining: f64, slots_left: usize) -> f64 {
        balancing.log_share(remaining, slots_left, (self.arrived[0] / self.arrived[1]).ln())
    }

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
        Self { learner, sums: Sums { arrived: [LEAST_SUM; 2], answered: [[LEAST_SUM; 2]; 2] }, coefficient: 0.0 }
    }

    /// What the slot adds to a row's score.
    #[inline]
    pub(super) fn value(&self, row: &[f32]) -> f64 {
        self.coefficient * f64::from(self.learner.vote(row))
    }

    #[inline]
    pub(super) fn learn(&mut self, row: &[f32], label: bool, passage: &mut Passage, settings: &OnlineSettings) {
        let (class, sums) = (usize::from(label), &mut self.sums);
        let arriving = passage.weight.min((sums.arrived[0] + sums.arrived[1]) * MOST_GROWTH);
        sums.arrived[class] += arriving;
        let log_k = sums.log_share(settings.balancing, passage.remaining, passage.slots_left);
        let weight = bounded(arriving * (if label { 0.5 } else { -0.5 } * log_k).exp());

        self.learner.learn(row, label, weight);
        let answer = usize::from(self.learner.vote(row) > 0.0);
        sums.answered[class][answer] += weight;
        let outcomes = sums.wrong_and_right();
        let total = outcomes[0] + outcomes[1];
        self.coefficient = discrete_coefficient(outcomes[0] / total);

        let factor = match settings.reweighting {
            Reweighting::OzaRussell => total / (2.0 * outcomes[usize::from(answer == class)]),
            Reweighting::Polarity => {
                (sums.answered[answer][0] + sums.answered[answer][1]) / (2.0 * sums.answered[class][answer])
            }
        };
        *passage = Passage {
            weight: weight * factor,
            remaining: passage.remaining - log_k,
            slots_left: passage.slots_left - 1,
        };
    }
}
