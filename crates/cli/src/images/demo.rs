//! The demo's part on images: draws scenes, trains a detector on them, and fits a threshold to its detections.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;
use skewboost::store::Output;
use skewboost::threshold::{AdaptiveThreshold, Criterion, Method, Trials};
use skewboost::vision::train::{self, TrainingSet, synthetic};
use skewboost::vision::{self, Cascade, Detection, Detector, Evaluation, GreyImage, Picture, Rect, Settings, Size};

use crate::outputs::write_whole;
use crate::{Global, console};

type Scene = (GreyImage, Vec<Rect>);

/// Saves the detector and a picture of its detections in `dir`.
pub(crate) fn demo(dir: &Path, global: &Global) -> Result<()> {
    let (model_path, picture_path) = (dir.join("faces.model"), dir.join("detections.png"));
    let (model_output, picture_output) = (Output::create(&model_path)?, Output::create(&picture_path)?);
    let seed = |set: u64, scene: u64| global.seed.wrapping_mul(4000).wrapping_add(1000 * set + scene);
    let draw = |set: u64, count: u64| -> Result<Vec<Scene>, vision::Error> {
        (0..count).into_par_iter().map(|scene| synthetic::scene(Size::new(480, 360), 4, seed(set, scene))).collect()
    };

    let mut set = TrainingSet::new(Size::new(24, 24))?;
    draw(0, 80)?.into_iter().try_for_each(|(image, boxes)| set.add_scene(image, &boxes))?;
    let settings = train::Settings { effort: Some(0.05), seed: global.seed, ..Default::default() };
    let mut training = train::Training::new(&set, &settings)?;
    console::note(format_args!("Training a detector on {} drawn faces:", set.objects()));
    super::train::train_stages(&mut training, |_| Ok(()))?;
    let cascade = training.finish()?.cascade;
    model_output.save(Cascade::KIND, &cascade)?;

    // A larger face collects more windows, and so a higher score. The threshold learns that on scenes of its own.
    let detector = Detector::new(&cascade, Settings { all: true, ..Settings::default() })?;
    let verdicts = evaluate(&detector, &draw(1, 60)?)?.verdicts;
    let values = |value: fn(&Detection) -> f64| verdicts.iter().map(|it| value(&it.detection)).collect::<Vec<_>>();
    let labels: Vec<bool> = verdicts.iter().map(|verdict| verdict.hit).collect();
    let trials = Trials::new(&values(|found| found.score), &values(Detection::size), &labels, None)?;
    let fit = |method| AdaptiveThreshold::for_criterion(Criterion::risk(1.0)).method(method).fit(&trials);
    let (constant, adaptive) = (fit(Method::Constant)?, fit(Method::Auto)?);
    let accepts = |rule: &AdaptiveThreshold, found: &Detection| rule.accepts(found.score, found.size());

    let test = evaluate(&detector, &draw(2, 60)?)?;
    let count = |rule, hit| test.verdicts.iter().filter(|it| it.hit == hit && accepts(rule, &it.detection)).count();
    let results = [
        ("every detection", test.counts(f64::NEG_INFINITY)),
        ("constant threshold", (count(&constant, true), count(&constant, false))),
        ("adaptive threshold", (count(&adaptive, true), count(&adaptive, false))),
    ];

    let (image, _) = synthetic::scene(Size::new(880, 330), 14, seed(3, 0))?;
    let found =
        detector.detect(image.view()).into_iter().filter(|found| accepts(&adaptive, found)).map(|found| found.rect);
    write_whole(picture_output, &Picture::from(&image).draw_png(found)?)?;

    if global.json {
        let [all, constant, adaptive] =
            results.map(|(_, (hits, wrong))| json!({ "hits": hits, "false_positives": wrong }));
        let (model, picture) = (model_path.to_string_lossy(), picture_path.to_string_lossy());
        return console::print_json(&json!({
            "objects": test.objects, "all": all, "constant": constant, "adaptive": adaptive,
            "model": model, "picture": picture,
        }));
    }
    let rows = results.map(|(name, (hits, wrong))| vec![name.into(), hits.to_string(), wrong.to_string()]);
    console::print(format_args!(
        "A cascade detector, on new scenes with {} faces:\n{}\nDetector: {}\nPicture: {}",
        test.objects,
        console::table(&["kept", "faces found", "false positives"], rows),
        model_path.display(),
        picture_path.display()
    ))
}

fn evaluate(detector: &Detector, scenes: &[Scene]) -> Result<Evaluation> {
    let found: Vec<_> = scenes.par_iter().map(|(image, _)| detector.detect(image.view())).collect();
    let images = scenes.iter().zip(&found).map(|((_, boxes), found)| (&boxes[..], &found[..]));
    Ok(Evaluation::new(images, Evaluation::OVERLAP)?)
}
