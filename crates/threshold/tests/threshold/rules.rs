//! What holds for a fitted rule, whichever method made it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use skewboost_threshold::{Aatc, AdaptiveThreshold, Criterion, Error, Method, Simulation, Target, Trials};

use crate::methods;

fn trials() -> Trials {
    Simulation::Paper.trials(2000, 0).unwrap()
}

fn fit(method: Method, trials: &Trials) -> AdaptiveThreshold {
    AdaptiveThreshold::for_criterion(Criterion::rates(2.0)).method(method).fit(trials).unwrap()
}

#[test]
fn a_confidence_out_of_range_counts_as_the_nearest_fitted_one() {
    for method in &methods()[..3] {
        let rule = fit(*method, &trials());
        let (low, high) = rule.confidence_range().unwrap();
        assert_eq!(rule.threshold_at(-1e9), rule.threshold_at(low));
        assert_eq!(rule.threshold_at(f64::INFINITY), rule.threshold_at(high));
        assert!(rule.threshold_at(high) > rule.threshold_at(low) + 1.0);
        assert!(rule.accepts(f64::INFINITY, 0.5) && !rule.accepts(f64::NEG_INFINITY, 0.5));
        assert!(!rule.accepts(f64::NAN, 0.5) && !rule.accepts(100.0, f64::NAN));
    }
}

#[test]
fn distances_mirror_scores_and_are_not_taken_for_them() {
    let trials = trials();
    let negated: Vec<f64> = trials.scores().iter().map(|score| -score).collect();
    let distances = Trials::of_distances(&negated, trials.confidences(), trials.labels(), None).unwrap();
    for method in methods() {
        let (of_scores, of_distances) = (fit(method, &trials), fit(method, &distances));
        assert_eq!(of_scores.threshold_at(0.3), -of_distances.threshold_at(0.3));
        assert_eq!(of_scores.bands(&trials), of_distances.bands(&distances));
    }
    let mistaken = Trials::new(&negated, trials.confidences(), trials.labels(), None).unwrap();
    assert!(matches!(AdaptiveThreshold::for_target(Target::EqualError).fit(&mistaken), Err(Error::Reversed { .. })));
}

#[test]
fn units_of_scores_confidences_and_weights_do_not_matter() {
    let trials = trials();
    let changed =
        |values: &[f64], scale: f64| values.iter().map(|v| (v + 3.0) * scale).chain([1e100]).collect::<Vec<_>>();
    let (labels, weights) = ([trials.labels(), &[false]].concat(), [vec![1e-9; 4000], vec![0.0]].concat());
    let (scores, confidences) = (changed(trials.scores(), 1e-30), changed(trials.confidences(), 1e30));
    let moved = Trials::new(&scores, &confidences, &labels, Some(&weights)).unwrap();
    for method in methods() {
        let threshold = fit(method, &moved).threshold_at(3.4e30) * 1e30 - 3.0;
        assert!((threshold - fit(method, &trials).threshold_at(0.4)).abs() < 1e-4, "{method}");
    }
}

#[test]
fn weights_count_as_they_do_in_the_criterion() {
    let trials = trials();
    let weights: Vec<f64> = trials.labels().iter().map(|&positive| if positive { 2.0 } else { 1.0 }).collect();
    let weighted = Trials::new(trials.scores(), trials.confidences(), trials.labels(), Some(&weights)).unwrap();
    let by_risk = AdaptiveThreshold::for_criterion(Criterion::risk(1.0)).fit(&weighted).unwrap();
    assert!((by_risk.threshold_at(0.5) - fit(Method::Auto, &trials).threshold_at(0.5)).abs() < 1e-6);
}

#[test]
fn a_likelihood_ratio_moves_to_another_lambda_without_the_trials() {
    let (trials, criterion) = (trials(), Criterion::risk(10.0));
    for method in methods() {
        let expected = match method {
            Method::ZNorm | Method::Constant => Err(Error::NoLikelihoodRatio(method)),
            _ => AdaptiveThreshold::for_criterion(criterion).method(method).fit(&trials),
        };
        assert_eq!(fit(method, &trials).with_criterion(criterion), expected);
    }
}

