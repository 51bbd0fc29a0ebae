//! A draw of samples by weight.

use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

/// More samples are halved between tasks, in the same way for any number of threads.
const SAMPLES_PER_TASK: usize = 1 << 17;

/// Samples that stand in for all.
#[derive(Default)]
pub(super) struct Draw {
    pub(super) samples: Vec<u32>,
    pub(super) labels: Vec<bool>,
    /// What each one's weight is multiplied by, to make up for those left out.
    boosts: Vec<f64>,
}

impl Draw {
    /// Half of the draw goes to each class. Heavy samples are all taken as they are; the light ones are lined up, and
    /// one is taken at a random point of each stretch of equal weight.
    pub(super) fn new<W: Weight>(labels: &[bool], weights: &[W], size: usize, rng: &mut Xoshiro256PlusPlus) -> Self {
        let (from, all) = (Population { labels, weights }, 0..labels.len());
        let stretch = from.totals(all.clone()).map(|total| (2.0 * total / size.max(2) as f64).max(f64::MIN_POSITIVE));
        from.draw(all, stretch, rng)
    }

    /// The drawn samples' weights, given those of all.
    pub(super) fn weights<W: Weight>(&self, all: &[W]) -> Vec<f64> {
        let drawn = self.samples.par_iter().zip(&self.boosts).with_min_len(8192);
        drawn.map(|(&sample, boost)| all[sample as usize].into() * boost).collect()
    }
}

pub(super) trait Weight: Copy + Into<f64> + Sync {}
impl<W: Copy + Into<f64> + Sync> Weight for W {}

struct Population<'a, W> {
    labels: &'a [bool],
    weights: &'a [W],
}

impl<W: Weight> Population<'_, W> {
    /// The class and weight of these samples.
    fn of(&self, samples: Range<usize>) -> impl Iterator<Item = (usize, f64)> {
        let samples = self.labels[samples.clone()].iter().zip(&self.weights[samples]);
        samples.map(|(&label, &weight)| (usize::from(label), weight.into()))
    }

    fn totals(&self, samples: Range<usize>) -> [f64; 2] {
        if let Some([first, second]) = halves(&samples) {
            let (first, second) = rayon::join(|| self.totals(first), || self.totals(second));
            return [first[0] + second[0], first[1] + second[1]];
        }
        self.of(samples).fold([0.0; 2], |[negative, positive], (class, weight)| {
            let if_positive = weight * [0.0, 1.0][class];
            [negative + (weight - if_positive), positive + if_positive]
        })
    }

    fn draw(&self, samples: Range<usize>, stretch: [f64; 2], rng: &mut Xoshiro256PlusPlus) -> Draw {
        if let Some([first, second]) = halves(&samples) {
            let mut other = rng.fork();
            let (mut draw, second) =
                rayon::join(|| self.draw(first, stretch, rng), || self.draw(second, stretch, &mut other));
            draw.samples.extend(second.samples);
            draw.labels.extend(second.labels);
            draw.boosts.extend(second.boosts);
            return draw;
        }
        let mut point_in_stretch = [rng.random::<f64>(), rng.random()];
        let mut distance = [0, 1].map(|class| point_in_stretch[class] * stretch[class]);
        let mut draw = Draw::default();
        for (sample, (class, weight)) in samples.clone().zip(self.of(samples)) {
            let mut stands_for = 0.0;
            if weight >= stretch[class] {
                stands_for = weight;
            } else {
                distance[class] -= weight;
            }
            while distance[class] < 0.0 {
                let last = std::mem::replace(&mut point_in_stretch[class], rng.random());
                distance[class] += (1.0 - last + point_in_stretch[class]) * stretch[class];
                stands_for += stretch[class];
            }
            if stands_for > 0.0 {
                draw.samples.push(sample as u32);
                draw.labels.push(class == 1);
                draw.boosts.push(stands_for / weight);
            }
        }
        draw
    }
}

fn halves(samples: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = samples.start.midpoint(samples.end);
    (samples.len() > SAMPLES_PER_TASK).then_some([samples.start..middle, middle..samples.end])
}
