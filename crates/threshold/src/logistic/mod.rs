//! The default estimator: a penalised logistic surface on a small table of counts.
//!
//! The data choose how smooth the surface is, and whether it depends on the confidence at all.

mod axis;
mod regression;

use nalgebra::DMatrix;

use self::axis::Axis;
use self::regression::{Counts, Regression};
use crate::surface::{Knots, Surface, Table};
use crate::{Error, Method, Result, Trials};

/// By how much the confidence must raise the log evidence to be used.
const MIN_EVIDENCE_GAIN: f64 = 2.0;

pub(crate) fn fit(trials: &Trials) -> Result<Surface> {
    let confidences = Axis::of_confidences(&trials.roc_of(trials.confidences())?);
    let (table, _) = fit_table(trials, Axis::of_scores(trials.roc()), confidences).ok_or(Error::NoFit(Method::Auto))?;
    Ok(Surface::Llr(table))
}

/// The table of log-likelihood ratios, and how much the confidence raised the log evidence.
fn fit_table(trials: &Trials, scores: Axis, confidences: Axis) -> Option<(Table, f64)> {
    let counts = count(trials, &scores.knots, &confidences.knots);
    let mass = counts.positives.unscale(counts.positives.sum()) + counts.negatives.unscale(counts.negatives.sum());
    let score_basis = scores.basis(&mass.column_sum());
    let confidence_basis = confidences.basis(&mass.row_sum_tr());

    let mut adaptive = Regression::new(&counts, &score_basis, confidence_basis.clone());
    let mut constant = Regression::new(&counts, &score_basis, confidence_basis.columns(0, 1).into_owned());
    let (with_confidence, without) = rayon::join(|| adaptive.choose_smoothness(), || constant.choose_smoothness());
    let gain = with_confidence? - without?;
    let (chosen, knots) = if gain >= MIN_EVIDENCE_GAIN {
        (adaptive, confidences.knots)
    } else {
        (constant, Knots::new([confidences.knots[0]]))
    };

    let heights = chosen.into_rising_table()?.columns(0, knots.len()).iter().copied().collect();
    let (low, high) = scores.knots.ends();
    Some((Table { scores: scores.knots, confidences: knots, heights, outer_slope: (high - low).recip() }, gain))
}

/// Spreads each trial over the four knots around it.
fn count(trials: &Trials, scores: &Knots, confidences: &Knots) -> Counts {
    let cells = scores.len() * confidences.len();
    let sums = trials.tally(2 * cells, |sums, trial| {
        let (class, along) = (usize::from(trial.positive), scores.locate(trial.score));
        for (k, across) in confidences.locate(trial.confidence).shares() {
            for (j, along) in along.shares() {
                sums[class * cells + k * scores.len() + j] += trial.weight * across * along;
            }
        }
    });
    let table = |sums| DMatrix::from_column_slice(scores.len(), confidences.len(), sums);
    Counts { negatives: table(&sums[..cells]), positives: table(&sums[cells..]) }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;
    use crate::{AdaptiveThreshold, Criterion};

    #[derive(Deserialize)]
    struct Case {
        label: Vec<u8>,
        score: Vec<f64>,
        confidence: Vec<f64>,
        score_knots: Knots,
        confidence_knots: Knots,
        evidence_gain: f64,
        table: Vec<Vec<f64>>,
        levels: Vec<f64>,
        query_confidences: Vec<f64>,
        thresholds: Vec<Vec<f64>>,
    }

    #[test]
    fn the_worked_case_matches() {
        let case: Case = serde_json::from_str(include_str!("../../tests/golden/default_small.json")).unwrap();
        let labels: Vec<bool> = case.label.iter().map(|&label| label == 1).collect();
        let trials = Trials::new(&case.score, &case.confidence, &labels, None).unwrap();
        let confidences = Axis::of_confidences(&trials.roc_of(&case.confidence).unwrap());
        let (table, gain) = fit_table(&trials, Axis::of_scores(trials.roc()), confidences).unwrap();
        let assert_close = |found: f64, expected: f64| assert!((found - expected).abs() < 1e-3, "{found} ≠ {expected}");

        assert_eq!((&table.scores, &table.confidences), (&case.score_knots, &case.confidence_knots));
        assert_close(gain, case.evidence_gain);
        for (row, &score) in case.table.iter().zip(table.scores.iter()) {
            row.iter().zip(table.confidences.iter()).for_each(|(&llr, &c)| assert_close(table.at(score, c), llr));
        }
        for (level, thresholds) in case.levels.iter().zip(&case.thresholds) {
            let rule = AdaptiveThreshold::for_criterion(Criterion::rates((-level).exp())).fit(&trials).unwrap();
            thresholds.iter().zip(&case.query_confidences).for_each(|(&t, &c)| assert_close(rule.threshold_at(c), t));
        }
    }
}
