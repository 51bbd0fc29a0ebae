//! Sets the last threshold and the default cut by scanning backgrounds that training has not seen.

use std::time::Instant;

use rayon::prelude::*;

use super::backgrounds::Background;
use crate::opencv::Quirks;
use crate::pyramid::{Band, bands};
use crate::resize::Scaled;
use crate::scan::{Hit, Scan, Scratch};
use crate::{Grouping, Rect, Settings, Size};

/// The windows that wrongly pass in some backgrounds.
pub(super) struct FalseAlarms {
    /// Each with its background and its score, highest first.
    alarms: Vec<(usize, Rect, f64)>,
    /// How many windows were scanned, and how many of them passed. Only the highest are kept.
    pub(super) windows: usize,
    passed: usize,
}

impl FalseAlarms {
    /// No more than this many alarms are kept.
    const MOST: usize = 1 << 16;

    /// Scans as a detector with the default settings does, until the deadline.
    pub(super) fn find(
        scanner: &dyn Scan,
        window: Size,
        backgrounds: &[&Background],
        deadline: Option<Instant>,
    ) -> Self {
        let mut found = Self { alarms: Vec::new(), windows: 0, passed: 0 };
        for (index, background) in backgrounds.iter().enumerate() {
            let image = background.image.view();
            let scan = |scratch: &mut Scratch, Band { scale, rows }: &Band| {
                let (size, mut alarms) = (scale.shrink(image.size()), Vec::new());
                let mut keep = |hit: Hit| alarms.push((index, scale.locate(hit, window), hit.score));
                scanner.scan(Scaled { image, size }, scale.step(), rows.clone(), scratch, &mut keep);
                alarms.retain(|&(_, rect, score)| score >= 0.0 && background.is_clear(rect));
                (alarms, rows.len() * scale.step().count(window.width, size.width))
            };
            for bands in bands(image.size(), window, &Settings::default(), Quirks::None).chunks(32) {
                for (alarms, windows) in bands.par_iter().map_init(Scratch::default, scan).collect::<Vec<_>>() {
                    (found.windows, found.passed) = (found.windows + windows, found.passed + alarms.len());
                    found.alarms.extend(alarms);
                }
                found.alarms.sort_by(|a, b| b.2.total_cmp(&a.2));
                found.alarms.truncate(Self::MOST);
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        found
    }

    /// By how much the last threshold must rise for no more than this share of the windows to pass.
    pub(super) fn rise_for(&self, far: f64) -> f64 {
        let allowed = ((far * self.windows as f64) as usize).min(Self::MOST - 1);
        self.alarms.get(allowed).map_or(0.0, |&(.., score)| score + 1e-4)
    }

    /// The share of the windows that pass once the last threshold has risen.
    pub(super) fn far(&self, rise: f64) -> f64 {
        let passed = if rise > 0.0 { self.alarms.partition_point(|&(.., score)| score >= rise) } else { self.passed };
        passed as f64 / self.windows.max(1) as f64
    }

    /// The score that one false detection in this many windows reaches.
    pub(super) fn cut(&self, rise: f64, grouping: Grouping, min_neighbors: usize, windows: f64) -> Option<f64> {
        let mut alarms: Vec<_> = self.alarms.iter().filter(|&&(.., score)| score >= rise).collect();
        alarms.sort_by_key(|&&(background, ..)| background);
        let mut scores = Vec::new();
        for alarms in alarms.chunk_by(|a, b| a.0 == b.0) {
            let margins: Vec<_> = alarms.iter().map(|&&(_, rect, score)| (rect, score - rise)).collect();
            scores.extend(grouping.apply(&margins, min_neighbors).iter().map(|group| group.score));
        }
        scores.sort_by(|a, b| b.total_cmp(a));
        score_at_rank(&scores, self.windows as f64 / windows)
    }
}

/// The score to expect at a rank, which may be a fraction, among these falling scores; `None` if they end before it.
///
/// The few highest are left to chance, and may be objects that nobody noticed in the backgrounds. So the score is
/// scaled up from a lower rank, by the power law that false detections follow.
fn score_at_rank(scores: &[f64], rank: f64) -> Option<f64> {
    const POWER: f64 = 0.6;
    const MOST_SCALING: f64 = 4.0;
    let lower = ((3.0 * rank) as usize).max(5).min(scores.len());
    (lower as f64 > rank).then(|| scores[lower - 1] * (lower as f64 / rank).powf(POWER).min(MOST_SCALING))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_real_objects_among_the_backgrounds_do_not_raise_the_cut() {
        let mut scores: Vec<f64> = (1..100).map(|rank| 40.0 * f64::from(rank).powf(-0.6)).collect();
        let expected = scores[9];
        scores[..12].fill(500.0);
        assert!((score_at_rank(&scores, 10.0).unwrap() - expected).abs() < 1e-9);
        assert_eq!(score_at_rank(&scores[..8], 10.0), None);
        assert_eq!(score_at_rank(&[], 0.0), None);
        assert_eq!(score_at_rank(&[2.0], 0.0), Some(8.0));
    }
}
