//! What the tree search needs to know about features.

use std::borrow::Cow;

use rand::rngs::Xoshiro256PlusPlus;

/// How the codes of a feature relate to one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    /// Codes from 1 up rise with the value, and 0 is a missing value. A split is a cut.
    Ordered,
    /// The code is the value, and has no order. A split is a set of codes.
    Unordered,
}

/// Features that give each sample of a fixed set a one-byte code: binned columns, or features of image patches.
pub trait ByteFeatures: Send + Sync {
    /// One feature.
    type Feature: Clone + Send + Sync;

    /// What the codes mean.
    const CODING: Coding;

    /// The most samples that one [`coder`](Self::coder) gets. Where features share a sample's data, few enough to fit
    /// in the cache.
    const SAMPLES_PER_CODER: usize = usize::MAX;

    /// The features to choose among until the next draw: all of them, or a random pool if there are too many.
    fn candidates(&self, rng: &mut Xoshiro256PlusPlus) -> Vec<Self::Feature>;

    /// No code of the feature is above this.
    fn largest_code(&self, _feature: &Self::Feature) -> u8 {
        u8::MAX
    }

    /// For ordered codes: the smallest value that gets `code` or a higher one, where `code` is at least 2.
    fn threshold(&self, feature: &Self::Feature, code: u8) -> f32;

    /// The feature's code for every sample.
    fn codes(&self, feature: &Self::Feature) -> Cow<'_, [u8]>;

    /// Prepares to code many features on the same few samples. The function writes one feature's code for each.
    fn coder(&self, samples: &[u32]) -> impl Fn(&Self::Feature, &mut [u8]) + Sync;
}
