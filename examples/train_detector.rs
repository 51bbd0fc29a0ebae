//! Trains a detector and runs it: `cargo run --release --example train_detector [POSITIVES BACKGROUNDS IMAGE]`.
//!
//! Without arguments it draws its own pictures.

use skewboost::vision::train::{Settings, Sources, Training, TrainingSet, synthetic};
use skewboost::vision::{Detector, GreyImage, Size};

fn main() -> anyhow::Result<()> {
    let (set, image) = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [positives, backgrounds, image] => {
            (TrainingSet::read(&Sources::new(positives, backgrounds))?, GreyImage::open(image)?)
        }
        [] => drawn_pictures()?,
        _ => anyhow::bail!("give POSITIVES BACKGROUNDS IMAGE, or nothing"),
    };

    // An effort of 0.1 is a first try of a few seconds; the default of 1 makes a better detector.
    let mut training = Training::new(&set, &Settings { effort: Some(0.1), ..Settings::default() })?;
    while let Some(stage) = training.step()? {
        println!("stage {:>2}: FRR {:.3}, FAR {:.1e}", stage.stage, stage.rates.frr, stage.rates.far);
    }
    let trained = training.finish()?;
    println!("stopped because {}", trained.stop);

    for found in Detector::new(&trained.cascade, Default::default())?.detect(image.view()) {
        println!("{:?} scores {:.1}", found.rect, found.score);
    }
    Ok(())
}

/// Scenes to train on, and one more with three faces to find.
fn drawn_pictures() -> anyhow::Result<(TrainingSet, GreyImage)> {
    let size = Size::new(400, 300);
    let mut set = TrainingSet::new(Size::new(24, 24))?;
    for seed in 1..=60 {
        let (image, boxes) = synthetic::scene(size, 3, seed)?;
        set.add_scene(image, &boxes)?;
    }
    Ok((set, synthetic::scene(size, 3, 0)?.0))
}
