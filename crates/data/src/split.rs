//! Random splits that keep the classes' shares.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::{Error, Targets};

impl Targets {
    /// The rows of each fold, in rising order. Each fold has its share of each class; rows of zero weight are in none.
    pub fn folds(&self, folds: usize, seed: u64) -> Result<Vec<Vec<usize>>, Error> {
        let rarer = self.rarer_class_size();
        if folds < 2 || folds > rarer {
            return Err(Error::Folds { folds, rarer });
        }
        let (mut classes, mut rng) = (self.classes(), Xoshiro256PlusPlus::seed_from_u64(seed));
        classes.iter_mut().for_each(|rows| rows.shuffle(&mut rng));
        let rows = classes.concat();
        Ok((0..folds).map(|fold| sorted(rows[fold..].iter().step_by(folds))).collect())
    }

    /// `share` of the rows of each class, and at least one of each, in rising order.
    pub fn hold_out(&self, share: f64, seed: u64) -> Result<Vec<usize>, Error> {
        if !(share > 0.0 && share < 1.0) {
            return Err(Error::Share(share));
        }
        let count = |rows: usize| ((rows as f64 * share).round() as usize).min(rows - 1).max(1);
        let (mut rng, mut held) = (Xoshiro256PlusPlus::seed_from_u64(seed), Vec::new());
        for mut rows in self.classes() {
            let count = count(rows.len());
            held.extend_from_slice(rows.partial_shuffle(&mut rng, count).0);
        }
        Ok(sorted(held.iter()))
    }

    /// The rows of each class that carry weight.
    fn classes(&self) -> [Vec<u32>; 2] {
        let mut classes = self.class_sizes().map(Vec::with_capacity);
        self.present().for_each(|row| classes[usize::from(self.labels()[row])].push(row as u32));
        classes
    }
}

fn sorted<'a>(rows: impl Iterator<Item = &'a u32>) -> Vec<usize> {
    let mut rows: Vec<usize> = rows.map(|&row| row as usize).collect();
    rows.par_sort_unstable();
    rows
}
