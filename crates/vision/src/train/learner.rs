//! The weak learner for windows: the shared tree search, on a random pool of image features.

use std::borrow::Cow;
use std::marker::PhantomData;

use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use skewboost_boost::Model;
use skewboost_data::Targets;
use skewboost_weak::{ByteFeatures, Coding, Error, Sampling, Search, Setup, Tree, TreeSearch, WeakLearner};

use super::Features;
use super::patches::{Patch, Patches};
use crate::Size;
use crate::cascade::Trees;
use crate::features::{Family, Haar, Lbp};

/// A feature of any family, so that training need not be generic.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Feature {
    Haar(Haar),
    Lbp(Lbp),
}

/// A cascade in training.
pub(super) type Draft = Model<Tree<Feature>>;

/// The draft as a model of one family.
pub(super) fn of_family<F: Trainable>(draft: &Draft) -> Trees<F> {
    draft.map(|tree| tree.map(F::from_any))
}

/// What training needs of a feature family.
pub(super) trait Trainable: Family {
    fn into_any(self) -> Feature;

    /// A feature of another family becomes the default.
    fn from_any(feature: &Feature) -> Self;

    /// How many codes a unit of the feature's value spans. It is a power of two, so that coding is exact.
    fn resolution(&self, window: Size) -> f32;
}

impl Trainable for Lbp {
    fn into_any(self) -> Feature {
        Feature::Lbp(self)
    }

    fn from_any(feature: &Feature) -> Self {
        if let Feature::Lbp(feature) = feature { *feature } else { Self::default() }
    }

    fn resolution(&self, _window: Size) -> f32 {
        1.0
    }
}

impl Trainable for Haar {
    fn into_any(self) -> Feature {
        Feature::Haar(self)
    }

    fn from_any(feature: &Feature) -> Self {
        if let Feature::Haar(feature) = feature { *feature } else { Self::default() }
    }

    /// Values rarely exceed the share of the window that the feature covers.
    fn resolution(&self, window: Size) -> f32 {
        let covered = usize::from(self.rects[0].width) * usize::from(self.rects[0].height);
        (48 * window.area() / covered.max(1)).next_power_of_two() as f32
    }
}

/// The code of the value 0, for ordered codes.
const ZERO: f32 = 128.0;

/// Learns trees over image features.
#[derive(Clone, Copy, Debug)]
pub(super) struct Learner {
    pub(super) features: Features,
    pub(super) window: Size,
    pub(super) depth: usize,
    pub(super) candidates: usize,
    pub(super) sampling: Sampling,
}

type Prepared<'a> = Result<Box<dyn Search<Classifier = Tree<Feature>> + 'a>, Error>;

impl Learner {
    /// A learner with larger pools, which it renews more often.
    pub(super) fn thorough(self) -> Self {
        let sampling = Sampling { samples: 2 * self.sampling.samples, rounds: self.sampling.rounds.div_ceil(3) };
        Self { candidates: 2 * self.candidates, sampling, ..self }
    }

    fn search<'a, F: Trainable>(&'a self, patches: &'a [Patch], setup: &Setup) -> Prepared<'a> {
        let all = Patches::new::<F>(self.window, patches);
        let source = Source::<F> { learner: self, patches, all, family: PhantomData };
        Ok(Box::new(TreeSearch::new(source, self.depth, Some(self.sampling), setup)?))
    }
}

impl WeakLearner<[Patch]> for Learner {
    type Classifier = Tree<Feature>;

    fn prepare<'a>(&'a self, patches: &'a [Patch], setup: &Setup) -> Prepared<'a> {
        match self.features {
            Features::Haar => self.search::<Haar>(patches, setup),
            Features::Lbp => self.search::<Lbp>(patches, setup),
        }
    }

    fn gentle_shrinkage(&self, _targets: &Targets) -> Option<f64> {
        Some(0.25)
    }
}

struct Source<'a, F> {
    learner: &'a Learner,
    patches: &'a [Patch],
    all: Patches,
    family: PhantomData<F>,
}

impl<F: Trainable> Source<'_, F> {
    fn code(&self, patches: &Patches, feature: &Feature, first: usize, out: &mut [u8]) {
        /// Adding this puts a small whole number in a float's lowest bits, which vectorises where a cast does not.
        const LOW_BITS: f32 = (1 << 23) as f32;
        let feature = F::from_any(feature);
        let resolution = feature.resolution(self.learner.window);
        patches.code(&feature, first, out, |value| {
            let code = if F::CODED { value } else { ((value * resolution).floor() + ZERO).clamp(1.0, 255.0) };
            (code + LOW_BITS).to_bits() as u8
        });
    }
}

impl<F: Trainable> ByteFeatures for Source<'_, F> {
    type Feature = Feature;

    const CODING: Coding = if F::CODED { Coding::Unordered } else { Coding::Ordered };
    const SAMPLES_PER_CODER: usize = 128;

    fn candidates(&self, rng: &mut Xoshiro256PlusPlus) -> Vec<Feature> {
        (0..self.learner.candidates).map(|_| F::random(self.learner.window, rng).into_any()).collect()
    }

    fn threshold(&self, feature: &Feature, code: u8) -> f32 {
        (f32::from(code) - ZERO) / F::from_any(feature).resolution(self.learner.window)
    }

    fn codes(&self, feature: &Feature) -> Cow<'_, [u8]> {
        const TASK: usize = 8192;
        let mut codes = vec![0; self.patches.len()];
        codes.par_chunks_mut(TASK).enumerate().for_each(|(task, out)| self.code(&self.all, feature, task * TASK, out));
        codes.into()
    }

    fn coder(&self, samples: &[u32]) -> impl Fn(&Feature, &mut [u8]) + Sync {
        let drawn: Vec<Patch> = samples.iter().map(|&sample| self.patches[sample as usize].clone()).collect();
        let drawn = Patches::new::<F>(self.learner.window, &drawn);
        move |feature, out| self.code(&drawn, feature, 0, out)
    }
}
