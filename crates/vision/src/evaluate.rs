//! Scores detections against annotated boxes.

use serde::Serialize;

use crate::{Detection, Error, Rect};

/// A detection, judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// Which image it is in, counted from zero.
    pub image: usize,
    /// What was found.
    pub detection: Detection,
    /// Whether it is the surest detection of an annotated object. Any other is a false positive.
    pub hit: bool,
}

/// What is found when detections below a score are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CurvePoint {
    /// The lowest score kept.
    pub score: f64,
    /// The share of the objects that are found.
    pub recall: f64,
    /// The share of the detections that are right.
    pub precision: f64,
    /// Wrong detections, in all images together.
    pub false_positives: usize,
}

/// How well a detector does on a set of images.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// The number of annotated objects.
    pub objects: usize,
    /// Every detection, surest first.
    pub verdicts: Vec<Verdict>,
    /// A point for each distinct score, highest first.
    pub curve: Vec<CurvePoint>,
}

impl Evaluation {
    /// The usual least overlap of a hit. Cascades are loose about size, so it is below the 0.5 of other detectors.
    pub const OVERLAP: f64 = 0.3;

    /// Takes each image's true boxes and detections. From the surest down, each detection claims the unclaimed box
    /// that it overlaps most, if by at least `min_overlap` (intersection over union).
    pub fn new<'a>(
        images: impl IntoIterator<Item = (&'a [Rect], &'a [Detection])>,
        min_overlap: f64,
    ) -> Result<Self, Error> {
        let (mut objects, mut verdicts) = (0, Vec::new());
        for (image, (truth, detections)) in images.into_iter().enumerate() {
            objects += truth.len();
            let (mut unclaimed, mut detections) = (truth.to_vec(), detections.to_vec());
            detections.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.rect.cmp(&a.rect)));
            for detection in detections {
                let overlaps = unclaimed.iter().map(|rect| rect.overlap(detection.rect)).enumerate();
                let best = overlaps.filter(|&(_, overlap)| overlap >= min_overlap).max_by(|a, b| a.1.total_cmp(&b.1));
                let hit = best.map(|(index, _)| unclaimed.swap_remove(index)).is_some();
                verdicts.push(Verdict { image, detection, hit });
            }
        }
        if objects == 0 {
            return Err(Error::NoObjects);
        }
        verdicts.sort_by(|a, b| b.detection.score.total_cmp(&a.detection.score));
        let (mut hits, mut seen) = (0, 0);
        let point = |tied: &[Verdict]| {
            hits += tied.iter().filter(|verdict| verdict.hit).count();
            seen += tied.len();
            let (recall, precision) = (hits as f64 / objects as f64, hits as f64 / seen as f64);
            CurvePoint { score: tied[0].detection.score, recall, precision, false_positives: seen - hits }
        };
        let curve = verdicts.chunk_by(|a, b| a.detection.score == b.detection.score).map(point).collect();
        Ok(Self { objects, verdicts, curve })
    }

    /// The hits and the false positives among the detections that score at least `min_score`.
    pub fn counts(&self, min_score: f64) -> (usize, usize) {
        let kept = &self.verdicts[..self.verdicts.partition_point(|verdict| verdict.detection.score >= min_score)];
        let hits = kept.iter().filter(|verdict| verdict.hit).count();
        (hits, kept.len() - hits)
    }

    /// The highest recall with at most this many false positives in all.
    pub fn recall_at(&self, false_positives: usize) -> f64 {
        self.curve.iter().rfind(|point| point.false_positives <= false_positives).map_or(0.0, |point| point.recall)
    }

    /// The highest level that recall and precision reach together.
    pub fn recall_at_equal_precision(&self) -> f64 {
        self.curve.iter().map(|point| point.recall.min(point.precision)).fold(0.0, f64::max)
    }

    /// The area under the curve of the best precision at each recall or above.
    pub fn average_precision(&self) -> f64 {
        let (mut area, mut precision) = (0.0, 0.0);
        for (index, point) in self.curve.iter().enumerate().rev() {
            precision = point.precision.max(precision);
            area += precision * (point.recall - index.checked_sub(1).map_or(0.0, |before| self.curve[before].recall));
        }
        area
    }
}
