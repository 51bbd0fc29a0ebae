//! `skewboost cascade eval`

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;
use skewboost::io::CsvWriter;
use skewboost::plot;
use skewboost::store::Output;
use skewboost::vision::{Annotation, Detector, Evaluation, GreyImage, read_annotations};

use super::model::load;
use super::search::{COLUMNS, SearchOptions, cells, each_image};
use crate::Global;
use crate::console::{self, percent};
use crate::outputs::{svg_path, write_whole};

/// Score a detector against annotated images
///
/// From the surest down, each detection claims the unclaimed true box that it overlaps most. Any other detection, a
/// second one of the same object included, is a false positive. False positives are counted over all images.
#[derive(Args)]
#[command(after_help = "Examples:
  skewboost cascade eval faces.model test.info --plot recall.svg
  skewboost cascade eval haarcascade_frontalface_alt2.xml test.info --min-neighbors 1 --scores scores.csv")]
pub(crate) struct Eval {
    /// A trained detector, or an OpenCV cascade in XML
    model: PathBuf,
    /// Annotations: a line for each image, with its path, its number of boxes, and x y width height of each
    info: PathBuf,
    #[command(flatten)]
    search: SearchOptions,
    /// The least intersection over union of a detection with its true box
    #[arg(long, value_name = "IOU", value_parser = overlap, default_value_t = Evaluation::OVERLAP)]
    overlap: f64,
    /// Draw recall against false positives
    #[arg(long, value_name = "SVG", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Save every detection with its label, for `threshold fit`; the column `confidence` repeats the size
    #[arg(long = "scores", value_name = "CSV")]
    labelled: Option<PathBuf>,
}

fn overlap(text: &str) -> Result<f64> {
    let overlap = text.parse()?;
    ensure!(overlap > 0.0 && overlap <= 1.0, "it must be above 0 and at most 1");
    Ok(overlap)
}

#[derive(Serialize)]
struct Counts {
    hits: usize,
    false_positives: usize,
}

#[derive(Serialize)]
struct Report {
    images: usize,
    objects: usize,
    #[serde(flatten)]
    all: Counts,
    /// What `detect` prints without `--all`, if the model has a default cut.
    default_cut: Option<Counts>,
    recall_at_0_fp: f64,
    recall_at_10_fp: f64,
    recall_at_50_fp: f64,
    recall_at_100_fp: f64,
    average_precision: f64,
    recall_at_equal_precision: f64,
}

impl Report {
    fn new(evaluation: &Evaluation, images: usize, default_cut: Option<f64>) -> Self {
        let counts = |min_score| {
            let (hits, false_positives) = evaluation.counts(min_score);
            Counts { hits, false_positives }
        };
        Self {
            images,
            objects: evaluation.objects,
            all: counts(f64::NEG_INFINITY),
            default_cut: default_cut.map(counts),
            recall_at_0_fp: evaluation.recall_at(0),
            recall_at_10_fp: evaluation.recall_at(10),
            recall_at_50_fp: evaluation.recall_at(50),
            recall_at_100_fp: evaluation.recall_at(100),
            average_precision: evaluation.average_precision(),
            recall_at_equal_precision: evaluation.recall_at_equal_precision(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} objects in {} images", self.objects, self.images)?;
        writeln!(f, "average precision          {:.4}", self.average_precision)?;
        writeln!(f, "recall at equal precision  {}\n", percent(self.recall_at_equal_precision))?;
        let row = |name: &str, false_positives: usize, recall| {
            vec![name.into(), false_positives.to_string(), percent(recall)]
        };
        let counted =
            |name, counts: &Counts| row(name, counts.false_positives, counts.hits as f64 / self.objects as f64);
        let limits = [
            (0, self.recall_at_0_fp),
            (10, self.recall_at_10_fp),
            (50, self.recall_at_50_fp),
            (100, self.recall_at_100_fp),
        ];
        let rows = limits.into_iter().filter(|&(limit, _)| limit < self.all.false_positives);
        let rows = rows.map(|(limit, recall)| row("the surest", limit, recall));
        let rows = rows
            .chain([counted("all", &self.all)])
            .chain(self.default_cut.iter().map(|cut| counted("default cut", cut)));
        f.write_str(&console::table(&["detections kept", "false positives", "recall"], rows))
    }
}

impl Eval {
    pub(super) fn run(self, global: &Global) -> Result<()> {
        let (cascade, settings) = (load(&self.model)?, self.search.settings(true));
        let detector = Detector::new(&cascade, settings)?;
        let annotations = read_annotations(&self.info)?;
        ensure!(annotations.iter().any(|image| !image.boxes.is_empty()), "{} holds no boxes", self.info.display());
        let (plot, scores) =
            (self.plot.map(Output::create).transpose()?, self.labelled.map(Output::create).transpose()?);

        let mut found = Vec::new();
        let search = |Annotation { image, boxes }: &Annotation| {
            let grey = GreyImage::open(image)?;
            let outside = boxes.iter().find(|rect| rect.overlap(rect.clipped(grey.size())) == 0.0);
            ensure!(outside.is_none(), "{} is {}, so a box lies wholly outside it", image.display(), grey.size());
            Ok(detector.detect(grey.view()))
        };
        each_image(&annotations, search, |_, detections| {
            found.push(detections?);
            Ok(())
        })?;
        let images = annotations.iter().zip(&found).map(|(truth, found)| (truth.boxes.as_slice(), found.as_slice()));
        let evaluation = Evaluation::new(images, self.overlap)?;

        if let Some(output) = plot {
            let (false_positives, recall): (Vec<_>, Vec<_>) =
                evaluation.curve.iter().map(|point| (point.false_positives, point.recall)).unzip();
            write_whole(output, plot::recall(&false_positives, &recall).as_bytes())?;
        }
        if let Some(output) = scores {
            write_whole(output, &labelled_scores(&evaluation, &annotations)?)?;
        }
        let default_cut = cascade.defaults().min_score.filter(|_| settings.min_neighbors != Some(0));
        let report = Report::new(&evaluation, annotations.len(), default_cut);
        if global.json { console::print_json(&report) } else { console::print(report) }
    }
}

fn labelled_scores(evaluation: &Evaluation, annotations: &[Annotation]) -> Result<Vec<u8>> {
    let mut csv = CsvWriter::new(Vec::new());
    csv.row(COLUMNS.into_iter().chain(["confidence", "label"]))?;
    for verdict in &evaluation.verdicts {
        let cells = cells(&annotations[verdict.image].image.to_string_lossy(), &verdict.detection);
        csv.row(cells.into_iter().chain([verdict.detection.size().to_string(), u8::from(verdict.hit).to_string()]))?;
    }
    Ok(csv.finish()?)
}
