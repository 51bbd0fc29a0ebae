//! `skewboost predict`

use std::path::PathBuf;
use std::sync::Once;

use anyhow::{Result, ensure};
use clap::Args;
use skewboost::TableModel;
use skewboost::io::{IS_POSITIVE, LabelSpelling, TableOptions, TableReader};

use crate::decisions::{Decided, print_decisions};
use crate::{Global, console};

/// Score the rows of a table, and print CSV: the score, whether it is accepted, the label and kept columns
///
/// A score accepts at 0 and above. Columns are matched by name, and the table needs no labels. Labels of
/// another name or spelling than usual get a column `is_positive` beside them, which `eval` and `threshold fit` read.
#[derive(Args)]
#[command(after_help = "Examples:
  skewboost predict parts.model new.csv --keep id > decisions.csv
  skewboost predict parts.model test.csv | skewboost eval -")]
pub(crate) struct Predict {
    /// A model from `train`
    model: PathBuf,
    /// A CSV table or a .npy array with the model's features; - is standard input
    data: PathBuf,
    /// Copy this column to the output; may be repeated
    #[arg(long, value_name = "COLUMN")]
    keep: Vec<String>,
    /// The label column, to copy [default: as in training, if it is there]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// Also print the probability that each row is positive
    #[arg(long)]
    probability: bool,
}

impl Predict {
    pub(super) fn run(self, global: &Global) -> Result<()> {
        let TableModel { columns, pipeline, .. } = TableModel::load(&self.model)?;
        ensure!(!self.probability || pipeline.threshold.is_none(), "--probability needs a model without --confidence");
        let base = columns.options();
        // A label column that is named must be there, as a kept one must.
        let keep: Vec<String> = self.keep.into_iter().chain(self.label.clone()).collect();
        let options = TableOptions { label: self.label.unwrap_or(base.label), ..base };
        let reader = TableReader::unlabelled(&self.data, &options, &keep)?;
        let is_plain = options.label.eq_ignore_ascii_case("label") && columns.spelling.is_usual();
        let explain_labels = reader.keeps_label() && !is_plain;
        let noted = Once::new();
        print_decisions(reader, global, |batch| {
            let scores = pipeline.scores(&batch.features, batch.numbers.first().map_or(&[], Vec::as_slice))?;
            let mut more = Vec::new();
            if explain_labels {
                let label = |row| String::from_utf8_lossy(batch.kept[0].get(row).unwrap_or_default());
                let class = |row| columns.spelling.class_of(&label(row)).map_or(f32::NAN, f32::from);
                let classes: Vec<f32> = (0..scores.len()).map(class).collect();
                if let Some(row) =
                    (0..scores.len()).find(|&row| classes[row].is_nan() && columns.spelling.is_third(&label(row)))
                {
                    let LabelSpelling { positive, negative } = &columns.spelling;
                    let (line, found) = (batch.lines[row], label(row));
                    noted.call_once(|| {
                        console::note(format_args!(
                            "note: line {line} has the label {found:?}, \
                         but the model's labels are {positive:?} (positive) and {negative:?}"
                        ))
                    });
                }
                more.push((IS_POSITIVE, classes));
            }
            if self.probability {
                let probability = |&score| Ok(pipeline.classifier.probability(score)? as f32);
                more.push(("probability", scores.iter().map(probability).collect::<Result<_>>()?));
            }
            Ok(Decided { scores, more })
        })
    }
}
