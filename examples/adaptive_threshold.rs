//! Fits a threshold to distances from another system, for a FAR that holds on new data.
//!
//! `cargo run --release --example adaptive_threshold`

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use skewboost::threshold::{AdaptiveThreshold, Method, Target, Trials};

/// Stands in for a face matcher: blur pulls the distances of all pairs down, and those of strangers most.
fn compare_faces(pairs: usize, rng: &mut Xoshiro256PlusPlus) -> anyhow::Result<Trials> {
    let (mut distances, mut sharpnesses, mut same_person) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..pairs {
        let (same, sharpness) = (rng.random_bool(0.2), rng.random_range(10.0..100.0));
        let typical = if same { 0.3 + 0.003 * sharpness } else { 0.5 + 0.006 * sharpness };
        distances.push(typical + 0.07 * rng.sample::<f64, _>(StandardNormal));
        sharpnesses.push(sharpness);
        same_person.push(same);
    }
    Ok(Trials::of_distances(&distances, &sharpnesses, &same_person, None)?)
}

fn main() -> anyhow::Result<()> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let (trials, new_trials) = (compare_faces(50_000, &mut rng)?, compare_faces(500_000, &mut rng)?);
    let settings = AdaptiveThreshold::for_target(Target::Far(0.001));

    println!("For a FAR of at most 0.1%, on new pairs:");
    for method in [Method::Constant, Method::Auto] {
        let rates = settings.method(method).fit(&trials)?.roc(&new_trials)?.at(0.0);
        println!("  {method:8}  FRR {:5.2}%  FAR {:.3}%", 100.0 * rates.frr, 100.0 * rates.far);
    }

    let rule = settings.fit(&trials)?;
    for sharpness in [15.0, 50.0, 95.0] {
        let decision = if rule.accepts(0.55, sharpness) { "accepted" } else { "rejected" };
        println!(
            "At sharpness {sharpness} the threshold is {:.3}, so 0.55 is {decision}.",
            rule.threshold_at(sharpness)
        );
    }
    Ok(())
}
