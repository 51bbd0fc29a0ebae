//! Training and scoring on tables.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use skewboost::AnyLearner;
use skewboost::boost::{Booster, Method, Trees};
use skewboost::data::{Binned, synthetic};

fn training(bench: &mut Criterion) {
    let mut group = bench.benchmark_group("training");
    group.sample_size(10);
    for rows in [3000, 200_000] {
        let data = synthetic(rows, 50, 0).unwrap();
        group.bench_function(format!("binning/{rows}"), |b| b.iter(|| Binned::new(data.features(), data.targets())));
        let trees = |depth| Booster::new(AnyLearner::Trees(Trees::depth(depth)));
        for (name, booster) in [
            ("default, depth 1", trees(1)),
            ("default, depth 3", trees(3)),
            ("exact, depth 1", trees(1).method(Method::Discrete).folds(0)),
            ("exact, depth 3", trees(3).method(Method::Discrete).folds(0)),
            ("least squares", trees(1).method(Method::LeastSquares).folds(0)),
            ("gaussian", Booster::new(AnyLearner::Gaussian).folds(0)),
            ("linear", Booster::new(AnyLearner::Linear).folds(0).rounds(20)),
        ] {
            group.bench_function(format!("{name}/{rows}"), |b| b.iter(|| booster.train(&data).unwrap()));
        }
    }
}

fn scoring(bench: &mut Criterion) {
    let mut group = bench.benchmark_group("scoring");
    let (train, test) = (synthetic(20_000, 50, 0).unwrap(), synthetic(100_000, 50, 1).unwrap());
    let row = test.features().row(0).to_vec();
    for depth in [1, 3, 8] {
        let classifier = Booster::new(Trees::depth(depth)).folds(0).train(&train).unwrap().classifier;
        group.bench_function(format!("100000 rows, depth {depth}"), |b| b.iter(|| classifier.scores(test.features())));
        group.bench_function(format!("one row, depth {depth}"), |b| b.iter(|| classifier.score(black_box(&row))));
    }
}

criterion_group!(benches, training, scoring);
criterion_main!(benches);
