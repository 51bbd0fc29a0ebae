//! Reading whole score lists.

use std::path::Path;

use crate::error::Fault;
use crate::plan::{LabelUse, Request};
use crate::reader::{Extent, Reader};
use crate::rows::Rows;
use crate::{IS_POSITIVE, Positive, Result};

/// Which columns of a score list to take. Names match whatever their letter case and spacing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScoreOptions {
    /// The label column: `label` by default.
    pub label: String,
    /// Which label is positive.
    pub positive: Positive,
    /// The score column: `score` by default.
    pub score: String,
    /// The confidence column.
    pub confidence: Confidence,
    /// A column of weights, which must be finite and at least 0.
    pub weight: Option<String>,
}

impl Default for ScoreOptions {
    fn default() -> Self {
        let (label, score) = ("label".into(), "score".into());
        Self { label, positive: Positive::Usual, score, confidence: Confidence::IfPresent, weight: None }
    }
}

impl ScoreOptions {
    pub(crate) fn request(&self) -> Request<'_> {
        let (required, optional_number) = match &self.confidence {
            Confidence::Unused => (None, None),
            Confidence::IfPresent => (None, Some("confidence")),
            Confidence::Column(name) => (Some(name.as_str()), None),
        };
        Request {
            label: &self.label,
            rather_than_label: (self.label == "label" && self.positive == Positive::Usual).then_some(IS_POSITIVE),
            label_use: LabelUse::Classes,
            is_one_class: false,
            features: None,
            weight: self.weight.as_deref(),
            numbers: [self.score.as_str()].into_iter().chain(required).collect(),
            optional_number,
            keep: &[],
        }
    }
}

/// Where a score list's confidences are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Confidence {
    /// They are not read.
    Unused,
    /// In the column `confidence`, if there is one. This is the default.
    IfPresent,
    /// In this column, which must be there.
    Column(String),
}

/// Labelled scores.
#[derive(Debug, Clone)]
pub struct ScoreList {
    /// One for each row of the file. An empty or missing score is NaN.
    pub scores: Vec<f64>,
    /// True for a positive, or genuine, trial.
    pub labels: Vec<bool>,
    /// The confidences, if they were read. A missing one is NaN.
    pub confidences: Option<Vec<f64>>,
    /// The weights, if they were asked for.
    pub weights: Option<Vec<f64>>,
}

impl ScoreList {
    fn new(rows: Rows, labels: Vec<bool>) -> Self {
        let mut numbers = rows.numbers.into_iter();
        let (scores, confidences) = (numbers.next().unwrap_or_default(), numbers.next());
        Self { scores, labels, confidences, weights: Some(rows.weights).filter(|weights| !weights.is_empty()) }
    }
}

/// Reads labelled scores from a file, or from standard input for `-`. Both classes must be there.
///
/// The file is a table with a header, or one of bob's lists without: `label score`, or `claimed_id real_id probe score`
/// with or without a model's name in second place, where a trial is genuine if the two identities agree. A `.npy` array
/// has the score, an optional confidence, and the label.
pub fn read_scores(path: impl AsRef<Path>, options: &ScoreOptions) -> Result<ScoreList> {
    let path = path.as_ref();
    let read = || {
        let mut reader = Reader::open(path, &options.request(), &options.positive, Extent::Whole)?;
        let mut rows = reader.read()?;
        reader.labels.spelling()?;
        let labels = reader.labels.classes(std::mem::take(&mut rows.label_codes))?;
        Ok(ScoreList::new(rows, labels))
    };
    read().map_err(|fault: Fault| fault.in_file(path))
}

/// Reads the scores of genuine and of impostor trials from a file each, and returns them in that order.
///
/// Each file has one score a line, perhaps after a name, or is a table with a score column. There are confidences only
/// if both files have them.
pub fn read_genuine_and_impostor(
    genuine: impl AsRef<Path>,
    impostor: impl AsRef<Path>,
    options: &ScoreOptions,
) -> Result<ScoreList> {
    let request = Request { label_use: LabelUse::Text, is_one_class: true, ..options.request() };
    let read = |path: &Path| {
        let reader = Reader::open(path, &request, &Positive::Usual, Extent::Whole);
        reader.and_then(|mut reader| reader.read()).map_err(|fault| fault.in_file(path))
    };
    let (mut rows, mut impostors) = (read(genuine.as_ref())?, read(impostor.as_ref())?);
    let labels = (0..rows.count + impostors.count).map(|row| row < rows.count).collect();
    rows.numbers.truncate(impostors.numbers.len());
    rows.numbers.iter_mut().zip(&mut impostors.numbers).for_each(|(all, more)| all.append(more));
    rows.weights.append(&mut impostors.weights);
    Ok(ScoreList::new(rows, labels))
}
