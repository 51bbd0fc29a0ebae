//! Times training and prediction through the library, for `compare_boosting.py`. Prints one JSON object.
//!
//! Usage: `time_boosting TRAIN TEST SETTINGS`, where SETTINGS is JSON such as `{"depth": 1, "folds": 0}`.

mod timing;

use anyhow::{Context, Result};
use serde::Deserialize;
use skewboost::boost::{Balancing, Booster, Criterion, Method, Settings, Trees};
use skewboost::data::Dataset;
use skewboost::io::{TableOptions, read_table};
use skewboost::ndarray::{Array2, ShapeBuilder};

use crate::timing::best_time;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Job {
    depth: usize,
    folds: usize,
    lambda: Option<f64>,
    rounds: Option<usize>,
    method: Option<Method>,
    shrinkage: Option<f64>,
    #[serde(default)]
    balancing: Balancing,
    #[serde(default)]
    column_major: bool,
}

fn read(path: &str, column_major: bool) -> Result<Dataset<'static>> {
    let table = read_table(path, &TableOptions::default())?;
    Ok(Dataset::new(if column_major { by_column(&table.features) } else { table.features }, table.labels)?)
}

fn by_column(table: &skewboost::data::Table) -> Array2<f32> {
    Array2::from_shape_fn(table.dim().f(), |at| table[at])
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [train, test, job] = arguments.as_array().context("usage: time_boosting TRAIN TEST SETTINGS")?;
    let Job { depth, folds, lambda, rounds, method, shrinkage, balancing, column_major } = serde_json::from_str(job)?;
    let (train, test) = (read(train, column_major)?, read(test, false)?);
    let criterion = Criterion::rates(lambda.unwrap_or(1.0));
    let settings = Settings { rounds: rounds.unwrap_or(200), criterion, balancing, method, shrinkage, seed: 0 };
    let booster = Booster::new(Trees::depth(depth)).settings(settings).folds(folds);

    let (fit, trained) = best_time(1.0, 5, || booster.train(&train));
    let (classifier, held_out) = trained.map(|trained| (trained.classifier, trained.held_out))?;
    let columns = by_column(test.features());
    let row_major = best_time(0.25, 20, || classifier.scores(test.features())).0;
    let column_major = best_time(0.25, 20, || classifier.scores(&columns)).0;
    let rows: Vec<Vec<f32>> = test.features().rows().into_iter().take(1000).map(|row| row.to_vec()).collect();
    let singly = best_time(0.25, 20, || rows.iter().filter_map(|row| classifier.score(row).ok()).sum::<f64>()).0;
    let figures = serde_json::json!({
        "fit": fit,
        "predict": row_major.min(column_major),
        "predict_row_major": row_major,
        "one_row": singly / rows.len() as f64,
        "cost": criterion.cost(classifier.error_rates(&test)?, 0.5),
        "held_out_cost": held_out.map(|held_out| held_out.cost),
    });
    println!("{figures}");
    Ok(())
}
