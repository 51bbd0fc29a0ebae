//! Choosing λ: see what each value trades, train at one, move to another, or ask for a target rate instead.
//!
//! Run with `cargo run --release --example tune_lambda`.

use skewboost::boost::{Booster, Criterion, ErrorRates, Trees};

fn show(what: &str, ErrorRates { frr, far }: ErrorRates) {
    println!("{what:<32} FRR {:5.1}%   FAR {:5.1}%", 100.0 * frr, 100.0 * far);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // With your own data: Dataset::new(features, labels)?
    let (train, test) = skewboost::data::synthetic(20_000, 8, 0)?.split(0.5, 0)?;
    let booster = Booster::new(Trees::depth(3));

    for point in booster.sweep(&train, &[0.1, 1.0, 10.0, 100.0])? {
        show(&format!("held out, λ = {}", point.lambda), point.rates);
    }

    let classifier = booster.clone().criterion(Criterion::rates(10.0)).train(&train)?.classifier;
    show("test, trained at λ = 10", classifier.error_rates(&test)?);

    let moved = classifier.with_criterion(Criterion::rates(3.0))?;
    show("test, moved to λ = 3", moved.error_rates(&test)?);

    let aimed = booster.train(&train)?.aimed_at(&train, |roc| roc.at_far(0.01))?;
    show("test, aimed at a FAR of 1%", aimed.classifier.error_rates(&test)?);
    Ok(())
}
