//! Training a detector on drawn scenes: `cargo bench --bench training`.

#![allow(missing_docs, reason = "criterion's macros define public functions")]

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use skewboost::vision::Size;
use skewboost::vision::train::{Features, Settings, Training, TrainingSet, synthetic};

fn training(criterion: &mut Criterion) {
    let mut set = TrainingSet::new(Size::new(24, 24)).unwrap();
    for seed in 0..40 {
        let (image, boxes) = synthetic::scene(Size::new(400, 300), 3, seed).unwrap();
        set.add_scene(image, &boxes).unwrap();
    }
    let mut group = criterion.benchmark_group("training");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.bench_function("augment", |bencher| bencher.iter(|| Training::new(&set, &Settings::default()).unwrap()));
    for (name, features) in [("lbp", Features::Lbp), ("haar", Features::Haar)] {
        let settings = Settings { features, effort: Some(0.02), ..Settings::default() };
        group.bench_function(format!("{name}, effort 0.02"), |bencher| bencher.iter(|| settings.train(&set).unwrap()));
    }
    group.finish();
}

criterion_group!(benches, training);
criterion_main!(benches);
