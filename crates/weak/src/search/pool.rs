//! The features and samples that splits are chosen on, packed for the histogram kernel.

use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::ByteFeatures;
use super::draw::Draw;
use super::histogram::LANES;

/// Chooses splits on a draw of the samples, by weight, in place of all. Votes come from all that the search is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    /// The most samples in a draw.
    pub samples: usize,
    /// How many rounds a draw, and its candidate features, serve.
    pub rounds: usize,
}

/// Up to [`LANES`] features whose codes lie side by side.
pub(super) struct Group<F> {
    pub(super) features: Vec<F>,
    /// One more than the largest code.
    pub(super) bins: usize,
    /// The codes of each sample in the pool.
    pub(super) codes: Vec<[u8; LANES]>,
}

impl<F: Clone + Send + Sync> Group<F> {
    /// Packs new candidates for the drawn samples, or else for all `samples`.
    pub(super) fn pack<B: ByteFeatures<Feature = F>>(
        source: &B,
        draw: Option<&Draw>,
        samples: usize,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Vec<Self> {
        let mut features = source.candidates(rng);
        // A group's histogram is as long as its finest feature needs.
        features.sort_by_key(|feature| source.largest_code(feature));
        let samples = draw.map_or(samples, |draw| draw.samples.len());
        let new_group = |features: &[F]| {
            let mut codes = vec![[0; LANES]; samples];
            for (lane, feature) in features.iter().enumerate().filter(|_| draw.is_none()) {
                fill_lane(&mut codes, lane, &source.codes(feature));
            }
            let largest_code = features.last().map_or(0, |feature| source.largest_code(feature));
            Self { features: features.to_vec(), bins: usize::from(largest_code) + 1, codes }
        };
        let mut groups: Vec<Self> = features.par_chunks(LANES).map(new_group).collect();
        if let Some(draw) = draw {
            Self::code(&mut groups, source, &draw.samples);
        }
        groups
    }

    /// Codes every feature on one batch of the samples before the next, so that a batch stays in the cache.
    fn code<B: ByteFeatures<Feature = F>>(groups: &mut [Self], source: &B, samples: &[u32]) {
        let size = B::SAMPLES_PER_CODER.max(1);
        let mut batches: Vec<_> = samples.chunks(size).map(|samples| (samples, Vec::new())).collect();
        for Self { features, codes, .. } in groups {
            batches.iter_mut().zip(codes.chunks_mut(size)).for_each(|(batch, codes)| batch.1.push((&*features, codes)));
        }
        batches.into_par_iter().for_each(|(samples, groups)| {
            let coder = source.coder(samples);
            let code_group = |column: &mut Vec<u8>, (features, codes): (&Vec<F>, &mut [[u8; LANES]])| {
                for (lane, feature) in features.iter().enumerate() {
                    coder(feature, column);
                    fill_lane(codes, lane, column);
                }
            };
            groups.into_par_iter().for_each_init(|| vec![0; samples.len()], code_group);
        });
    }
}

fn fill_lane(codes: &mut [[u8; LANES]], lane: usize, column: &[u8]) {
    codes.iter_mut().zip(column).for_each(|(row, &code)| row[lane] = code);
}
