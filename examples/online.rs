//! Online learning: score each sample, then learn from it.
//!
//! `cargo run --release --example online` follows a stream that changes halfway, with and without forgetting.
//! `cargo run --release --example online -- TABLE.csv ROUNDS` streams a table, and prints the cost and the seconds.

use std::time::Instant;

use anyhow::Result;
use skewboost::boost::{Booster, ErrorRates, Method, OnlineBooster, OnlineSettings, OnlineStump, Stump};
use skewboost::data::{Dataset, synthetic};
use skewboost::io::{TableOptions, read_table};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    match arguments.next() {
        Some(path) => stream_table(&path, arguments.next().map_or(Ok(30), |rounds| rounds.parse())?),
        None => follow_a_change(),
    }
}

/// Learns every row, and returns the cost of the decisions that were made before learning.
fn learn_all(model: &mut OnlineBooster, stream: &Dataset) -> Result<f64> {
    let mut scores = Vec::with_capacity(stream.len());
    for (row, &label) in stream.features().rows().into_iter().zip(stream.labels()) {
        scores.push(model.learn(&row.to_vec(), label, 1.0)?);
    }
    let rates = ErrorRates::at(0.0, &scores, stream.labels(), None)?;
    Ok(model.settings().criterion.cost(rates, stream.targets().positive_share()))
}

fn follow_a_change() -> Result<()> {
    let first = synthetic(2000, 6, 0)?;
    let trained = Booster::new(Stump).rounds(30).method(Method::Discrete).train(&first)?;
    let start = |half_life| {
        let settings = OnlineSettings { half_life, ..trained.settings.into() };
        OnlineBooster::from_batch(OnlineStump::default(), &trained.classifier, &first, settings)
    };
    let (mut remembering, mut forgetting) = (start(None)?, start(Some(1000.0))?);

    println!("The features change sign after 10000 samples. Each cost is over the latest 2000.");
    println!("samples  no forgetting  half-life 1000");
    for part in 1..10 {
        let stream = synthetic(2000, 6, part)?;
        let sign = if part < 5 { 1.0 } else { -1.0 };
        let stream = Dataset::new(stream.features().mapv(|value| sign * value), stream.labels())?;
        let costs = [learn_all(&mut remembering, &stream)?, learn_all(&mut forgetting, &stream)?];
        println!("{:7}  {:13.3}  {:14.3}", forgetting.samples(), costs[0], costs[1]);
    }
    Ok(())
}

fn stream_table(path: &str, rounds: usize) -> Result<()> {
    let table = read_table(path, &TableOptions::default())?;
    let stream = Dataset::new(table.features, table.labels)?;
    let started = Instant::now();
    let settings = OnlineSettings { rounds, ..Default::default() };
    let mut model = OnlineBooster::new(OnlineStump::default(), stream.features().ncols(), settings)?;
    let cost = learn_all(&mut model, &stream)?;
    println!("cost {cost:.4}\nseconds {:.6}", started.elapsed().as_secs_f64());
    Ok(())
}
