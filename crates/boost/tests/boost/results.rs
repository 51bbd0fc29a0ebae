//! Stopping early, the fitted bias, and what can be asked of a classifier.

use std::ops::ControlFlow;

use skewboost_boost::{Balancing, Bias, Booster, Criterion, Error, ErrorRates, Method, Progress, StopReason};
use skewboost_boost::{Stump, TableClassifier, Trees};
use skewboost_data::synthetic;
use skewboost_weak::Weighted;

use crate::{assert_close, exact};

#[test]
fn stopping_early_puts_the_rest_of_lambda_into_the_bias() {
    let data = synthetic(500, 3, 0).unwrap();
    let stop = |at: &Progress| if at.round.round == 5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let booster = exact(1).rounds(20).balancing(Balancing::ViolaJones).criterion(Criterion::rates(8.0));
    let trained = booster.on_round(&stop).train(&data).unwrap();
    assert_eq!((trained.stop, trained.log.len()), (StopReason::Callback, 5));
    assert_close(&[trained.classifier.model().bias()], &[0.75 * 8f64.ln() / 2.0], 1e-12);
}

#[test]
fn a_goal_that_is_met_stays_met() {
    let (data, goal) = (synthetic(2000, 6, 1).unwrap(), ErrorRates { frr: 0.05, far: 0.3 });
    let trained = Booster::new(Stump).criterion(Criterion::rates(4.0)).goal(goal).train(&data).unwrap();
    assert_eq!((trained.stop, trained.bias), (StopReason::GoalMet, Bias::Goal));
    let rates = trained.classifier.error_rates(&data).unwrap();
    assert!(rates.frr <= goal.frr && rates.far <= goal.far && trained.log.len() < 100);
}

#[test]
fn validation_keeps_the_best_round() {
    let (data, validation) = (synthetic(400, 4, 2).unwrap(), synthetic(2000, 4, 3).unwrap());
    let booster = exact(3).balancing(Balancing::None).rounds(300);
    let stopped = booster.clone().validation(&validation, 30).train(&data).unwrap();
    assert_eq!(stopped.stop, StopReason::NoImprovement);
    let cost = |rounds| {
        let rates = booster.clone().rounds(rounds).train(&data).unwrap().classifier.error_rates(&validation).unwrap();
        rates.frr + rates.far
    };
    let best = stopped.log.len();
    assert_eq!(stopped.classifier.model().terms().len(), best);
    assert!((1..=best + 30).all(|rounds| cost(best) <= cost(rounds)));
}

#[test]
fn the_fitted_bias_makes_lambda_hold_on_new_data() {
    let (data, test) = (synthetic(1500, 8, 4).unwrap(), synthetic(50_000, 8, 5).unwrap());
    let criterion = Criterion::rates(10.0);
    let booster = Booster::new(Trees::default()).criterion(criterion);
    let (fitted, raw) = (booster.train(&data).unwrap(), booster.folds(0).train(&data).unwrap());
    let [fitted_rates, raw_rates] = [&fitted, &raw].map(|trained| trained.classifier.error_rates(&test).unwrap());
    assert!(criterion.cost(fitted_rates, 0.2) < 0.7 * criterion.cost(raw_rates, 0.2));
    let held_out = fitted.held_out.unwrap();
    assert_eq!(held_out.rows.len(), 1500);
    assert_close(&[held_out.cost], &[criterion.cost(fitted_rates, 0.2)], 0.02);
}

#[test]
fn held_out_rates_are_honest_about_noise() {
    let noise = synthetic(2000, 10, 6).unwrap();
    let labels: Vec<bool> = (0..2000).map(|row| row % 7 == 0).collect();
    let data = skewboost_data::Dataset::new(noise.features().view(), labels).unwrap();
    let trained = Booster::new(Trees::default()).train(&data).unwrap();
    assert!(trained.held_out.unwrap().cost > 0.46);
}

#[test]
fn large_classes_get_one_hold_out() {
    let trained = Booster::new(Stump).rounds(5).train(&synthetic(100_000, 2, 0).unwrap()).unwrap();
    assert_eq!(trained.held_out.unwrap().rows.len(), 10_000);
}

