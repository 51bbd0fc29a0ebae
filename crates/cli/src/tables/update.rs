//! `skewboost update`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use skewboost::io::{TableOptions, TableReader};
use skewboost::store::Output;
use skewboost::{OnlineModel, TableModel};

use crate::Global;
use crate::console::{self, percent};

/// Teach an online model more rows, from a stream of any length
///
/// The model must come from `train --online`. It is saved when the stream ends; a bad row leaves it as it was.
/// An online model holds the latest 256 rows of each class, so guard it as you do the data.
#[derive(Args)]
#[command(after_help = "Examples:
  skewboost update parts.model today.csv -o parts.model
  zcat log.csv.gz | skewboost update parts.model - -o parts.model")]
pub(crate) struct Update {
    /// A model from `train --online`
    model: PathBuf,
    /// A table with the model's features and label; - is standard input
    data: PathBuf,
    /// Where to save the model; it may be the same file
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// The label column [default: as in training]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// A column of sample weights [default: as in training]
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
}

/// How the model did on each row just before it learned from it. A rate is unknown if its class never came.
#[derive(Serialize)]
pub(super) struct Prequential {
    rows: usize,
    frr: Option<f64>,
    far: Option<f64>,
}

impl Update {
    pub(super) fn run(self, global: &Global) -> Result<()> {
        let output = Output::create(&self.output)?;
        let mut model = TableModel::load(&self.model)?;
        let base = model.columns.options();
        let weight = self.weight.or_else(|| model.columns.weight.clone());
        let options = TableOptions { label: self.label.unwrap_or(base.label), weight, ..base };
        let result = model.update(|online| learn_stream(online, &mut TableReader::labelled(&self.data, &options)?))?;
        output.save(TableModel::KIND, &model)?;
        if global.json {
            return console::print_json(&result);
        }
        let [frr, far] = [result.frr, result.far].map(|rate| rate.map_or("unknown".into(), percent));
        console::print(format_args!("learned from {} rows; just before each, FRR was {frr} and FAR {far}", result.rows))
    }
}

pub(super) fn learn_stream(online: &mut OnlineModel, reader: &mut TableReader) -> Result<Prequential> {
    let counter = console::counter("rows learned");
    // The weight of each class, by whether it was accepted.
    let mut tally = [[0.0; 2]; 2];
    let mut rows = 0;
    for batch in reader {
        let batch = batch?;
        let scores = online.learn(&batch.features, &batch.labels, batch.weights.as_deref())?;
        for (row, (score, &label)) in scores.iter().zip(&batch.labels).enumerate() {
            tally[usize::from(label)][usize::from(*score >= 0.0)] += batch.weights.as_ref().map_or(1.0, |w| w[row]);
        }
        rows += scores.len();
        counter.set_position(rows as u64);
    }
    counter.finish_and_clear();
    let share = |wrong: f64, right: f64| (wrong + right > 0.0).then(|| wrong / (wrong + right));
    Ok(Prequential { rows, frr: share(tally[1][0], tally[1][1]), far: share(tally[0][1], tally[0][0]) })
}