#[test]
fn bands_add_up_to_the_overall_rates() {
    let trials = Simulation::ClassDependent.trials(2000, 0).unwrap();
    let rule = fit(Method::Auto, &trials);
    let bands = rule.bands(&trials).unwrap();
    assert!(bands.len() == 5 && bands.iter().flat_map(|band| [band.from, band.to]).is_sorted_by(|a, b| a < b));
    let accepted: f64 = bands.iter().map(|band| band.far.unwrap() * band.negatives as f64).sum();
    assert!((accepted / 2000.0 - rule.roc(&trials).unwrap().at(0.0).far).abs() < 1e-12);
}

#[test]
fn the_rule_is_the_same_on_any_number_of_threads() {
    let trials = Simulation::Paper.trials(20_000, 0).unwrap();
    for method in methods() {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| AdaptiveThreshold::for_target(Target::Far(0.01)).method(method).fit(&trials).unwrap())
        });
        assert_eq!(one, three);
    }
}

#[test]
fn deciding_allocates_nothing() {
    for method in methods() {
        let rule = fit(method, &trials());
        let allocations = allocation_counter::measure(|| assert!(rule.accepts(rule.threshold_at(0.5), 0.5)));
        assert_eq!(allocations.count_total, 0);
    }
}

#[test]
fn inconsistent_saved_rules_are_refused() {
    let saved = serde_json::to_value(fit(Method::Auto, &trials())).unwrap();
    let damage: [(&str, Value); 5] = [
        ("/surface/llr/scores", json!([])),
        ("/surface/llr/confidences/0", json!(5.0)),
        ("/surface/llr/heights", json!([1.0])),
        ("/surface/llr/heights/0", json!(1e9)),
        ("/positive_share", json!(2.0)),
    ];
    for (place, value) in damage {
        let mut damaged = saved.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        assert!(serde_json::from_value::<AdaptiveThreshold>(damaged).is_err(), "{place}");
    }
}

#[test]
fn bad_values_and_settings_are_named() {
    let error = Trials::new(&[0.0, 1.0], &[0.5, f64::NAN], &[false, true], None).unwrap_err();
    assert!(error.to_string().starts_with("the confidence at index 1 is NaN"));
    let settings = AdaptiveThreshold::for_target(Target::Far(0.01));
    let narrow = Method::Aatc(Aatc { bandwidth: 0.0, ..Aatc::default() });
    for bad in [settings.risk(1.0), settings.method(narrow), AdaptiveThreshold::for_target(Target::Frr(0.0))] {
        assert!(matches!(bad.fit(&trials()), Err(Error::Setting { .. })));
    }
}

/// Few trials with many ties, some outliers, and classes that may be separable or the same.
fn awkward_trials() -> impl Strategy<Value = Trials> {
    let value = |levels: i32| prop_oneof![40 => (0..levels).prop_map(f64::from), 1 => Just(-1e12), 1 => Just(1e-300)];
    let rows = (1..9, 1..9).prop_flat_map(move |(scores, confidences)| {
        prop::collection::vec((value(scores), value(confidences), any::<bool>()), 2..60)
    });
    (rows, 0..10).prop_map(|(mut rows, lead)| {
        (rows[0].2, rows[1].2) = (true, false);
        let scores: Vec<f64> = rows.iter().map(|row| row.0 + f64::from(lead * i32::from(row.2))).collect();
        let (confidences, labels): (Vec<f64>, Vec<bool>) = rows.iter().map(|row| (row.1, row.2)).unzip();
        Trials::new(&scores, &confidences, &labels, None).unwrap()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), cases: 200, ..ProptestConfig::default() })]

    #[test]
    fn any_trials_give_a_rule_that_agrees_with_itself(trials in awkward_trials(), method in 0..4usize, by_cost: bool) {
        prop_assume!(!trials.roc().looks_reversed());
        let target = if by_cost { Target::Cost(Criterion::default()) } else { Target::EqualError };
        let rule = AdaptiveThreshold::for_target(target).method(methods()[method]).fit(&trials)?;
        for (&score, &confidence) in trials.scores().iter().zip(trials.confidences()) {
            prop_assert_eq!(rule.accepts(score, confidence), score >= rule.threshold_at(confidence));
        }
        prop_assert_eq!(rule.bands(&trials)?.iter().map(|band| band.positives).sum::<usize>(), trials.roc().positives().count());
        prop_assert_eq!(serde_json::from_str::<AdaptiveThreshold>(&serde_json::to_string(&rule)?)?, rule);
    }
}
