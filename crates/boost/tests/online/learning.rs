//! Learning from a shuffled stream.

use skewboost_boost::{Balancing, Booster, Error, Reweighting, Stump};
use skewboost_weak::{Column, OnlineGaussian, Test, Tree};

use super::*;

#[test]
fn every_setting_learns_and_follows_lambda() {
    let (stream, test) = (data(4000, 0), data(5000, 1));
    for balancing in [Balancing::None, Balancing::ViolaJones, Balancing::PhamCham] {
        for reweighting in [Reweighting::OzaRussell, Reweighting::Polarity] {
            // A fifth of the rows are positive, so the risk at λ = 1 is the rates at λ = 1/4.
            let [strict, even, lenient] =
                [Criterion::risk(1.0), Criterion::rates(1.0), Criterion::rates(10.0)].map(|criterion| {
                    let model =
                        taught(blank(OnlineSettings { criterion, balancing, reweighting, ..settings() }), &stream);
                    model.classifier().unwrap().error_rates(&test).unwrap()
                });
            assert_near_batch((even.frr + even.far) / 2.0, 1.4);
            assert!(strict.frr > even.frr && even.frr > lenient.frr && lenient.frr < 0.04);
            assert!(strict.far < even.far && even.far < lenient.far);
        }
    }
}

#[test]
fn gaussians_learn() {
    let model = taught(OnlineBooster::new(OnlineGaussian::default(), WIDTH, settings()).unwrap(), &data(4000, 0));
    assert_near_batch(cost(&model, &data(5000, 1)), 1.25);
}

#[test]
fn learning_returns_the_score_from_before_which_the_classifier_gives_too() {
    let mut model = blank(settings());
    for (row, label) in samples(&data(300, 0)) {
        let before = model.score(&row).unwrap();
        assert_eq!(model.classifier().unwrap().score(&row), Ok(before));
        assert_eq!(model.learn(&row, label, 1.0), Ok(before));
    }
}

#[test]
fn probabilities_average_to_the_share_of_positives() {
    let classifier = taught(blank(settings()), &data(20_000, 0)).classifier().unwrap();
    let scores = classifier.scores(data(5000, 1).features()).unwrap();
    let mean = scores.iter().map(|&score| classifier.probability(score).unwrap()).sum::<f64>() / 5000.0;
    assert!((mean - 0.2).abs() < 0.05, "{mean}");
}

#[test]
fn the_scale_of_the_weights_does_not_matter() {
    let (stream, mut model) = (data(500, 0), blank(settings()));
    samples(&stream).for_each(|(row, label)| _ = model.learn(&row, label, 1e-200).unwrap());
    assert_eq!(model.classifier(), taught(blank(settings()), &stream).classifier());
}

#[test]
fn a_model_improves_on_the_classifier_that_it_follows() {
    let (stream, test) = (data(5000, 0), data(5000, 1));
    let first = Booster::new(Stump).rounds(1).train(&data(500, 2)).unwrap().classifier;
    let mut model = blank(settings());
    for (row, label) in samples(&stream) {
        let (preceding, own) = (first.score(&row).unwrap(), model.score(&row).unwrap());
        assert_eq!(model.learn_after(preceding, &row, label, 1.0), Ok(preceding + own));
    }
    let both = model.classifier_after(first.model().clone(), |tree| tree).unwrap();
    let [before, after] = [first, both].map(|classifier| classifier.error_rates(&test).unwrap());
    assert!(after.frr + after.far < 0.9 * (before.frr + before.far), "{before:?}, {after:?}");
}

#[test]
fn bad_samples_and_zero_weights_change_nothing() {
    let mut model = taught(blank(settings()), &data(100, 0));
    let (before, row) = (model.clone(), [0.0; WIDTH]);
    assert_eq!(model.learn(&[0.0], true, 1.0), Err(Error::Width { found: 1, expected: WIDTH }));
    assert_eq!(model.learn(&row, true, -1.0), Err(Error::Weight(-1.0)));
    assert_eq!(model.learn_after(f64::INFINITY, &row, true, 1.0), Err(Error::Preceding(f64::INFINITY)));
    assert_eq!(model.learn(&row, true, 0.0), before.score(&row));
    assert_eq!(model, before);
}

#[test]
fn bad_settings_are_refused() {
    let refusal = |width, settings| OnlineBooster::new(OnlineStump::default(), width, settings).unwrap_err();
    assert_eq!(refusal(1, OnlineSettings { rounds: 0, ..settings() }), Error::Rounds(0));
    assert_eq!(refusal(1, OnlineSettings { half_life: Some(0.0), ..settings() }), Error::HalfLife(0.0));
    assert_eq!(refusal(usize::MAX, settings()), Error::OnlineSize { rounds: 15, width: usize::MAX });
}

/// A learner of the user's own, which never changes its mind.
#[derive(Clone)]
struct SignOfFirst;

impl OnlineLearner for SignOfFirst {
    type Classifier = Tree;

    fn learn(&mut self, _row: &[f32], _label: bool, _weight: f64) {}

    fn fade(&mut self, _factor: f64) {}

    fn classifier(&self) -> Tree {
        Tree::stump(Column(0), Test::Below { threshold: 0.0, missing_left: true }, [-1.0, 1.0])
    }
}

#[test]
fn a_repeated_answer_gets_the_adaboost_coefficient_once() {
    let settings =
        OnlineSettings { rounds: 2, criterion: Criterion::risk(1.0), balancing: Balancing::None, ..settings() };
    let mut model = OnlineBooster::new(SignOfFirst, 1, settings).unwrap();
    for index in 0..20_000 {
        let (label, right) = (index % 2 == 0, index % 5 != 0);
        model.learn(&[if label == right { 1.0 } else { -1.0 }], label, 1.0).unwrap();
    }
    // The first slot errs on a fifth. That leaves the second with an error of a half.
    let classifier = model.classifier().unwrap();
    let [first, second] = classifier.model().terms() else { panic!("there are two slots") };
    assert!((first.coefficient - 0.5 * 4f64.ln()).abs() < 0.01 && second.coefficient.abs() < 0.01);
}

#[test]
fn an_odd_first_weight_does_not_set_the_scale() {
    let (stream, test) = (data(4000, 0), data(5000, 1));
    for weight in [1e-3, 1e3] {
        let mut model = blank(settings());
        model.learn(&[0.0; WIDTH], false, weight).unwrap();
        assert_near_batch(cost(&taught(model, &stream), &test), 1.4);
    }
}
