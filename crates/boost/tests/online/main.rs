//! Online boosting, as its users see it.

mod from_batch;
mod learning;
mod saving;
mod streams;

use std::sync::LazyLock;

use skewboost_boost::{Booster, Criterion, Method, OnlineBooster, OnlineSettings, OnlineStump, Stump};
use skewboost_data::{Dataset, synthetic};
use skewboost_weak::OnlineLearner;

const WIDTH: usize = 4;

fn data(rows: usize, seed: u64) -> Dataset<'static> {
    synthetic(rows, WIDTH, seed).unwrap()
}

fn settings() -> OnlineSettings {
    OnlineSettings { rounds: 15, ..OnlineSettings::default() }
}

fn blank(settings: OnlineSettings) -> OnlineBooster {
    OnlineBooster::new(OnlineStump::default(), WIDTH, settings).unwrap()
}

fn samples<'a>(data: &'a Dataset) -> impl Iterator<Item = (Vec<f32>, bool)> + 'a {
    data.features().rows().into_iter().map(|row| row.to_vec()).zip(data.labels().iter().copied())
}

fn taught<L: OnlineLearner>(mut model: OnlineBooster<L>, data: &Dataset) -> OnlineBooster<L> {
    for (row, label) in samples(data) {
        model.learn(&row, label, 1.0).unwrap();
    }
    model
}

/// The mean of FRR and FAR.
fn cost<L: OnlineLearner>(model: &OnlineBooster<L>, test: &Dataset) -> f64 {
    Criterion::default().cost(model.classifier().unwrap().error_rates(test).unwrap(), 0.5)
}

/// The cost is at most `factor` times that of as many stumps trained in batch.
#[track_caller]
fn assert_near_batch(cost: f64, factor: f64) {
    static BATCH: LazyLock<f64> = LazyLock::new(|| {
        let trained = Booster::new(Stump).rounds(settings().rounds).method(Method::Discrete).train(&data(5000, 0));
        Criterion::default().cost(trained.unwrap().classifier.error_rates(&data(5000, 1)).unwrap(), 0.5)
    });
    assert!(cost <= factor * *BATCH, "{cost} against {} in batch", *BATCH);
}
