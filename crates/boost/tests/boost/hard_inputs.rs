//! Inputs on which other boosters go wrong.

use ndarray::{Array2, array};
use skewboost_boost::{Bias, Booster, Criterion, Error, ErrorRates, Method, StopReason, Stump, Trees};
use skewboost_data::{Dataset, synthetic};

use crate::{BALANCINGS, assert_close, exact};

const METHODS: [Method; 3] = [Method::Gentle, Method::Discrete, Method::LeastSquares];
const NO_ERRORS: ErrorRates = ErrorRates { frr: 0.0, far: 0.0 };

fn one_column(rows: impl IntoIterator<Item = (f32, bool)>) -> Dataset<'static> {
    let (values, labels): (Vec<f32>, Vec<bool>) = rows.into_iter().unzip();
    Dataset::new(Array2::from_shape_vec((values.len(), 1), values).unwrap(), labels).unwrap()
}

#[track_caller]
fn assert_one_cut_separates(data: &Dataset) {
    let trained = exact(1).rounds(1).train(data).unwrap();
    assert_eq!(trained.classifier.error_rates(data).unwrap(), NO_ERRORS);
}

#[test]
fn missing_values_learn_their_side() {
    for missing_label in [false, true] {
        let present = (0..100).map(|i| (i as f32, i >= 70));
        assert_one_cut_separates(&one_column(present.chain([(f32::NAN, missing_label); 9])));
        let present = (0..100).map(|i| (i as f32, !missing_label));
        assert_one_cut_separates(&one_column(present.chain([(f32::NAN, missing_label); 9])));
    }
}

#[test]
fn a_value_first_missing_in_use_goes_with_the_majority() {
    let trained = exact(1).criterion(Criterion::risk(1.0)).train(&one_column((0..100).map(|i| (i as f32, i >= 10))));
    assert!(trained.unwrap().classifier.score(&[f32::NAN]).unwrap() > 0.0);
}

#[test]
fn binning_loses_no_cut_that_matters() {
    let spread = |rows: i32| (0..rows).map(move |i| ((i * 7919 % rows) as f32, false));
    for rare in [f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e30, 1e9, -100.0] {
        assert_one_cut_separates(&one_column(spread(5000).chain([(rare, true); 2])));
        assert_one_cut_separates(&one_column(spread(100_000).chain([(rare, true); 2])));
    }
    assert_one_cut_separates(&one_column((0..50).map(|i| if i < 9 { (1e38, false) } else { (3e38, true) })));
    assert_one_cut_separates(&one_column((0..50).map(|i| if i < 9 { (1.0, false) } else { (1f32.next_up(), true) })));
    assert_one_cut_separates(&one_column((0..3000).map(|i| (i as f32, i >= 1234))));
}

#[test]
fn a_value_too_rare_to_be_sampled_keeps_its_cut() {
    let data = one_column((0..200_000).map(|i| if i == 1001 { (1.0, true) } else { (0.0, i % 2 == 0) }));
    let model = exact(1).rounds(3).criterion(Criterion::rates(0.9)).balancing(BALANCINGS[0]).train(&data).unwrap();
    assert!(model.classifier.score(&[1.0]).unwrap() > model.classifier.score(&[0.0]).unwrap());
}

#[test]
fn rows_of_zero_weight_are_absent_on_every_path() {
    for rows in [600, 90_000] {
        let data = synthetic(rows, 3, 5).unwrap();
        let kept: Vec<usize> = (0..rows).filter(|row| row % 7 != 0).collect();
        let weights: Vec<f64> = (0..rows).map(|row| f64::from(row % 7 != 0)).collect();
        let (masked, subset) = (data.view().with_weights(weights).unwrap(), data.select(&kept).unwrap());
        for method in METHODS {
            let booster = Booster::new(Stump).method(method).rounds(10);
            let scores = booster.train(&subset).unwrap().classifier.scores(data.features()).unwrap();
            assert_close(&booster.train(&masked).unwrap().scores, &scores, 1e-5);
        }
    }
}

#[test]
fn a_perfect_first_classifier_gives_a_usable_model() {
    let data = one_column((0..60).map(|i| (if i >= 40 { 100 + i } else { i } as f32, i >= 40)));
    for (method, balancing) in [Method::Gentle, Method::Discrete].into_iter().flat_map(|m| BALANCINGS.map(|b| (m, b))) {
        for lambda in [1e-6, 1.0, 1e6] {
            let booster = Booster::new(Stump).method(method).balancing(balancing).criterion(Criterion::rates(lambda));
            let trained = booster.folds(0).train(&data).unwrap();
            assert_eq!((trained.stop, trained.rates), (StopReason::Perfect, NO_ERRORS), "{method:?} {balancing:?}");
        }
        assert_eq!(Booster::new(Stump).method(method).balancing(balancing).train(&data).unwrap().rates, NO_ERRORS);
    }
    assert_eq!(Booster::new(Stump).method(Method::LeastSquares).train(&data).unwrap().rates, NO_ERRORS);
}

