//! A weak learner of your own, as a function from weighted samples to a classifier.
//!
//! The positives lie inside a disc, which cuts along the axes fit badly. Run with
//! `cargo run --release --example custom_weak_learner`.

use skewboost::boost::{Booster, Stump};
use skewboost::data::Dataset;
use skewboost::weak::{Classifier, Weighted};

/// Says "positive" within a distance of a centre.
struct Disc {
    centre: [f32; 2],
    radius: f32,
}

impl Classifier for Disc {
    fn vote(&self, row: &[f32]) -> f32 {
        if (row[0] - self.centre[0]).hypot(row[1] - self.centre[1]) < self.radius { 1.0 } else { -1.0 }
    }
}

/// Centres a disc on the positives, and takes the radius with the least weighted error.
fn learn_disc(round: Weighted) -> Disc {
    let samples = || round.samples.rows().into_iter().zip(round.labels).zip(round.weights);
    let positive_mean = |column: usize| {
        let positives = || samples().filter(|&((_, &label), _)| label);
        let sum: f64 = positives().map(|((row, _), weight)| f64::from(row[column]) * weight).sum();
        (sum / positives().map(|(_, weight)| weight).sum::<f64>()) as f32
    };
    let centre = [positive_mean(0), positive_mean(1)];
    let error = |disc: &Disc| -> f64 {
        let wrong = samples().filter(|((row, label), _)| (disc.vote(&[row[0], row[1]]) > 0.0) != **label);
        wrong.map(|(_, weight)| weight).sum()
    };
    let discs = (1..=30u8).map(|tenths| Disc { centre, radius: f32::from(tenths) / 10.0 });
    discs.min_by(|a, b| error(a).total_cmp(&error(b))).expect("there are thirty discs")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let points = skewboost::data::synthetic(4000, 2, 0)?.features().to_owned();
    let labels: Vec<bool> = points.rows().into_iter().map(|row| (row[0] - 0.5).hypot(row[1]) < 1.0).collect();
    let (train, test) = Dataset::new(points, labels)?.split(0.5, 0)?;

    let discs = Booster::new(learn_disc).rounds(10).train(&train)?.classifier.error_rates(&test)?;
    let stumps = Booster::new(Stump).rounds(10).train(&train)?.classifier.error_rates(&test)?;
    for (name, rates) in [("10 discs", discs), ("10 stumps", stumps)] {
        println!("{name:<10} FRR {:4.1}%   FAR {:4.1}%", 100.0 * rates.frr, 100.0 * rates.far);
    }
    Ok(())
}
