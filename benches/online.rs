//! Samples per second of online boosting, and rounds per second of the Gaussian and linear learners.

use criterion::{Criterion, Throughput};
use skewboost::boost::{Booster, Method, OnlineBooster, OnlineSettings, Stump};
use skewboost::data::{Dataset, synthetic};
use skewboost::weak::{Classifier, Gaussian, Linear, OnlineGaussian, OnlineLearner, OnlineStump, WeakLearner};

fn stream<L: OnlineLearner + Default>(bench: &mut Criterion, name: &str, rounds: usize, width: usize) {
    let data = synthetic(10_000, width, 0).unwrap();
    let values = data.features().as_slice().unwrap();
    let settings = OnlineSettings { rounds, ..Default::default() };
    let learn_all = || {
        let mut model = OnlineBooster::new(L::default(), width, settings).unwrap();
        let samples = values.chunks(width).zip(data.labels());
        samples.map(|(row, &label)| model.learn(row, label, 1.0).unwrap()).sum::<f64>()
    };
    let mut group = bench.benchmark_group("online");
    group.throughput(Throughput::Elements(data.len() as u64));
    group.bench_function(format!("{rounds} {name}, {width} features"), |timer| timer.iter(learn_all));
}

fn batch(bench: &mut Criterion, name: &str, learner: impl WeakLearner<Classifier: Classifier>, data: &Dataset) {
    let booster = Booster::new(learner).rounds(10).folds(0);
    bench.bench_function(&format!("batch/10 {name}, 100000 x 50"), |timer| timer.iter(|| booster.train(data).unwrap()));
}

fn main() {
    let bench = &mut Criterion::default().sample_size(10).configure_from_args();
    for (rounds, width) in [(10, 6), (200, 50)] {
        stream::<OnlineStump>(bench, "stumps", rounds, width);
        stream::<OnlineGaussian>(bench, "Gaussians", rounds, width);
    }

    let data = synthetic(100_000, 50, 0).unwrap();
    batch(bench, "Gaussians", Gaussian, &data);
    batch(bench, "discriminants", Linear, &data);
    let trained = Booster::new(Stump).rounds(10).method(Method::Discrete).folds(0).train(&data).unwrap();
    let start =
        || OnlineBooster::from_batch(OnlineStump::default(), &trained.classifier, &data, trained.settings.into());
    bench.bench_function("batch/10 stumps go online, 100000 x 50", |timer| timer.iter(|| start().unwrap()));
    bench.final_summary();
}
