//! `skewboost sweep`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use skewboost::boost::{Booster, SweepPoint};
use skewboost::io::{TableOptions, read_table};
use skewboost::store::Output;

use super::options::{BoostOptions, DataOptions, advance, take_dataset};
use crate::Global;
use crate::console::{self, percent};
use crate::outputs::{svg_path, write_whole};
use crate::target::Weighing;

/// Show the FRR and FAR to expect on new data at each of several λ
#[derive(Args)]
#[command(after_help = "Example:
  skewboost sweep parts.csv --lambda 0.1,1,10,100 --plot lambda.svg")]
pub(crate) struct Sweep {
    /// The values of λ: how many times a false rejection outweighs a false acceptance
    #[arg(long, value_name = "L,L,...", value_delimiter = ',', default_value = "0.1,0.3,1,3,10,30")]
    lambda: Vec<f64>,
    /// What λ weighs
    #[arg(long, value_enum, default_value_t = Weighing::Rates)]
    criterion: Weighing,
    /// Draw FRR and FAR against λ in this file
    #[arg(long, value_name = "SVG", value_parser = svg_path)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    data: DataOptions,
    #[command(flatten)]
    boost: BoostOptions,
}

impl Sweep {
    pub(super) fn run(self, global: &Global) -> Result<()> {
        let (learner, settings) = self.boost.resolve(self.criterion.with_lambda(1.0), false, global)?;
        let plot = self.plot.map(Output::create).transpose()?;
        let mut table = read_table(&self.data.data, &self.data.table_options(TableOptions::default()))?;
        let data = take_dataset(&mut table, &self.data.data)?;

        let bar = console::progress("training", 1);
        let callback = advance(&bar, self.lambda.len(), settings.rounds);
        let booster = Booster::new(learner).settings(settings).folds(self.boost.folds).on_round(&callback);
        let points = booster.sweep(&data, &self.lambda)?;
        bar.finish_and_clear();

        plot.map(|plot| save_plot(plot, &points)).transpose()?;
        if global.json { console::print_json(&points) } else { console::print(table_of(&points)) }
    }
}

pub(super) fn save_plot(output: Output, points: &[SweepPoint]) -> Result<()> {
    let (lambdas, rates): (Vec<_>, Vec<_>) = points.iter().map(|point| (point.lambda, point.rates)).unzip();
    write_whole(output, skewboost::plot::lambda_sweep(&lambdas, &rates))
}

pub(super) fn table_of(points: &[SweepPoint]) -> String {
    let row = |point: &SweepPoint| {
        vec![point.lambda.to_string(), percent(point.rates.frr), percent(point.rates.far), percent(point.cost)]
    };
    console::table(&["λ", "FRR", "FAR", "cost"], points.iter().map(row))
}