#[test]
fn useless_features_stop_training_and_say_so() {
    let data = one_column((0..40).map(|i| (1.0, i % 2 == 0)));
    for method in METHODS {
        let trained = Booster::new(Stump).method(method).train(&data).unwrap();
        assert_eq!((trained.stop, trained.bias, trained.log.len()), (StopReason::NoProgress, Bias::Uninformative, 1));
        for balancing in BALANCINGS {
            let eager = Booster::new(Stump).method(method).balancing(balancing).criterion(Criterion::rates(9.0));
            assert_eq!(eager.train(&data).unwrap().rates, ErrorRates { frr: 0.0, far: 1.0 });
        }
    }
}

#[test]
fn long_runs_with_extreme_lambda_and_noisy_labels_stay_finite() {
    let clean = synthetic(150, 3, 6).unwrap();
    let labels: Vec<bool> = clean.labels().iter().enumerate().map(|(row, label)| label ^ (row % 9 == 0)).collect();
    let data = Dataset::new(clean.features().view(), labels).unwrap();
    for (method, balancing) in METHODS.into_iter().flat_map(|m| BALANCINGS.map(|b| (m, b))) {
        for lambda in [1e-6, 1e6, 1e300] {
            let booster = Booster::new(Trees::depth(2)).method(method).balancing(balancing).folds(0).rounds(3000);
            let trained = booster.criterion(Criterion::rates(lambda)).train(&data).unwrap();
            assert!(trained.scores.iter().all(|score| score.is_finite()));
            assert_eq!(
                if lambda > 1.0 { trained.rates.frr } else { trained.rates.far },
                0.0,
                "{method:?} {balancing:?}"
            );
        }
    }
}

#[test]
fn a_learner_never_sees_a_subnormal_weight() {
    let data = synthetic(100, 2, 1).unwrap();
    let scores: Vec<f64> = (0..100).map(|row| f64::from(row - 50) * 20.0).collect();
    let learner = |round: skewboost_weak::Weighted| {
        assert!(round.weights.iter().all(|weight| weight.is_normal()));
        let cut = round.weights[0].ln().sin() as f32;
        move |row: &[f32]| row[0] > cut
    };
    let trained = Booster::new(learner).folds(0).rounds(500).train(&data.with_scores(scores).unwrap()).unwrap();
    assert!(trained.scores.iter().all(|score| score.is_finite()));
}

#[test]
fn too_few_samples_for_the_folds_keep_the_trained_zero() {
    let data = Dataset::new(array![[0.0], [1.0], [2.0], [3.0]], [false, true, false, true]).unwrap();
    let trained = Booster::new(Stump).train(&data).unwrap();
    assert_eq!((trained.bias, trained.held_out), (Bias::TooFewSamples, None));
    assert_eq!(trained.classifier.probability(0.0), Err(Error::NotCalibrated));
}

#[test]
fn bad_settings_and_shapes_are_errors() {
    let data = synthetic(100, 3, 0).unwrap();
    let error = |booster: Booster<Trees>| booster.train(&data).unwrap_err();
    assert_eq!(error(exact(1).rounds(0)), Error::Rounds(0));
    assert_eq!(error(exact(1).folds(1)), Error::Folds(1));
    assert_eq!(error(exact(1).shrinkage(1.5)), Error::Shrinkage(1.5));
    assert!(error(exact(0)).to_string().contains("depth"));
    assert!(matches!(error(exact(1).criterion(Criterion::rates(f64::NAN))), Error::Metrics(_)));
    assert!(matches!(error(exact(1).goal(ErrorRates { frr: 5.0, far: 0.1 })), Error::Goal { .. }));
    let narrow = synthetic(100, 2, 0).unwrap();
    assert_eq!(error(exact(1).validation(&narrow, 5)), Error::Width { found: 2, expected: 3 });
    let classifier = exact(1).train(&data).unwrap().classifier;
    assert_eq!(classifier.score(&[0.0]), Err(Error::Width { found: 1, expected: 3 }));
    assert!(classifier.scores(narrow.features()).is_err());
}
