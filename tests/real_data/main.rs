//! Checks on six public tables, which are not part of the project.
//!
//! Set `SKEWBOOST_DATA` to a folder whose `tables/` holds `NAME.train.csv` and `NAME.test.csv`, and run
//! `cargo test --test real_data -- --ignored --nocapture`.
#![cfg(feature = "io")]

mod batch;
mod online;

use std::path::Path;

use skewboost::data::Dataset;
use skewboost::io::{TableOptions, read_table};

const TABLES: [&str; 6] = ["mammography", "hypothyroid", "satimage", "adult", "phoneme", "spambase"];

fn table(name: &str, part: &str) -> Dataset<'static> {
    let folder = std::env::var_os("SKEWBOOST_DATA").expect("SKEWBOOST_DATA names the data folder");
    let table =
        read_table(Path::new(&folder).join(format!("tables/{name}.{part}.csv")), &TableOptions::default()).unwrap();
    Dataset::new(table.features, table.labels).unwrap()
}
