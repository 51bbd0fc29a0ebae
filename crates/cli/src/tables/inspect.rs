//! `skewboost inspect` on a classifier.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;
use skewboost::TableModel;
use skewboost::boost::{ErrorRates, RoundLog};
use skewboost::io::{Batch, TableReader, read_table};
use skewboost::ndarray::s;

use super::summary::Summary;
use crate::Global;
use crate::console::{self, percent, rounded};

/// The text lists this many features; JSON has all.
const MOST_FEATURES: usize = 20;

#[derive(Args)]
#[command(next_help_heading = "For a classifier")]
pub(crate) struct DataOptions {
    /// Show FRR and FAR after each round on this labelled table
    #[arg(long, value_name = "DATA")]
    pub(crate) data: Option<PathBuf>,
    /// Show the score of this row of the table after each round instead, counting from 1
    #[arg(long, value_name = "N", requires = "data", value_parser = clap::value_parser!(u32).range(1..))]
    row: Option<u32>,
}

#[derive(Serialize)]
struct Inspection<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    importances: Vec<Importance<'a>>,
    probabilities: Vec<Probability>,
    log: &'a [RoundLog],
    stages: Vec<Stage>,
}

#[derive(Serialize)]
struct Importance<'a> {
    feature: &'a str,
    importance: f64,
}

#[derive(Serialize)]
struct Probability {
    score: f64,
    probability: f64,
}

/// How the classifier does on the given table after some of its rounds.
#[derive(Serialize)]
#[serde(untagged)]
enum Stage {
    Table(ErrorRates),
    Row { score: f64 },
}

/// Prints a classifier's settings, what it looks at, and how its rounds add up.
pub(crate) fn inspect(model: &TableModel, options: &DataOptions, global: &Global) -> Result<()> {
    let classifier = &model.pipeline.classifier;
    let features = model.columns.features.iter().zip(classifier.importances());
    let mut importances: Vec<_> = features.map(|(feature, importance)| Importance { feature, importance }).collect();
    importances.sort_by(|a, b| b.importance.total_cmp(&a.importance));
    // With a threshold, the printed score is the adjusted one, which these probabilities are not for.
    let scores = [-2.0, -1.0, 0.0, 1.0, 2.0].into_iter().filter(|_| model.pipeline.threshold.is_none());
    let probability = |score| Some(Probability { score, probability: classifier.probability(score).ok()? });
    let inspection = Inspection {
        summary: Summary::of(model),
        importances,
        probabilities: scores.filter_map(probability).collect(),
        log: model.record.batch.as_ref().map_or(&[], |batch| &batch.log),
        stages: options.data.as_ref().map_or(Ok(Vec::new()), |data| stages(model, data, options.row))?,
    };
    if global.json { console::print_json(&inspection) } else { console::print(inspection.text()) }
}

fn stages(model: &TableModel, path: &Path, row: Option<u32>) -> Result<Vec<Stage>> {
    let (pipeline, options) = (&model.pipeline, model.columns.options());
    let Some(row) = row else {
        let table = read_table(path, &options)?;
        let rates = |mut scores: Vec<f64>| {
            // A row without a confidence is rejected.
            scores.iter_mut().for_each(|score| *score = score.max(f64::NEG_INFINITY));
            Ok(Stage::Table(ErrorRates::at(0.0, &scores, &table.labels, None)?))
        };
        return pipeline.staged_scores(&table.features, &table.numbers.concat())?.map(rates).collect();
    };
    let mut skip = row as usize - 1;
    for batch in TableReader::unlabelled(path, &options, &[])? {
        let Batch { features, numbers, .. } = batch?;
        if skip < features.nrows() {
            let (row, confidence) = (features.slice(s![skip..=skip, ..]), numbers.first().map(|column| column[skip]));
            let stages = pipeline.staged_scores(&row, confidence.as_slice())?;
            return Ok(stages.map(|scores| Stage::Row { score: scores[0] }).collect());
        }
        skip -= features.nrows();
    }
    None.with_context(|| format!("{} has no row {row}", path.display()))
}

impl Inspection<'_> {
    fn text(&self) -> String {
        let mut parts = vec![self.summary.to_string()];
        let mut add = |header: &[&str], rows: Vec<Vec<String>>| {
            parts.extend((!rows.is_empty()).then(|| console::table(header, rows)));
        };
        let features = self.importances.iter().take(MOST_FEATURES);
        add(&["feature", "importance"], features.map(|of| vec![of.feature.into(), percent(of.importance)]).collect());
        let probabilities = self.probabilities.iter().map(|at| vec![at.score.to_string(), percent(at.probability)]);
        add(&["score", "probability"], probabilities.collect());
        let rounds = milestones(self.log).map(|(round, log)| {
            vec![round, format!("{:.4}", log.log_k), percent(log.error), format!("{:.4}", log.coefficient)]
        });
        add(&["round", "ln k", "error", "coefficient"], rounds.collect());
        let stages = milestones(&self.stages).map(|(round, stage)| match *stage {
            Stage::Table(ErrorRates { frr, far }) => vec![round, percent(frr), percent(far)],
            Stage::Row { score } => vec![round, rounded(score)],
        });
        let is_row = matches!(self.stages.first(), Some(Stage::Row { .. }));
        add(if is_row { &["after round", "score"] } else { &["after round", "FRR", "FAR"] }, stages.collect());
        parts.join("\n\n")
    }
}

/// Rounds 1, 2, 5, 10, 20, 50 and so on, and the last.
fn milestones<T>(rounds: &[T]) -> impl Iterator<Item = (String, &T)> {
    let is_round_number = |round: usize| [1, 2, 5].iter().any(|digit| digit * 10usize.pow(round.ilog10()) == round);
    let shown = (1..).zip(rounds).filter(move |&(round, _)| is_round_number(round) || round == rounds.len());
    shown.map(|(round, item)| (round.to_string(), item))
}
