//! What a user may choose, and the sizes that follow from it.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use skewboost_boost::{self as boost, Balancing, Criterion, Method};
use skewboost_cascade as cascade;

use super::patches::bytes_per_sample;
use super::{Error, Trained, Training, TrainingSet};

pub(super) const EFFORTS: RangeInclusive<f64> = 0.005..=100.0;

/// The most memory that a stage's samples take. Large windows get fewer copies of each object and fewer negatives.
const STAGE_BYTES: usize = 640 << 20;

/// How long an effort of 1 takes on two cores, with some to spare.
const USUAL_SECONDS: f64 = 40.0;

/// The share of the copies that the exits may drop. A real object has many windows, so far fewer objects are lost.
const USUAL_FRR: f64 = 0.055;

/// A family of image features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Features {
    /// Multi-block local binary patterns, which are blind to the lighting.
    #[default]
    Lbp,
    /// Upright Haar features, divided by the window's contrast.
    Haar,
}

/// How a detector is trained. The defaults suit any object that keeps its shape and stays about upright.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// What is measured on a window.
    pub features: Features,
    /// The depth of each weak classifier, from 1 to 4; by default 1 for LBP and 2 for Haar.
    pub depth: Option<usize>,
    /// Whether an object's mirror image is an object too; true by default.
    pub mirror: bool,
    /// The largest share of the objects' training copies that the detector may reject.
    pub frr: Option<f64>,
    /// The share of background windows that it may accept. Training ends once that holds within the FRR. The detector
    /// then has no default cut, since this is its operating point.
    pub far: Option<f64>,
    /// How many times a missed object outweighs a false window while a stage is boosted.
    pub lambda: f64,
    /// How λ is shared out among a stage's rounds.
    pub balancing: Balancing,
    /// The kind of vote; gentle by default.
    pub method: Method,
    /// Scales the model, the samples and the search, so that training takes about this many times the usual. By default
    /// 1, or what fits the time budget.
    pub effort: Option<f64>,
    /// Training ends after about this long. The model then depends on the speed of the machine.
    pub time: Option<Duration>,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            features: Features::default(),
            depth: None,
            mirror: true,
            frr: None,
            far: None,
            lambda: 10.0,
            balancing: Balancing::PhamCham,
            method: Method::Gentle,
            effort: None,
            time: None,
            seed: 0,
        }
    }
}

/// The sizes of everything in one training.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub(super) cascade: cascade::Settings,
    pub(super) depth: usize,
    /// Augmented copies of the objects, in all.
    pub(super) copies: usize,
    /// The features and the samples that each split is chosen on.
    pub(super) candidates: usize,
    pub(super) draw: usize,
    /// The most background pixels that are kept from mining, to set the last threshold and the default cut on.
    pub(super) held_out: usize,
}

impl Settings {
    /// Trains a detector from start to end.
    pub fn train(&self, set: &TrainingSet) -> Result<Trained, Error> {
        Training::new(set, self)?.finish()
    }

    /// Checks that every value is in its range.
    pub fn check(&self) -> Result<(), Error> {
        if let Some(effort) = self.effort.filter(|effort| !EFFORTS.contains(effort)) {
            return Err(Error::Effort(effort));
        }
        if let Some(depth) = self.depth.filter(|depth| !(1..=4).contains(depth)) {
            return Err(Error::Depth(depth));
        }
        Ok(self.cascade(1).check()?)
    }

    /// `usual` at an effort of 1, and otherwise scaled by this power of the effort.
    fn scaled(&self, usual: f64, power: f64) -> usize {
        let fitting = |time: Duration| (time.as_secs_f64() / USUAL_SECONDS).clamp(*EFFORTS.start(), *EFFORTS.end());
        (usual * self.effort.or(self.time.map(fitting)).unwrap_or(1.0).powf(power)) as usize
    }

    fn cascade(&self, negatives: usize) -> cascade::Settings {
        let boosting = boost::Settings {
            rounds: self.scaled(1400.0, 0.5),
            criterion: Criterion::rates(self.lambda),
            balancing: self.balancing,
            method: Some(self.method),
            shrinkage: Some(0.25),
            seed: self.seed,
        };
        let (frr, patience) = (self.frr.unwrap_or(USUAL_FRR), self.scaled(48e6, 0.85) as u64);
        cascade::Settings { frr, far: self.far, boosting, negatives, patience, largest_stage: 96, ..Default::default() }
    }

    pub(super) fn plan(&self, set: &TrainingSet) -> Result<Plan, Error> {
        self.check()?;
        let (objects, window) = (set.objects(), set.window());
        if objects as u64 > crate::limits::SAMPLE_BYTES / bytes_per_sample(window) as u64 {
            return Err(Error::TooManyObjects { objects, window });
        }
        let wanted = [self.scaled(54_000.0, 0.5), self.scaled(20_000.0, 0.5), self.scaled(6000.0, 0.25)];
        let room = (STAGE_BYTES / bytes_per_sample(window)) as f64 / wanted.iter().sum::<usize>() as f64;
        let [copies, negatives, draw] = wanted.map(|count| (count as f64 * room.min(1.0)) as usize);
        Ok(Plan {
            cascade: self.cascade(negatives),
            depth: self.depth.unwrap_or(if self.features == Features::Haar { 2 } else { 1 }),
            copies: copies.max(objects),
            candidates: self.scaled(2000.0, 0.3),
            draw,
            held_out: self.scaled(30e6, 0.7),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;

    #[test]
    fn large_windows_get_fewer_samples_within_the_budget() {
        for window in [Size::new(24, 24), Size::new(80, 40), Size::new(200, 100), Size::new(256, 256)] {
            let settings = Settings { effort: Some(100.0), ..Settings::default() };
            let plan = settings.plan(&TrainingSet::new(window).unwrap()).unwrap();
            let bytes = (plan.copies + plan.cascade.negatives) * bytes_per_sample(window);
            assert!((STAGE_BYTES / 2..=STAGE_BYTES).contains(&bytes), "{window}");
            assert!(plan.candidates < 10_000);
        }
    }
}
