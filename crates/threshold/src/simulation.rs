use std::f64::consts::PI;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Beta, StandardNormal, StudentT};

use crate::{Result, Trials};

/// Student noise is scaled by this, which makes the classes about as hard to tell apart as normal noise does.
const HEAVY_SCALE: f64 = 0.7;

/// Made-up trials whose true likelihood ratio is known, for trying the methods out.
///
/// In [`Self::Paper`] the confidence c is uniform from 0 to 1, and the score is minus a normal distance. That has mean
/// 5 − 3c and spread 1 − 0.5c for positives, and mean 7 − 2c and spread 1 − 0.3c for negatives. The other
/// simulations change one thing each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Simulation {
    /// After the simulation of Makihara, Hossain and Yagi. The spreads are our choice.
    Paper,
    /// The noise has Student's distribution with 3 degrees of freedom.
    HeavyTails,
    /// Scores are best at middling confidence: sin²(πc) takes the place of c.
    Bump,
    /// Scores do not depend on the confidence.
    Useless,
    /// Positives tend to have a higher confidence: Beta(3, 1.5) against Beta(1.5, 3).
    ClassDependent,
    /// The confidence is 0 or 1.
    Binary,
    /// There are a tenth as many positives and ten times as many negatives.
    Imbalanced,
}

impl Simulation {
    /// Draws `per_class` positives, then as many negatives.
    pub fn trials(self, per_class: usize, seed: u64) -> Result<Trials> {
        let (positives, negatives) =
            if self == Self::Imbalanced { (per_class / 10, per_class * 10) } else { (per_class, per_class) };
        let labels = [vec![true; positives], vec![false; negatives]].concat();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let skewed = Beta::<f64>::new(3.0, 1.5).expect("the shapes are positive");
        let student = StudentT::<f64>::new(3.0).expect("the degrees of freedom are positive");
        let draw = |&positive: &bool| {
            let confidence = match self {
                Self::ClassDependent if positive => rng.sample(skewed),
                Self::ClassDependent => 1.0 - rng.sample(skewed),
                Self::Binary => f64::from(rng.random::<bool>()),
                _ => rng.random(),
            };
            let noise = if self == Self::HeavyTails { rng.sample(student) } else { rng.sample(StandardNormal) };
            let (centre, spread) = self.centre_and_spread(positive, confidence);
            (centre + spread * noise, confidence)
        };
        let (scores, confidences): (Vec<f64>, Vec<f64>) = labels.iter().map(draw).unzip();
        Trials::new(&scores, &confidences, &labels, None)
    }

    /// The true log-likelihood ratio. No rule does better than a threshold on it.
    pub fn llr(self, score: f64, confidence: f64) -> f64 {
        let of_confidence =
            if self == Self::ClassDependent { 1.5 * (confidence / (1.0 - confidence)).ln() } else { 0.0 };
        self.ln_density(true, score, confidence) - self.ln_density(false, score, confidence) + of_confidence
    }

    /// The logarithm of a class's density of scores, at one confidence.
    pub fn ln_density(self, positive: bool, score: f64, confidence: f64) -> f64 {
        let (centre, spread) = self.centre_and_spread(positive, confidence);
        let square = ((score - centre) / spread).powi(2);
        let of_noise = match self {
            Self::HeavyTails => (6.0 * 3f64.sqrt() / PI).ln() - 2.0 * (3.0 + square).ln(),
            _ => -(square + (2.0 * PI).ln()) / 2.0,
        };
        of_noise - spread.ln()
    }

    fn centre_and_spread(self, positive: bool, confidence: f64) -> (f64, f64) {
        let c = match self {
            Self::Bump => (PI * confidence).sin().powi(2),
            Self::Useless => 0.5,
            _ => confidence,
        };
        let (distance, spread) = if positive { (5.0 - 3.0 * c, 1.0 - 0.5 * c) } else { (7.0 - 2.0 * c, 1.0 - 0.3 * c) };
        (-distance, if self == Self::HeavyTails { HEAVY_SCALE * spread } else { spread })
    }
}
