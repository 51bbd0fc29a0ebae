//! Carrying on from a batch.

use skewboost_boost::{Booster, Error, Method, Reweighting, Stump, Trees};
use skewboost_weak::{Gaussian, OnlineGaussian, WeakLearner};

use super::*;

fn start<B, L>(batch: B, blank: L, data: &Dataset, settings: OnlineSettings) -> OnlineBooster<L>
where
    L: OnlineLearner,
    B: WeakLearner<Classifier = L::Classifier>,
{
    let booster = Booster::new(batch).rounds(settings.rounds).criterion(settings.criterion).method(Method::Discrete);
    let batch = booster.train(data).unwrap().classifier;
    let model = OnlineBooster::from_batch(blank, &batch, data, settings).unwrap();
    assert_eq!(model.classifier().unwrap().scores(data.features()), batch.scores(data.features()));
    model
}

/// One update moves the scores by under 1% of their size on average. The hardest of 100 samples weighs far more than
/// the others, and still moves them by under 10%.
fn assert_steady<L: OnlineLearner>(model: &OnlineBooster<L>) {
    let test = data(500, 9);
    let scores = |model: &OnlineBooster<L>| model.classifier().unwrap().scores(test.features()).unwrap();
    let before = scores(model);
    let share_moved = |(row, label): (Vec<f32>, bool)| {
        let mut updated = model.clone();
        updated.learn(&row, label, 1.0).unwrap();
        let change: f64 = before.iter().zip(scores(&updated)).map(|(before, after)| (after - before).abs()).sum();
        change / before.iter().map(|score| score.abs()).sum::<f64>()
    };
    let shares: Vec<f64> = samples(&test).take(100).map(share_moved).collect();
    assert!(shares.iter().all(|&share| share > 0.0 && share < 0.1), "{shares:?}");
    assert!(shares.iter().sum::<f64>() / 100.0 < 0.01, "{shares:?}");
}

#[test]
fn a_model_starts_with_the_batch_scores_and_one_update_barely_changes_them() {
    let batch = data(5000, 0);
    for reweighting in [Reweighting::OzaRussell, Reweighting::Polarity] {
        for criterion in [Criterion::rates(1.0), Criterion::risk(3.0)] {
            let settings = OnlineSettings { reweighting, criterion, ..settings() };
            assert_steady(&start(Stump, OnlineStump::default(), &batch, settings));
            assert_steady(&start(Gaussian, OnlineGaussian::default(), &batch, settings));
        }
    }
}

#[test]
fn updates_improve_a_small_batch_and_keep_a_large_one_good() {
    let (stream, test) = (data(10_000, 1), data(10_000, 2));
    for (rows, most) in [(100, 0.95), (70_000, 1.03)] {
        let model = start(Stump, OnlineStump::default(), &data(rows, 0), settings());
        let before = cost(&model, &test);
        let after = cost(&taught(model, &stream), &test);
        assert!(after < most * before, "{rows} rows: {before}, then {after}");
    }
}

#[test]
fn rows_of_zero_weight_are_absent() {
    let weights: Vec<f64> = (0..600).map(|row| if row < 500 { 3.0 } else { 0.0 }).collect();
    let weighted = data(600, 0).with_weights(weights).unwrap();
    let first = weighted.select(&(0..500).collect::<Vec<_>>()).unwrap();
    let batch = Booster::new(Stump).rounds(5).method(Method::Discrete).train(&first).unwrap().classifier;
    let start = |data| OnlineBooster::from_batch(OnlineStump::default(), &batch, data, settings()).unwrap();
    assert_eq!(start(&weighted), start(&first));
}

#[test]
fn other_kinds_of_batch_are_refused() {
    let batch = data(500, 0);
    let refusal = |depth, method, rounds| {
        let trained = Booster::new(Trees::depth(depth)).method(method).rounds(rounds).train(&batch).unwrap();
        OnlineBooster::from_batch(OnlineStump::default(), &trained.classifier, &batch, settings()).unwrap_err()
    };
    assert!(matches!(refusal(1, Method::Gentle, 5), Error::BatchVotes { term: 0, .. }));
    assert!(matches!(refusal(3, Method::Discrete, 5), Error::Weak(skewboost_weak::Error::NotAStump(_))));
    assert_eq!(refusal(1, Method::Discrete, 16), Error::BatchShape { terms: 16, exits: 0, rounds: 15 });
}
