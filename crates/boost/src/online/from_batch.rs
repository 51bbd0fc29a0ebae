//! Carrying on from a classifier that was trained in batch.

use rayon::prelude::*;
use skewboost_data::{Dataset, Samples};
use skewboost_weak::{Classifier, OnlineLearner, Weighted};

use super::recent::{RecentScores, Zero};
use super::slot::Sums;
use super::{OnlineBooster, OnlineSettings, Sample, bounded};
use crate::{Error, TableClassifier, Term};

/// The most rows that a weak learner takes over with. From more, this many are drawn by weight.
const MOST_ROWS: usize = 1 << 16;

impl<L: OnlineLearner> OnlineBooster<L> {
    /// Carries on from a classifier and the data that it was trained on. At first it gives the same scores.
    ///
    /// The classifier must vote +1 or -1, as [`Method::Discrete`](crate::Method::Discrete) makes it. If it has fewer
    /// weak classifiers than `settings` asks for, the others start blank. To follow a preceding classifier, train and
    /// start on a scoring dataset with that classifier's scores, and go on with [`learn_after`](Self::learn_after).
    pub fn from_batch(
        blank: L,
        classifier: &TableClassifier<L::Classifier>,
        data: &Dataset,
        settings: OnlineSettings,
    ) -> Result<Self, Error> {
        classifier.check_width(data.features().ncols())?;
        let (model, targets) = (classifier.model(), data.targets());
        let mut booster = Self::new(blank, classifier.width(), settings)?;
        if model.terms().len() > settings.rounds || !model.exits().is_empty() {
            let (terms, exits) = (model.terms().len(), model.exits().len());
            return Err(Error::BatchShape { terms, exits, rounds: settings.rounds });
        }
        // The zero moves by the inverse of the slope when λ is multiplied by e.
        let bias_at = |lambda| classifier.bias_for(settings.criterion.with_lambda(lambda)).ok();
        let slope = bias_at(std::f64::consts::E).zip(bias_at(1.0)).map(|(high, low)| 1.0 / (high - low));
        let zero = Zero { bias: model.bias(), slope: slope.filter(|slope| slope.is_finite()) };
        booster.recent = RecentScores::new(zero, targets.class_sizes().map(|size| size as f64));

        let weights = booster.admit(data);
        booster.replay(model.terms(), data, weights)?;
        Ok(booster)
    }

    /// Counts the batch as the stream so far, and returns the weight with which each row reaches the first slot.
    fn admit(&mut self, data: &Dataset) -> Vec<f64> {
        let targets = data.targets();
        self.samples = targets.class_sizes().iter().sum::<usize>() as u64;
        self.last_upkeep = self.samples;
        self.unit = targets.class_weights().iter().sum::<f64>() / self.samples as f64;
        self.streamed = targets.class_weights().map(|weight| bounded(weight / self.unit));
        self.taught = self.streamed;

        let mut weights = vec![0.0; data.len()];
        for (index, (row, &label)) in data.features().rows().into_iter().zip(data.labels()).enumerate() {
            let weight = targets.weights().map_or(1.0, |weights| weights[index]) / self.unit;
            let preceding = targets.scores().map_or(0.0, |scores| scores[index]);
            if weight > 0.0 {
                self.rehearsal.record(&Sample { row: &row.to_vec(), label, weight: bounded(weight), preceding });
                weights[index] = self.entry_weight(label, weight, preceding);
            }
        }
        self.rehearsal.interrupt();
        weights
    }

    /// Gives each slot the weights that its round had in batch. The slots' sums follow one from another, while their
    /// learners take over side by side.
    fn replay(&mut self, terms: &[Term<L::Classifier>], data: &Dataset, mut weights: Vec<f64>) -> Result<(), Error> {
        let (table, labels) = (data.features(), data.labels());
        let OnlineSettings { rounds, criterion, balancing, .. } = self.settings;
        let mut remaining = criterion.lambda().ln();
        for (first, slots) in (0..).step_by(8).zip(self.slots.chunks_mut(8)) {
            let mut handovers = Vec::new();
            for (round, slot) in (first..).zip(slots) {
                let term = terms.get(round);
                let votes = table.measure(|_, row| term.map_or(-1.0, |term| term.classifier.vote(row)));
                if let Some(vote) = votes.iter().find(|vote| vote.abs() != 1.0) {
                    return Err(Error::BatchVotes { term: round, vote: *vote });
                }
                let cells = || labels.iter().zip(&votes).map(|(&label, &vote)| (label.into(), (vote > 0.0).into()));
                let mut tally = [[0.0; 2]; 2];
                cells().zip(&weights).for_each(|((y, p), weight): ((usize, usize), _)| tally[y][p] += weight);

                slot.coefficient = term.map_or(0.0, |term| term.coefficient);
                slot.sums.arrived = tally.map(|class| bounded(class[0] + class[1]));
                slot.balance(balancing, &mut remaining, rounds - round);
                let shares = slot.asymmetry;
                slot.sums.answered = [0, 1].map(|class| tally[class].map(|weight| bounded(weight * shares[class])));
                let onward = match_coefficient(&mut slot.sums, slot.coefficient);

                let scaled = weights.iter_mut().zip(cells()).map(|(weight, (class, answer))| {
                    let given = if *weight > 0.0 { bounded(*weight * shares[class]) } else { 0.0 };
                    *weight = given * onward[usize::from(class == answer)];
                    given
                });
                let given = thinned(scaled.collect());
                handovers.extend(term.map(|term| (&mut slot.learner, &term.classifier, given)));
            }
            let take_over = |(learner, classifier, weights): (&mut L, _, Vec<f64>)| {
                learner.take_over(classifier, &Weighted { samples: table, labels, weights: &weights })
            };
            handovers.into_par_iter().map(take_over).collect::<Vec<_>>().into_iter().collect::<Result<(), _>>()?;
        }
        Ok(())
    }
}

/// Scales the wrong and the right answers so that they imply `coefficient`, which they do already after discrete
/// training with the same settings. Returns the factors with which wrong and right samples go on.
fn match_coefficient(sums: &mut Sums, coefficient: f64) -> [f64; 2] {
    let outcomes = sums.wrong_and_right();
    let total = outcomes[0] + outcomes[1];
    let shares = [2.0, -2.0].map(|sign| bounded(1.0 / (1.0 + (sign * coefficient).exp())));
    for (class, answered) in sums.answered.iter_mut().enumerate() {
        for (answer, sum) in answered.iter_mut().enumerate() {
            let right = usize::from(class == answer);
            *sum *= shares[right] * total / outcomes[right];
        }
    }
    let onward_total = outcomes[0] / shares[0] + outcomes[1] / shares[1];
    shares.map(|share| total / (share * onward_total))
}

/// The same total on at most [`MOST_ROWS`] rows, drawn at even steps of the running sum.
fn thinned(mut weights: Vec<f64>) -> Vec<f64> {
    if weights.iter().filter(|&&weight| weight > 0.0).count() > MOST_ROWS {
        let step = weights.iter().sum::<f64>() / MOST_ROWS as f64;
        let mut owed = 0.0;
        for weight in &mut weights {
            owed += *weight;
            *weight = if owed >= step { (owed / step).floor() * step } else { 0.0 };
            owed -= *weight;
        }
    }
    weights
}
