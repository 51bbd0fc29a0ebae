//! `skewboost detect`

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde::Serialize;
use skewboost::io::CsvWriter;
use skewboost::store::{self, Output};
use skewboost::threshold::{AdaptiveThreshold, ThresholdModel};
use skewboost::vision::{Detection, Detector, GreyImage, Picture, Rect, Size, list_images};

use super::model::load;
use super::search::{COLUMNS, SearchOptions, cells, each_image};
use crate::outputs::write_whole;
use crate::{Global, console};

/// Find objects in images
///
/// Prints a CSV row for each detection, each image's surest first. With one of OpenCV's XML files, the boxes are those
/// of OpenCV's detectMultiScale. An image that cannot be read is named, the rest go on, and the exit status is 1.
#[derive(Args)]
#[command(after_help = "Examples:
  skewboost detect haarcascade_frontalface_default.xml photo.jpg
  skewboost detect cars.model photos/ --min-size 100x40 --draw boxes/ > cars.csv")]
pub(crate) struct Detect {
    /// A trained detector, or an OpenCV cascade in XML
    model: PathBuf,
    /// PNG, JPEG, PGM, BMP or TIFF files, or folders of them (subfolders included)
    #[arg(required = true)]
    images: Vec<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
    /// Also print the weak detections that the model's default cut, or --threshold, hides
    #[arg(long)]
    all: bool,
    /// Decide with a threshold that was fitted to the output of `cascade eval --scores`; adds the column `adjusted`
    #[arg(long, value_name = "MODEL")]
    threshold: Option<PathBuf>,
    /// Save each image with its boxes drawn, as NAME.boxes.png in this folder
    #[arg(long, value_name = "DIR")]
    draw: Option<PathBuf>,
}

/// What `--draw` names its pictures by. A search of a folder leaves them out.
const DRAWING_SUFFIX: &str = ".boxes.png";

/// An image to search, and where its drawing goes.
struct Task {
    image: PathBuf,
    drawing: Option<PathBuf>,
}

/// A detection, with its adjusted score if a threshold is applied.
type Found = (Detection, Option<f64>);

#[derive(Serialize)]
struct JsonRow {
    image: String,
    #[serde(flatten)]
    rect: Rect,
    score: f64,
    neighbors: usize,
    size: f64,
    contrast: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    adjusted: Option<f64>,
}

impl JsonRow {
    fn new(image: &str, (detection, adjusted): Found) -> Self {
        let Detection { rect, score, neighbors, contrast } = detection;
        Self { image: image.into(), rect, score, neighbors, size: detection.size(), contrast, adjusted }
    }
}

/// A fitted threshold, and the value of a detection that it follows.
struct Rule {
    threshold: AdaptiveThreshold,
    confidence: fn(&Detection) -> f64,
}

impl Rule {
    fn load(path: &Path, window: Size) -> Result<Self> {
        let ThresholdModel { score, confidence, rule, .. } = store::load(path, ThresholdModel::KIND)?;
        let advice = "fit it to the output of `cascade eval --scores`";
        ensure!(score.eq_ignore_ascii_case("score"), "{} cuts {score:?}, not the score; {advice}", path.display());
        let confidence: fn(&Detection) -> f64 = match confidence.to_lowercase().as_str() {
            "size" | "confidence" => {
                let largest = rule.confidence_range().map_or(f64::INFINITY, |(_, high)| high);
                let fits = largest >= (window.area() as f64).sqrt() / 2.0;
                ensure!(
                    fits,
                    "{} was fitted to confidences up to {largest}, which are no sizes of these boxes; {advice}",
                    path.display()
                );
                Detection::size
            }
            "contrast" => |detection| detection.contrast,
            "neighbors" => |detection| detection.neighbors as f64,
            other => bail!("{} follows {other:?}, not size, contrast or neighbors; {advice}", path.display()),
        };
        Ok(Self { threshold: rule, confidence })
    }

    fn adjusted(&self, detection: &Detection) -> f64 {
        self.threshold.adjusted(detection.score, (self.confidence)(detection))
    }
}

impl Detect {
    pub(super) fn run(self, global: &Global) -> Result<()> {
        let cascade = load(&self.model)?;
        let rule = self.threshold.as_ref().map(|path| Rule::load(path, cascade.window())).transpose()?;
        let detector = Detector::new(&cascade, self.search.settings(self.all || rule.is_some()))?;
        let tasks = self.tasks()?;
        let (mut json, mut failures) = (Vec::new(), 0);
        if !global.json {
            print_rows([COLUMNS.into_iter().chain(rule.as_ref().map(|_| "adjusted")).map(String::from).collect()])?;
        }
        let search = |task: &Task| self.search_image(task, &detector, rule.as_ref());
        each_image(&tasks, search, |task, found| {
            let name = task.image.to_string_lossy();
            match found {
                Ok(found) if global.json => json.extend(found.into_iter().map(|found| JsonRow::new(&name, found))),
                Ok(found) => print_rows(found.iter().map(|(detection, adjusted)| {
                    cells(&name, detection).into_iter().chain(adjusted.map(|score| score.to_string())).collect()
                }))?,
                Err(error) => {
                    console::note(format_args!("error: {error:#}"));
                    failures += 1;
                }
            }
            Ok(())
        })?;
        if global.json {
            console::print_json(&json)?;
        }
        ensure!(failures == 0, "{failures} of {} images failed", tasks.len());
        Ok(())
    }

    fn tasks(&self) -> Result<Vec<Task>> {
        let mut images = Vec::new();
        for path in &self.images {
            let mut found = if path.is_dir() { list_images(path)? } else { vec![path.clone()] };
            found.retain(|image| image == path || !image.to_string_lossy().ends_with(DRAWING_SUFFIX));
            ensure!(!found.is_empty(), "{} holds no PNG, JPEG, PGM, BMP or TIFF files", path.display());
            images.extend(found);
        }
        let Some(folder) = &self.draw else {
            return Ok(images.into_iter().map(|image| Task { image, drawing: None }).collect());
        };
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        drop(Output::create(folder.join("boxes.png"))?);
        // Images of one name are told apart by their place in the run. Some file systems ignore letter case.
        let mut taken = HashSet::new();
        let task = |(place, image): (usize, PathBuf)| {
            let mut name = image.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            while !taken.insert(name.to_lowercase()) {
                name = format!("{name}-{}", place + 1);
            }
            Task { image, drawing: Some(folder.join(name + DRAWING_SUFFIX)) }
        };
        Ok(images.into_iter().enumerate().map(task).collect())
    }

    fn search_image(&self, task: &Task, detector: &Detector, rule: Option<&Rule>) -> Result<Vec<Found>> {
        let find = |grey: GreyImage| -> Vec<Found> {
            let judged = detector.detect(grey.view()).into_iter().map(|it| (it, rule.map(|rule| rule.adjusted(&it))));
            judged.filter(|(_, adjusted)| self.all || adjusted.is_none_or(|score| score >= 0.0)).collect()
        };
        let Some(drawing) = &task.drawing else {
            return Ok(find(GreyImage::open(&task.image)?));
        };
        let picture = Picture::open(&task.image)?;
        let found = find(picture.to_grey());
        write_whole(Output::create(drawing)?, &picture.draw_png(found.iter().map(|(detection, _)| detection.rect))?)?;
        Ok(found)
    }
}

fn print_rows(rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<()> {
    let mut csv = CsvWriter::new(Vec::new());
    rows.into_iter().try_for_each(|row| csv.row(row))?;
    io::stdout().write_all(&csv.finish()?)
}
