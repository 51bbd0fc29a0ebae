//! Reading a table in batches.

use std::fmt;
use std::path::{Path, PathBuf};

use ndarray::Array2;

use crate::error::Fault;
use crate::plan::{LabelUse, Request};
use crate::reader::{Extent, Reader};
use crate::{LabelSpelling, Positive, Result, ScoreOptions, TableOptions, TextColumn};

/// Consecutive rows of a table: at least one.
#[derive(Debug, Clone)]
pub struct Batch {
    /// One row a sample, in row-major order. Missing values are NaN.
    pub features: Array2<f32>,
    /// True for a positive. Empty unless the reader is [`TableReader::labelled`].
    pub labels: Vec<bool>,
    /// The weights, if they were asked of a labelled reader.
    pub weights: Option<Vec<f64>>,
    /// One column for each of [`TableOptions::numbers`], or the scores and then any confidences. Missing is NaN.
    pub numbers: Vec<Vec<f64>>,
    /// One column for each of [`TableReader::kept_names`].
    pub kept: Vec<TextColumn>,
    /// Each row's line in the file, or its row in an array, counted from 1.
    pub lines: Vec<u64>,
}

/// An iterator over the [`Batch`]es of a table of any length, in constant memory. It ends after an error, and a table
/// with no rows is one.
///
/// ```
/// use skewboost_io::{DecisionWriter, Features, TableOptions, TableReader};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("parts.csv");
///
/// std::fs::write(&path, "id,width\nA-1,1.5\nA-2,2.25\n")?;
/// let options = TableOptions { features: Features::Named(vec!["width".into()]), ..TableOptions::default() };
/// let reader = TableReader::unlabelled(&path, &options, &["id".into()])?;
///
/// let mut writer = DecisionWriter::new(Vec::new(), reader.kept_names())?;
/// for batch in reader {
///     let batch = batch?;
///     let scores: Vec<f64> = batch.features.iter().map(|&width| f64::from(width) - 2.0).collect();
///     writer.write(&scores, &batch.kept)?;
/// }
/// assert_eq!(writer.finish()?, b"score,accepted,id\n-0.5,0,A-1\n0.25,1,A-2\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TableReader {
    path: PathBuf,
    reader: Reader,
    kept_names: Vec<String>,
    has_ended: bool,
}

impl TableReader {
    /// Opens a table to learn from. One class alone will do, if `options` can tell which it is.
    pub fn labelled(path: impl AsRef<Path>, options: &TableOptions) -> Result<Self> {
        Self::open(path.as_ref(), &options.request(), &options.positive)
    }

    /// Opens a table to predict for. The label column, if there is one, and the columns in `keep` are kept as text.
    /// Weights are not read.
    pub fn unlabelled(path: impl AsRef<Path>, options: &TableOptions, keep: &[String]) -> Result<Self> {
        let request = Request { label_use: LabelUse::Text, weight: None, keep, ..options.request() };
        Self::open(path.as_ref(), &request, &Positive::Usual)
    }

    /// Opens a score list to decide on, in any form that [`read_scores`](crate::read_scores) takes or as bare scores.
    /// [`Batch::numbers`] holds the scores and then any confidences. Text is kept as by [`Self::unlabelled`].
    pub fn scores(path: impl AsRef<Path>, options: &ScoreOptions, keep: &[String]) -> Result<Self> {
        let request = Request { label_use: LabelUse::Text, weight: None, keep, ..options.request() };
        Self::open(path.as_ref(), &request, &Positive::Usual)
    }

    fn open(path: &Path, request: &Request, positive: &Positive) -> Result<Self> {
        let reader = Reader::open(path, request, positive, Extent::Batch).map_err(|fault| fault.in_file(path))?;
        let label = reader.plan.keeps_label().then(|| request.label.to_owned());
        let kept_names = label.into_iter().chain(reader.plan.names_of(&reader.plan.keep)).collect();
        Ok(Self { path: path.into(), reader, kept_names, has_ended: false })
    }

    /// The name of each column of [`Batch::features`].
    pub fn feature_names(&self) -> Vec<String> {
        self.reader.plan.names_of(&self.reader.plan.features)
    }

    /// The name of each column of [`Batch::kept`]: the label first, if [`Self::keeps_label`].
    pub fn kept_names(&self) -> &[String] {
        &self.kept_names
    }

    /// Whether the first kept column is the label.
    pub fn keeps_label(&self) -> bool {
        self.reader.plan.keeps_label()
    }

    /// How the labels are spelled, once both classes are known.
    pub fn spelling(&self) -> Option<LabelSpelling> {
        self.reader.labels.spelling().ok()
    }

    fn read(&mut self) -> std::result::Result<Batch, Fault> {
        let rows = self.reader.read()?;
        Ok(Batch {
            features: self.reader.matrix(rows.count, rows.features),
            labels: self.reader.labels.classes(rows.label_codes)?,
            weights: self.reader.plan.weight.map(|_| rows.weights),
            numbers: rows.numbers,
            kept: rows.kept,
            lines: rows.lines.unwrap_or_default(),
        })
    }
}

impl Iterator for TableReader {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        if self.has_ended {
            return None;
        }
        let batch = self.read().map(|batch| (!batch.lines.is_empty()).then_some(batch));
        self.has_ended = !matches!(batch, Ok(Some(_)));
        batch.map_err(|fault| fault.in_file(&self.path)).transpose()
    }
}

impl fmt::Debug for TableReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableReader").field("path", &self.path).finish_non_exhaustive()
    }
}