#[test]
fn a_calibrated_classifier_gives_probabilities_and_moves_to_another_lambda() {
    let (data, test) = (synthetic(5000, 4, 7).unwrap(), synthetic(20_000, 4, 8).unwrap());
    let classifier = Booster::new(Stump).rounds(60).train(&data).unwrap().classifier;
    let scores = classifier.scores(test.features()).unwrap();
    let expected_positives: f64 = scores.iter().map(|&score| classifier.probability(score).unwrap()).sum();
    assert_close(&[expected_positives / 20_000.0], &[0.2], 0.01);

    let moved = classifier.clone().with_criterion(Criterion::risk(9.0)).unwrap();
    assert_close(&[moved.probability(0.0).unwrap()], &[0.1], 1e-9);
    assert_close(&[moved.implied_lambda(Criterion::risk(1.0)).unwrap()], &[9.0], 1e-9);
    assert!(moved.error_rates(&test).unwrap().frr < classifier.error_rates(&test).unwrap().frr);
}

#[test]
fn importances_follow_the_signal() {
    let trained = Booster::new(Trees::default()).folds(0).rounds(50).train(&synthetic(5000, 7, 9).unwrap()).unwrap();
    let importances = trained.classifier.importances();
    assert_close(&[importances.iter().sum()], &[1.0], 1e-9);
    assert!(importances[0] > importances[2] && importances[2] > importances[6]);
}

#[test]
fn a_classifier_reads_back_exactly_and_is_checked() {
    let classifier =
        Booster::new(Trees::default()).rounds(10).train(&synthetic(500, 4, 0).unwrap()).unwrap().classifier;
    let json = serde_json::to_string(&classifier).unwrap();
    assert_eq!(serde_json::from_str::<TableClassifier>(&json).unwrap(), classifier);
    let error = serde_json::from_str::<TableClassifier>(&json.replace("\"width\":4", "\"width\":1")).unwrap_err();
    assert!(error.to_string().contains("reads column"));
}

#[test]
fn a_closure_is_a_weak_learner() {
    let data = synthetic(1000, 3, 0).unwrap();
    let at_the_weighted_mean = |round: Weighted| {
        let mean: f64 = round.samples.column(0).iter().zip(round.weights).map(|(&x, w)| f64::from(x) * w).sum();
        move |row: &[f32]| f64::from(row[0]) > mean
    };
    let booster = Booster::new(at_the_weighted_mean).rounds(10);
    assert!(booster.train(&data).unwrap().held_out.unwrap().cost < 0.27);
    assert_eq!(booster.method(Method::Gentle).train(&data).err(), Some(Error::GentleVotes));
}

#[test]
fn continuing_on_the_same_rows_keeps_the_held_out_rates_honest() {
    let (data, test) = (synthetic(1500, 8, 4).unwrap(), synthetic(30_000, 8, 5).unwrap());
    let part = |rows: std::ops::Range<usize>| data.select(&rows.collect::<Vec<_>>()).unwrap();
    for (before, after) in [(0..1300, 0..1500), (0..1200, 500..1500), (0..1500, 0..900)] {
        let first = Booster::new(Trees::default()).train(&part(before)).unwrap().classifier;
        let continued = Booster::new(Trees::default()).rounds(10).train_after(first, &part(after)).unwrap();
        let rates = continued.classifier.error_rates(&test).unwrap();
        assert_close(&[continued.held_out.unwrap().cost], &[(rates.frr + rates.far) / 2.0], 0.03);
    }
}

#[test]
fn scoring_one_row_allocates_nothing() {
    let data = synthetic(500, 3, 0).unwrap();
    for depth in [1, 3] {
        let classifier = Booster::new(Trees::depth(depth)).train(&data).unwrap().classifier;
        let allocations = allocation_counter::measure(|| assert!(classifier.score(&[3.0, 0.0, 3.0]).unwrap() > 0.0));
        assert_eq!(allocations.count_total, 0);
    }
}
