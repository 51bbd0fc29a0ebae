//! Splits samples by class and sorts them, which is most of the time that an evaluation takes.

use rayon::prelude::*;

use crate::CHUNK;
use crate::samples::Samples;

/// An integer that sorts as the score does, which is faster to compare. Both zeros get the same one.
pub(crate) fn key(score: f64) -> i64 {
    flip_if_negative((score + 0.0).to_bits().cast_signed())
}

/// The score that has this key.
pub(crate) fn score(key: i64) -> f64 {
    f64::from_bits(flip_if_negative(key).cast_unsigned())
}

fn flip_if_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

/// Makes an item of each sample's score and weight, and returns the sorted items, indexed by label.
pub(crate) fn sorted_by_class<T>(samples: &Samples, item: impl Fn(f64, f64) -> T + Sync) -> [Vec<T>; 2]
where
    T: Copy + Default + Ord + Send,
{
    let [mut negatives, mut positives] = samples.counts().map(|count| vec![T::default(); count]);
    let mut unclaimed = [&mut negatives[..], &mut positives[..]];
    let claim = |counts: &[usize; 2]| {
        [0, 1].map(|class| unclaimed[class].split_off_mut(..counts[class]).expect("the chunks' counts add up"))
    };
    let places: Vec<[&mut [T]; 2]> = samples.chunk_counts.iter().map(claim).collect();
    places.into_par_iter().enumerate().for_each(|(chunk, places)| {
        let mut filled = [0; 2];
        for (score, label, weight) in samples.chunk(chunk) {
            let class = usize::from(label);
            places[class][filled[class]] = item(score, weight);
            filled[class] += 1;
        }
    });
    let pieces = 2 * rayon::current_num_threads();
    rayon::join(|| sort(&mut negatives, pieces), || sort(&mut positives, pieces));
    [negatives, positives]
}

/// Halves the work at the median and leaves the pieces to the standard sort, which is faster than rayon's.
fn sort<T: Ord + Send>(items: &mut [T], pieces: usize) {
    if pieces <= 1 || items.len() <= CHUNK {
        return items.sort_unstable();
    }
    let (low, _, high) = items.select_nth_unstable(items.len() / 2);
    rayon::join(|| sort(low, pieces / 2), || sort(high, pieces / 2));
}
