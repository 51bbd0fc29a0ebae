//! `skewboost retune`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use skewboost::TableModel;

use super::summary::Summary;
use crate::Global;

/// Move a trained classifier to another λ, without retraining
#[derive(Args)]
#[command(after_help = "Example:
  skewboost retune parts.model --lambda 20 -o cautious.model")]
pub(crate) struct Retune {
    /// A model that was trained with folds
    model: PathBuf,
    /// How many times a false rejection outweighs a false acceptance
    #[arg(long, value_name = "L", allow_negative_numbers = true)]
    lambda: f64,
    /// Where to save the model; it may be the same file
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
}

impl Retune {
    pub(super) fn run(self, global: &Global) -> Result<()> {
        let model = TableModel::load(&self.model)?.with_lambda(self.lambda)?;
        model.save(&self.output)?;
        Summary::of(&model).print(global)
    }
}
