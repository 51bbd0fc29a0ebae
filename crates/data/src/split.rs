//! Random splits that keep the classes' shares.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::{Error, Targets};

impl Targets {
    /// The rows of each fold, in rising order. Each fold has its share of each class; rows of zero weight are in none.
    pub fn folds(&self, folds: usize, seed: u64) -> Result<Vec<Vec<usize>>, Error> {
        let rarer = self.rarer_class_size();
        if folds < 2 || folds > rarer {
            return Err(Error::Folds { folds, rarer });
        }
        let rows = self.shuffled_classes(seed).concat();
        Ok((0..folds).map(|fold| sorted(rows[fold..].iter().step_by(folds))).collect())
    }

    /// `share` of the rows of each class, and at least one of each, in rising order.
    pub fn hold_out(&self, share: f64, seed: u64) -> Result<Vec<usize>, Error> {
        if !(share > 0.0 && share < 1.0) {
            return Err(Error::Share(share));
        }
        let count = |rows: usize| ((rows as f64 * share).round() as usize).min(rows - 1).max(1);
        Ok(sorted(self.shuffled_classes(seed).iter().flat_map(|rows| &rows[..count(rows.len())])))
    }

    fn shuffled_classes(&self, seed: u64) -> [Vec<usize>; 2] {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut classes = self.class_sizes().map(Vec::with_capacity);
        self.present().for_each(|row| classes[usize::from(self.labels()[row])].push(row));
        classes.iter_mut().for_each(|rows| rows.shuffle(&mut rng));
        classes
    }
}

fn sorted<'a>(rows: impl Iterator<Item = &'a usize>) -> Vec<usize> {
    let mut rows: Vec<usize> = rows.copied().collect();
    rows.sort_unstable();
    rows
}
