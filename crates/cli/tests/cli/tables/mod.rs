//! The commands on tables.

mod inputs;
mod models;
mod online;
mod training;

use std::fmt::Write;

use skewboost::data::synthetic;

use crate::Folder;

/// A made-up table as CSV, with the columns a, b, c and label.
pub(crate) fn table(rows: usize, seed: u64) -> String {
    let data = synthetic(rows, 3, seed).unwrap();
    let mut csv = String::from("a,b,c,label\n");
    for (row, &label) in data.features().rows().into_iter().zip(data.labels()) {
        writeln!(csv, "{},{},{},{}", row[0], row[1], row[2], u8::from(label)).unwrap();
    }
    csv
}

/// The table with each line's cells changed; the header is line 0.
fn edited(csv: &str, edit: impl Fn(usize, Vec<&str>) -> String) -> String {
    csv.lines().enumerate().map(|(index, line)| edit(index, line.split(',').collect()) + "\n").collect()
}

/// A folder with train.csv and test.csv.
fn tables() -> Folder {
    Folder::with(&[("train.csv", &table(1500, 1)), ("test.csv", &table(4000, 2))])
}

/// The FRR and FAR of a model on test.csv, by way of `predict | eval -`.
fn test_rates(folder: &Folder, model: &str) -> (f64, f64) {
    let figures = folder.pipe(&folder.stdout(&format!("predict {model} test.csv")), "eval - --threshold 0 --json");
    let figures: serde_json::Value = serde_json::from_str(&figures).unwrap();
    (figures["frr"].as_f64().unwrap(), figures["far"].as_f64().unwrap())
}
