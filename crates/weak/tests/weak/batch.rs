//! The Gaussian and the linear discriminant.

use std::fmt::Debug;

use ndarray::{Array2, array};
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use skewboost_data::{Dataset, Samples, synthetic};
use skewboost_weak::{Classifier, Error, Fit, Gaussian, Linear, Round, Setup, Votes, WeakLearner};

fn try_fit<L: WeakLearner>(learner: L, data: &Dataset) -> Result<Fit<L::Classifier>, Error> {
    let setup = Setup::new(data.targets(), Votes::Discrete);
    let weights = data.targets().boosting_weights();
    learner.prepare(data.features(), &setup)?.fit(&Round { labels: data.labels(), weights: &weights, factors: None })
}

fn fit<L: WeakLearner>(learner: L, data: &Dataset) -> Fit<L::Classifier> {
    try_fit(learner, data).unwrap()
}

fn votes(rule: &impl Classifier, data: &Dataset) -> Vec<f32> {
    data.features().measure(|_, row| rule.vote(row))
}

#[test]
fn a_gaussian_cuts_where_the_densities_cross() {
    // N(0, 1) against N(0, 9) cross at ±1.573.
    let data = Dataset::new(array![[5.0, -1.0], [5.0, 1.0], [5.0, -3.0], [5.0, 3.0]], [false, false, true, true]);
    let rule = fit(Gaussian, &data.unwrap()).classifier;
    let votes = [f32::NEG_INFINITY, -1.6, -1.55, 1.55, 1.6].map(|value| rule.vote(&[5.0, value]));
    assert_eq!(votes, [1.0, 1.0, -1.0, -1.0, 1.0]);
}

#[test]
fn a_gaussian_learns_the_vote_of_missing_values() {
    let data = Dataset::new(array![[1.0], [1.0], [1.0], [f32::NAN]], [false, false, false, true]).unwrap();
    assert_eq!(votes(&fit(Gaussian, &data).classifier, &data), [-1.0, -1.0, -1.0, 1.0]);
}

#[test]
fn a_discriminant_finds_a_diagonal_among_constant_and_collinear_columns() {
    let labels: Vec<bool> = (0..200).map(|row| row % 3 == 0).collect();
    let features = Array2::from_shape_fn((200, 4), |(row, column)| {
        let along = 1e6 + row as f32;
        [along, along + if labels[row] { 4.0 } else { 0.0 }, 7.0, -2.0 * along][column]
    });
    let fit = fit(Linear, &Dataset::new(features, labels).unwrap());
    assert_eq!(fit.error(), 0.0);
    assert_eq!(fit.classifier.columns().iter().map(|&(column, _)| column).collect::<Vec<_>>(), [0, 1, 3]);
}

#[test]
fn a_discriminant_refuses_too_many_columns() {
    let data = Dataset::new(Array2::zeros((2, Linear::MAX_FEATURES + 1)), [false, true]).unwrap();
    assert_eq!(try_fit(Linear, &data).unwrap_err(), Error::TooWide(Linear::MAX_FEATURES + 1));
}

#[test]
fn rules_do_not_depend_on_the_number_of_threads() {
    let data = synthetic(20_000, 5, 0).unwrap();
    let with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (fit(Gaussian, &data).classifier, fit(Linear, &data).classifier))
    };
    assert_eq!(with(1), with(3));
}

/// The rule votes as its fit says, reads back from JSON, and ignores the first row once that has no weight.
fn check_rule<L, C>(learner: L, data: &Dataset)
where
    L: WeakLearner<Classifier = C> + Copy,
    C: Classifier + Debug + PartialEq + Serialize + DeserializeOwned,
{
    let fitted = fit(learner, data);
    let wrong = votes(&fitted.classifier, data).into_iter().zip(data.labels()).filter(|&(vote, &y)| (vote > 0.0) != y);
    assert!((wrong.count() as f64 / data.len() as f64 - fitted.error()).abs() < 1e-12);
    assert_eq!(
        serde_json::from_str::<C>(&serde_json::to_string(&fitted.classifier).unwrap()).unwrap(),
        fitted.classifier
    );

    let mut changed = data.features().to_owned();
    changed.row_mut(0).fill(-3e38);
    let without_first = |features| Dataset::from_parts(features, data.targets().without(&[0]).unwrap()).unwrap();
    let [before, after] = [data.features().to_owned(), changed].map(|features| fit(learner, &without_first(features)));
    assert_eq!(before.classifier, after.classifier);
}

pub(crate) fn awkward_value() -> impl Strategy<Value = f32> {
    let odd = vec![0.0, 1.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e-44];
    prop_oneof![-3.0f32..3.0, prop::sample::select(odd)]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn awkward_values_give_sound_rules(rows in prop::collection::vec([awkward_value(), awkward_value()], 3..30)) {
        let labels: Vec<bool> = (0..rows.len()).map(|row| row % 2 == 0).collect();
        let data = Dataset::new(Array2::from(rows), labels).unwrap();
        check_rule(Gaussian, &data);
        check_rule(Linear, &data);
        prop_assert!(fit(Linear, &data).error() <= 0.5 + 1e-12);
    }
}
