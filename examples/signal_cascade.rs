//! A cascade on data that is no image: `cargo run --release --example signal_cascade`.
//!
//! It spots a rare pulse in a noisy signal. Each stretch of 48 readings is a row of a table, and stretches without the
//! pulse never run out. The cascade gives up on most of them after a few weak classifiers.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use skewboost::boost::{Outcome, Trees};
use skewboost::cascade::{Numbered, Settings};
use skewboost::ndarray::Array2;

const READINGS: usize = 48;

/// The stretch with this number: noise, a spike somewhere, and perhaps a pulse that rises and then dips.
fn stretch(number: u64, has_pulse: bool) -> Vec<f32> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(number);
    let mut readings: Vec<f32> = rng.sample_iter(StandardNormal).take(READINGS).collect();
    readings[rng.random_range(0..READINGS)] += rng.random_range(-6.0..6.0);
    if has_pulse {
        let (height, centre) = (rng.random_range(2.5..5.0), rng.random_range(23.0..25.0));
        for (time, reading) in readings.iter_mut().enumerate() {
            let offset = (time as f32 - centre) / 6.0;
            *reading -= height * offset * (-offset * offset / 2.0).exp();
        }
    }
    readings
}

fn main() -> anyhow::Result<()> {
    let pulses = Array2::from_shape_vec((5000, READINGS), (0..5000).flat_map(|n| stretch(n, true)).collect())?;
    let noise = Numbered::new(u64::MAX, |number| stretch(1_000_000 + number, false));

    let settings = Settings { frr: 0.02, far: Some(1e-5), negatives: 5000, patience: 1_000_000, ..Settings::default() };
    let trained = settings.train(&Trees::depth(2), pulses, &noise)?;
    for stage in &trained.stages {
        println!(
            "stage {}: {:>2} trees, FRR {:.4}, FAR {:.1e}",
            stage.stage, stage.rounds, stage.rates.frr, stage.rates.far
        );
    }
    println!("stopped because {}: FRR {:.4}, FAR {:.1e}", trained.stop, trained.rates.frr, trained.rates.far);

    let model = &trained.model;
    let new = |has_pulse| (10_000..110_000).map(move |number| stretch(number, has_pulse));
    let accepted = |has_pulse| new(has_pulse).filter(|row| model.score(row.as_slice()) >= 0.0).count();
    let work = |row: Vec<f32>| match model.evaluate(row.as_slice()) {
        Outcome::Exited(stage) => model.exits()[stage].after,
        Outcome::Scored(_) => model.terms().len(),
    };
    println!(
        "of 100,000 new stretches each, it accepts {} with a pulse and {} without",
        accepted(true),
        accepted(false)
    );
    println!(
        "one without takes {:.1} of its {} trees",
        new(false).map(work).sum::<usize>() as f64 / 1e5,
        model.terms().len()
    );
    Ok(())
}
