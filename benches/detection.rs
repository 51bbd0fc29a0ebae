//! Scanning, grouping and loading, with cascades and images made here. `benches/peers` times real ones beside OpenCV.

use std::fmt::Write;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use skewboost::vision::{Cascade, Detector, GreyImage, Grouping, Rect, Settings, Size};

/// Sixteen growing stages of random stumps, of which each passes about half of the windows of noise.
fn cascade_xml(family: &str, rng: &mut Xoshiro256PlusPlus) -> String {
    let (mut stages, mut features, mut count) = (String::new(), String::new(), 0);
    for stage in 0..16 {
        stages += "<_><stageThreshold>0</stageThreshold><weakClassifiers>";
        for _ in 0..3 + 6 * stage {
            let [x, y, w, h] = [0..10, 0..10, 1..6, 1..6].map(|range| rng.random_range(range));
            let (test, feature) = match family {
                "LBP" => (
                    rng.random::<[i32; 8]>().map(|bits| bits.to_string()).join(" "),
                    format!("<rect>{x} {y} {w} {h}</rect>"),
                ),
                _ => ("0".into(), format!("<rects><_>{x} {y} {} {h} -1</_><_>{x} {y} {w} {h} 2</_></rects>", 2 * w)),
            };
            let leaves = if rng.random() { "1 -1" } else { "-1 1" };
            write!(
                stages,
                "<_><internalNodes>0 -1 {count} {test}</internalNodes><leafValues>{leaves}</leafValues></_>"
            )
            .unwrap();
            write!(features, "<_>{feature}</_>").unwrap();
            count += 1;
        }
        stages += "</weakClassifiers></_>";
    }
    format!(
        "<opencv_storage><cascade><stageType>BOOST</stageType><featureType>{family}</featureType><width>24</width>\
         <height>24</height><stages>{stages}</stages><features>{features}</features></cascade></opencv_storage>"
    )
}

fn scanning(criterion: &mut Criterion) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    for family in ["HAAR", "LBP"] {
        let xml = cascade_xml(family, rng);
        let load = || Detector::new(&Cascade::from_xml(&xml).unwrap(), Settings::default()).unwrap();
        let (mut group, detector) = (criterion.benchmark_group(family), load());
        group.sample_size(10).bench_function("load", |bencher| bencher.iter(load));
        for size in [Size::new(64, 64), Size::new(640, 480), Size::new(1920, 1080)] {
            let image = GreyImage::new((0..size.area()).map(|_| rng.random()).collect(), size).unwrap();
            group.throughput(Throughput::Elements(size.area() as u64));
            group.bench_function(size.to_string(), |bencher| bencher.iter(|| detector.detect(image.view())));
        }
    }
}

fn grouping(criterion: &mut Criterion) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let mut group = criterion.benchmark_group("group 100,000 windows");
    for (spread, span) in [("crowded", 300), ("scattered", 20_000)] {
        let window = |_| {
            let side = (24.0 * 1.1f64.powi(rng.random_range(0..12))) as i32;
            (Rect::new(rng.random_range(0..span), rng.random_range(0..span), side, side), rng.random())
        };
        let windows: Vec<(Rect, f64)> = (0..100_000).map(window).collect();
        for grouping in [Grouping::OpenCv, Grouping::Overlap] {
            let name = format!("{grouping:?}, {spread}");
            group.sample_size(10).bench_function(name, |bencher| bencher.iter(|| grouping.apply(&windows, 3)));
        }
    }
}

criterion_group!(benches, scanning, grouping);
criterion_main!(benches);
