//! Where to cut a column into bins.
//!
//! The best cut under any weights lies where the class changes, so neighbouring values of one class share a bin at no
//! loss. If that still leaves too many bins, the edges follow quantiles in which both classes weigh the same, so that
//! a rare class keeps its resolution.

use crate::{Ladder, Targets};

const MOST_EDGES: usize = Ladder::MOST_EDGES;

/// A larger class is thinned to this many rows before its values are sorted.
const ROWS_PER_CLASS: usize = 16_384;

/// The rows that edges are chosen from.
pub(crate) struct EdgeSample {
    /// Each row with its share of its class, negated for a negative.
    rows: Vec<(usize, f32)>,
    thinned: bool,
    merge_within_class: bool,
}

/// Neighbouring values that no cut needs to separate.
struct Run {
    low: f32,
    high: f32,
    mass: f64,
    has_class: [bool; 2],
}

impl EdgeSample {
    pub(crate) fn new(targets: &Targets, merge_within_class: bool) -> Self {
        let thinned = targets.class_sizes().map(|size| size > ROWS_PER_CLASS);
        let of_class = |class: usize| {
            let (mut rows, mut passed) = (Vec::new(), 0.5);
            let (total, sign) = (targets.class_weights()[class], [-1.0, 1.0][class]);
            for (row, &label) in targets.labels().iter().enumerate() {
                let weight = targets.weight(row) * [0.0, 1.0][usize::from(usize::from(label) == class)];
                if thinned[class] {
                    passed += weight / total * ROWS_PER_CLASS as f64;
                    if passed >= 1.0 {
                        rows.push((row, sign * (passed.floor() / ROWS_PER_CLASS as f64) as f32));
                        passed = passed.fract();
                    }
                } else if weight > 0.0 {
                    rows.push((row, sign * (weight / total) as f32));
                }
            }
            rows
        };
        let (negatives, positives) = rayon::join(|| of_class(0), || of_class(1));
        let rows = [negatives, positives].concat();
        Self { rows, thinned: thinned.contains(&true), merge_within_class }
    }

    /// The rising edges of the column whose values `value` gives by row. The first sets minus infinity apart.
    pub(crate) fn edges(&self, value: impl Fn(usize) -> f32) -> Vec<f32> {
        // Adding zero turns -0.0 into 0.0.
        let mut values: Vec<(f32, f32)> = self.rows.iter().map(|&(row, share)| (value(row) + 0.0, share)).collect();
        // In a pass of its own, which lets the scattered loads above overlap.
        values.retain(|(value, _)| !value.is_nan());
        let mut keyed: Vec<(i32, f32)> = values.into_iter().map(|(value, share)| (order_key(value), share)).collect();
        keyed.sort_unstable_by_key(|&(key, _)| key);
        let mut runs: Vec<Run> = keyed.chunk_by(|a, b| a.0 == b.0).map(Run::of_equal_values).collect();

        let mut edges = vec![f32::MIN];
        if self.thinned && 2 * runs.len() < MOST_EDGES {
            // Rare values that the thinning missed fall into the gaps, so the gaps get bins of their own.
            edges.extend(runs.iter().flat_map(|run| [run.low, run.high.next_up()]));
        } else {
            if self.merge_within_class {
                runs.dedup_by(|next, run| run.absorb(next));
            }
            edges.extend(cuts(&runs).into_iter().map(|after| between(runs[after].high, runs[after + 1].low)));
        }
        edges.iter_mut().for_each(|edge| *edge = edge.clamp(f32::MIN, f32::MAX));
        edges.dedup();
        edges
    }
}

impl Run {
    fn of_equal_values(values: &[(i32, f32)]) -> Self {
        let value = f32::from_bits(flip_negative(values[0].0).cast_unsigned());
        let mut run = Self { low: value, high: value, mass: 0.0, has_class: [false; 2] };
        for (_, share) in values {
            run.mass += f64::from(share.abs());
            run.has_class[usize::from(share.is_sign_positive())] = true;
        }
        run
    }

    /// Takes in the next run if both hold only the same class.
    fn absorb(&mut self, next: &Self) -> bool {
        let same_class = self.has_class == next.has_class && self.has_class != [true; 2];
        if same_class {
            self.high = next.high;
            self.mass += next.mass;
        }
        same_class
    }
}

/// The runs after which an edge goes, in rising order.
fn cuts(runs: &[Run]) -> Vec<usize> {
    let gaps = runs.len().saturating_sub(1);
    if gaps < MOST_EDGES {
        return (0..gaps).collect();
    }
    // Three edges are spoken for: minus infinity and both ends, where a class may stand alone in its tail.
    let step = runs.iter().map(|run| run.mass).sum::<f64>() / (MOST_EDGES - 3) as f64;
    let (mut cuts, mut mass) = (vec![0], 0.0);
    for (index, run) in runs.iter().enumerate() {
        let steps = ((mass + run.mass) / step).floor() - (mass / step).floor();
        mass += run.mass;
        if steps >= 2.0 {
            cuts.push(index.saturating_sub(1));
        }
        if steps >= 1.0 {
            cuts.push(index.min(gaps - 1));
        }
    }
    cuts.push(gaps - 1);
    cuts.dedup();
    cuts
}

/// An edge that `low` is below and `high` is not.
fn between(low: f32, high: f32) -> f32 {
    let middle = low.midpoint(high);
    if middle > low { middle } else { high }
}

/// An integer that sorts as the value does, and faster.
fn order_key(value: f32) -> i32 {
    flip_negative(value.to_bits().cast_signed())
}

fn flip_negative(bits: i32) -> i32 {
    if bits < 0 { bits ^ i32::MAX } else { bits }
}
