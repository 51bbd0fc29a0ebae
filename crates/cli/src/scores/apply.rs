//! `skewboost threshold apply`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use skewboost::io::{Confidence, ScoreOptions, TableReader};
use skewboost::store;
use skewboost::threshold::ThresholdModel;

use crate::Global;
use crate::decisions::{Decided, print_decisions};

/// Decide on new scores, and print CSV: the adjusted score, whether it is accepted, the label and kept columns
///
/// An adjusted score accepts at 0 and above. A row without a score, or without a confidence that the threshold depends
/// on, is rejected and gets the score NaN.
#[derive(Args)]
#[command(after_help = "Examples:
  skewboost threshold apply rule.model new.csv --keep id > decisions.csv
  skewboost threshold apply rule.model test.csv | skewboost eval -")]
pub(crate) struct Apply {
    /// A threshold from `threshold fit`
    model: PathBuf,
    /// A table with a score and a confidence column; - is standard input
    scores: PathBuf,
    /// Copy this column to the output; may be repeated
    #[arg(long, value_name = "COLUMN")]
    keep: Vec<String>,
    /// The label column, which is copied if it is there [default: as in fitting]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// The score column [default: as in fitting]
    #[arg(long, value_name = "COLUMN")]
    score: Option<String>,
    /// The confidence column [default: as in fitting]
    #[arg(long, value_name = "COLUMN")]
    confidence: Option<String>,
}

impl Apply {
    pub(super) fn run(self, global: &Global) -> Result<()> {
        let model: ThresholdModel = store::load(&self.model, ThresholdModel::KIND)?;
        let options = ScoreOptions {
            label: self.label.unwrap_or(model.label),
            score: self.score.unwrap_or(model.score),
            confidence: match model.rule.confidence_range() {
                Some(_) => Confidence::Column(self.confidence.unwrap_or(model.confidence)),
                None => Confidence::Unused,
            },
            ..ScoreOptions::default()
        };
        print_decisions(TableReader::scores(&self.scores, &options, &self.keep)?, global, |batch| {
            let (scores, confidences) = (&batch.numbers[0], batch.numbers.get(1));
            let adjust = |(row, &score)| model.rule.adjusted(score, confidences.map_or(0.0, |column| column[row]));
            Ok(Decided { scores: scores.par_iter().enumerate().map(adjust).collect(), more: Vec::new() })
        })
    }
}
