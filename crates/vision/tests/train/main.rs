//! Training on scenes that the tests draw.

#[cfg(feature = "decode")]
mod files;
mod results;

use skewboost_vision::train::{Settings, TrainingSet, synthetic};
use skewboost_vision::{Cascade, Detector, Evaluation, Size};

const WINDOW: Size = Size::new(20, 20);
const SCENE: Size = Size::new(240, 180);

fn quick() -> Settings {
    Settings { effort: Some(0.005), ..Settings::default() }
}

/// This many scenes of three faces each.
fn scenes(count: u64) -> TrainingSet {
    let mut set = TrainingSet::new(WINDOW).unwrap();
    for seed in 0..count {
        let (image, boxes) = synthetic::scene(SCENE, 3, seed).unwrap();
        set.add_scene(image, &boxes).unwrap();
    }
    set
}

/// How a cascade does on 20 new scenes.
fn evaluate(cascade: &Cascade) -> Evaluation {
    let settings = skewboost_vision::Settings { all: true, min_neighbors: Some(1), ..Default::default() };
    let detector = Detector::new(cascade, settings).unwrap();
    let scenes = (1000..1020).map(|seed| synthetic::scene(SCENE, 3, seed).unwrap());
    let results: Vec<_> = scenes.map(|(image, boxes)| (boxes, detector.detect(image.view()))).collect();
    Evaluation::new(results.iter().map(|(boxes, found)| (&boxes[..], &found[..])), 0.5).unwrap()
}
