//! Reading a whole table.

use std::path::Path;

use ndarray::Array2;

use crate::error::Fault;
use crate::plan::{LabelUse, Request};
use crate::reader::{Extent, Reader};
use crate::{LabelSpelling, Positive, Result};

/// Which columns of a table to take. Names match whatever their letter case and spacing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TableOptions {
    /// The label column: `label` by default. In a `.npy` array this names the last column, after `f0`, `f1` and so on.
    pub label: String,
    /// Which label is positive.
    pub positive: Positive,
    /// The feature columns.
    pub features: Features,
    /// A column of weights, which must be finite and at least 0.
    pub weight: Option<String>,
    /// Further columns to read as `f64`, such as a confidence.
    pub numbers: Vec<String>,
}

impl Default for TableOptions {
    fn default() -> Self {
        let features = Features::AllBut(Vec::new());
        Self { label: "label".into(), positive: Positive::Usual, features, weight: None, numbers: Vec::new() }
    }
}

impl TableOptions {
    pub(crate) fn request(&self) -> Request<'_> {
        Request {
            label: &self.label,
            rather_than_label: None,
            label_use: LabelUse::Classes,
            is_one_class: false,
            features: Some(&self.features),
            weight: self.weight.as_deref(),
            numbers: self.numbers.iter().map(String::as_str).collect(),
            optional_number: None,
            keep: &[],
        }
    }
}

/// Which columns are features.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Features {
    /// All but these, the label, the weight, the further numbers and an unnamed index column.
    AllBut(Vec<String>),
    /// Just these, in this order, wherever the file has them.
    Named(Vec<String>),
}

/// A whole table.
#[derive(Debug, Clone)]
pub struct Table {
    /// One row a sample, in row-major order. Missing values are NaN.
    pub features: Array2<f32>,
    /// The name of each column of `features`.
    pub feature_names: Vec<String>,
    /// True for a positive.
    pub labels: Vec<bool>,
    /// How the file spelled the labels.
    pub spelling: LabelSpelling,
    /// The weights, if they were asked for.
    pub weights: Option<Vec<f64>>,
    /// One column for each of [`TableOptions::numbers`]. Missing values are NaN.
    pub numbers: Vec<Vec<f64>>,
}

/// Reads a whole CSV or `.npy` table from a file, or from standard input for `-`.
///
/// It must have rows, and both classes unless the labels are [`Positive::Known`].
pub fn read_table(path: impl AsRef<Path>, options: &TableOptions) -> Result<Table> {
    let path = path.as_ref();
    let read = || {
        let mut reader = Reader::open(path, &options.request(), &options.positive, Extent::Whole)?;
        let rows = reader.read()?;
        Ok(Table {
            features: reader.matrix(rows.count, rows.features),
            feature_names: reader.plan.names_of(&reader.plan.features),
            spelling: reader.labels.spelling()?,
            labels: reader.labels.classes(rows.label_codes)?,
            weights: reader.plan.weight.map(|_| rows.weights),
            numbers: rows.numbers,
        })
    };
    read().map_err(|fault: Fault| fault.in_file(path))
}
