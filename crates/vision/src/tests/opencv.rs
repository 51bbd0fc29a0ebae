//! The same boxes as OpenCV itself, at every vector level.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use super::*;
use crate::train::{self, Features, TrainingSet, synthetic};
use crate::{Detector, Grey};

/// Prints the sorted boxes, with their vote counts if grouped, of each job in a file.
const SCRIPT: &str = "
import cv2, functools, json, sys
load = functools.cache(cv2.CascadeClassifier)
def run(cascade, image, factor, neighbors, low, high):
    boxes, votes = load(cascade).detectMultiScale2(cv2.imread(image, 0), factor, neighbors, 0, low, high)
    return sorted([*map(int, box), int(votes[i]) if neighbors else 1] for i, box in enumerate(boxes))
print(json.dumps([run(*job) for job in json.load(open(sys.argv[1]))]))
";

fn variable(name: &str) -> PathBuf {
    env::var_os(name).unwrap_or_else(|| panic!("set {name}")).into()
}

fn save(image: Grey, path: PathBuf) -> PathBuf {
    let Size { width, height } = image.size();
    let pixels = (0..height).flat_map(|y| image.row(y)).copied();
    std::fs::write(&path, format!("P5 {width} {height} 255\n").bytes().chain(pixels).collect::<Vec<_>>()).unwrap();
    path
}

/// Runs each cascade on each image with its settings, raw and grouped, and returns the number of boxes compared.
fn compare(cascades: &[PathBuf], searches: &[(PathBuf, Settings)], folder: &Path) -> usize {
    let both = |(image, settings): &(PathBuf, Settings)| {
        [Some(0), settings.min_neighbors].map(|min_neighbors| (image.clone(), Settings { min_neighbors, ..*settings }))
    };
    let searches: Vec<_> = searches.iter().flat_map(both).collect();
    let job = |cascade, (image, settings): &(PathBuf, Settings)| {
        let [low, high] = [settings.min_size, settings.max_size.unwrap_or_default()].map(|s| [s.width, s.height]);
        json!([cascade, image, settings.scale_factor, settings.min_neighbors, low, high])
    };
    let jobs: Vec<_> = cascades.iter().flat_map(|path| searches.iter().map(move |search| job(path, search))).collect();
    std::fs::write(folder.join("jobs.json"), json!(jobs).to_string()).unwrap();
    let mut python = Command::new(variable("SKEWBOOST_CV2_PYTHON"));
    let output = python.args(["-c", SCRIPT]).arg(folder.join("jobs.json")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let answers: Vec<Vec<[i32; 5]>> = serde_json::from_slice(&output.stdout).unwrap();

    for (path, answers) in cascades.iter().zip(answers.chunks(searches.len())) {
        let cascade = Cascade::read_xml(path).unwrap();
        for ((name, settings), expected) in searches.iter().zip(answers) {
            let image = GreyImage::open(name).unwrap();
            for level in levels() {
                let found = Detector::at_level(&cascade, *settings, level).unwrap().detect(image.view());
                let mut found: Vec<_> = found
                    .iter()
                    .map(|d| [d.rect.x, d.rect.y, d.rect.width, d.rect.height, d.neighbors as i32])
                    .collect();
                found.sort();
                assert!(&found == expected, "{path:?} on {name:?} with {settings:?} at {level:?}");
            }
        }
    }
    answers.iter().map(Vec::len).sum()
}

fn settings(scale_factor: f64, min_neighbors: usize, min: usize, max: usize) -> Settings {
    let (min_size, max_size) = (Size::new(min, min), Some(Size::new(max, max)));
    Settings { scale_factor, min_neighbors: Some(min_neighbors), min_size, max_size, ..Settings::default() }
}

#[test]
#[ignore = "needs SKEWBOOST_IMAGES and SKEWBOOST_CV2_PYTHON"]
fn every_stock_cascade_gives_opencvs_boxes() {
    let (data, folder) = (variable("SKEWBOOST_IMAGES"), tempfile::tempdir().unwrap());
    let cascades: Vec<_> = data.join("stock-cascades").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(cascades.len(), 23);
    let frame = GreyImage::open(data.join("frames/vga-group.png")).unwrap();
    let crop = |x: usize, y: usize, width, height| {
        let part = Grey::with_stride(&frame.pixels()[640 * y + x..], Size::new(width, height), 640).unwrap();
        save(part, folder.path().join(format!("{width}x{height}.pgm")))
    };
    let searches = [
        (data.join("frames/vga-portrait.png"), settings(1.3, 3, 60, 0)),
        (crop(20, 180, 211, 137), settings(1.1, 3, 0, 0)),
        (crop(25, 390, 97, 64), settings(1.05, 1, 26, 50)),
        (crop(30, 190, 301, 53), settings(2.0, 1, 0, 0)),
        (crop(30, 190, 67, 90), settings(1.5, 2, 31, 32)),
        (crop(36, 408, 25, 27), settings(1.1, 1, 100, 0)),
    ];
    let boxes = compare(&cascades, &searches, folder.path());
    assert!(boxes > 200, "only {boxes} boxes were compared");
}

#[test]
#[ignore = "needs SKEWBOOST_CV2_PYTHON"]
fn opencv_runs_the_files_that_we_write() {
    let (rng, folder) = (&mut Random::seed_from_u64(0), tempfile::tempdir().unwrap());
    let write = |seed| {
        let path = folder.path().join(format!("{seed}.xml"));
        std::fs::write(&path, random_cascade(seed, Quirks::None).to_xml()).unwrap();
        path
    };
    let search = |index| {
        let image = noise(Size::new(rng.random_range(5..180), rng.random_range(5..60)), rng);
        (save(image.view(), folder.path().join(format!("{index}.pgm"))), settings(rng.random_range(1.1..2.0), 1, 0, 0))
    };
    let (cascades, searches): (Vec<_>, Vec<_>) = ((0..12).map(write).collect(), (0..12).map(search).collect());
    assert!(compare(&cascades, &searches, folder.path()) > 1000);
}

#[test]
#[ignore = "needs SKEWBOOST_CV2_PYTHON"]
fn opencv_runs_the_detectors_that_we_train() {
    let (folder, scene) =
        (tempfile::tempdir().unwrap(), |seed| synthetic::scene(Size::new(240, 180), 3, seed).unwrap());
    let mut set = TrainingSet::new(Size::new(20, 20)).unwrap();
    (0..30).map(scene).for_each(|(image, boxes)| set.add_scene(image, &boxes).unwrap());
    let write = |features| {
        let trained = train::Settings { features, effort: Some(0.02), ..Default::default() }.train(&set).unwrap();
        let path = folder.path().join(format!("{features:?}.xml"));
        std::fs::write(&path, trained.cascade.to_xml()).unwrap();
        path
    };
    let search = |seed| (save(scene(seed).0.view(), folder.path().join(format!("{seed}.pgm"))), settings(1.1, 1, 0, 0));
    let searches: Vec<_> = (100..104).map(search).collect();
    for cascade in [Features::Haar, Features::Lbp].map(write) {
        assert!(compare(&[cascade], &searches, folder.path()) > 24);
    }
}
