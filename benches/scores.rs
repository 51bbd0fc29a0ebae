//! Evaluating scores, and fitting and applying adaptive thresholds.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion as Bench, Throughput, criterion_group, criterion_main};
use skewboost::metrics::{Calibration, Roc};
use skewboost::threshold::{Aatc, AdaptiveThreshold, Criterion, Method, Simulation, Trials};

fn trials(rows: usize) -> Trials {
    Simulation::Paper.trials(rows / 2, 0).expect("both classes are drawn")
}

fn evaluate(bench: &mut Bench) {
    let mut group = bench.benchmark_group("evaluate");
    group.sample_size(10);
    for rows in [1_000, 100_000, 1_000_000, 10_000_000] {
        let trials = trials(rows);
        let roc = || Roc::new(trials.scores(), trials.labels(), None);
        group.throughput(Throughput::Elements(rows as u64));
        group.bench_function(BenchmarkId::new("auc and eer", rows), |b| b.iter(|| roc().map(|r| (r.auc(), r.eer()))));
        group.bench_function(BenchmarkId::new("everything", rows), |b| {
            b.iter(|| roc().map(|roc| (roc.auc_estimate(), roc.eer_estimate(), roc.cllr(), roc.min_cllr())));
        });
        group.bench_function(BenchmarkId::new("calibration", rows), |b| {
            b.iter(|| Calibration::fit(trials.scores(), trials.labels(), None));
        });
    }
}

fn fit(bench: &mut Bench) {
    let mut group = bench.benchmark_group("fit threshold");
    group.sample_size(10);
    for rows in [1_000, 1_000_000] {
        let trials = trials(rows);
        group.throughput(Throughput::Elements(rows as u64));
        for method in [Method::Auto, Method::Aatc(Aatc::default()), Method::ZNorm] {
            let settings = AdaptiveThreshold::for_criterion(Criterion::default()).method(method);
            group.bench_function(BenchmarkId::new(method.to_string(), rows), |b| b.iter(|| settings.fit(&trials)));
        }
    }
}

fn decide(bench: &mut Bench) {
    let trials = trials(20_000);
    let rule =
        AdaptiveThreshold::for_criterion(Criterion::default()).fit(&trials).expect("the simulation can be fitted");
    let mut rows = trials.scores().iter().zip(trials.confidences()).cycle();
    bench.bench_function("one decision", |b| {
        b.iter(|| rows.next().map(|(&score, &confidence)| black_box(&rule).accepts(score, confidence)));
    });
}

criterion_group!(benches, evaluate, fit, decide);
criterion_main!(benches);
