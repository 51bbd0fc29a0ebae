//! Timing, as `report.py` does it for the peers.

use std::hint::black_box;
use std::time::Instant;

/// The shortest of up to `most` runs, in seconds, and the last result. Repeating stops once `budget` seconds are spent.
pub(crate) fn best_time<T>(budget: f64, most: usize, mut action: impl FnMut() -> T) -> (f64, T) {
    let (start, mut best, mut runs) = (Instant::now(), f64::INFINITY, 0);
    loop {
        let run = Instant::now();
        let result = black_box(action());
        (best, runs) = (best.min(run.elapsed().as_secs_f64()), runs + 1);
        if runs == most || start.elapsed().as_secs_f64() >= budget {
            return (best, result);
        }
    }
}
