//! Tests of reading and writing through the public API.

mod arrays;
mod labels;
mod saved_forms;
mod score_lists;
mod streams;
mod tables;
mod writing;

use std::fmt::Debug;

use proptest::test_runner::{Config, RngSeed};
use skewboost_io::{Features, Result, Table, TableOptions, read_table};
use tempfile::NamedTempFile;

fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn table(bytes: impl AsRef<[u8]>) -> Result<Table> {
    read_table(file(bytes), &TableOptions::default())
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(ToString::to_string).collect()
}

fn named(features: &[&str]) -> TableOptions {
    TableOptions { features: Features::Named(strings(features)), ..TableOptions::default() }
}

#[track_caller]
fn assert_refused(result: Result<impl Debug>, expected: &str) {
    let message = result.expect_err(expected).to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}

fn seeded() -> Config {
    Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
