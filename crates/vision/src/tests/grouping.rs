//! The indexed grouping against comparing every pair.

use super::*;
use crate::{Group, Grouping, Rect};

/// Clusters of boxes of many sizes and shapes.
fn clusters(seed: u64) -> Vec<(Rect, f64)> {
    let (rng, mut windows) = (&mut Random::seed_from_u64(seed), Vec::new());
    for _ in 0..rng.random_range(1..30) {
        let [x, y, width, height] = [-20..200, -20..200, 3..130, 3..130].map(|range| rng.random_range(range));
        for _ in 0..rng.random_range(1..16) {
            let [dx, dy, grow] = [width / 4, height / 4, 3].map(|most| rng.random_range(0..=most));
            windows
                .push((Rect::new(x + dx, y + dy, width + grow * width / 9, height + grow * height / 9), rng.random()));
        }
    }
    windows
}

fn linked_sets(windows: &[(Rect, f64)]) -> Vec<Vec<(Rect, f64)>> {
    let similar = |a: Rect, b: Rect| {
        let delta = 0.2 * f64::from(a.width.min(b.width) + a.height.min(b.height)) * 0.5;
        [a.x - b.x, a.y - b.y, a.right() - b.right(), a.bottom() - b.bottom()]
            .iter()
            .all(|d| f64::from(d.abs()) <= delta)
    };
    let mut sets: Vec<Vec<(Rect, f64)>> = Vec::new();
    for &window in windows {
        let touched = sets.extract_if(.., |set| set.iter().any(|other| similar(window.0, other.0)));
        let joined = touched.flatten().chain([window]).collect();
        sets.push(joined);
    }
    sets
}

fn overlapping_sets(windows: &[(Rect, f64)]) -> Vec<Vec<(Rect, f64)>> {
    let (mut left, mut sets) = (windows.to_vec(), Vec::new());
    while let Some(&(best, _)) = left.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
        sets.push(left.extract_if(.., |window| window.0.overlap(best) >= 0.3).collect());
    }
    sets
}

fn plain_groups(grouping: Grouping, windows: &[(Rect, f64)], min_neighbors: usize) -> Vec<(Rect, usize)> {
    let mean = |set: &[(Rect, f64)], part: fn(Rect) -> i32| match grouping {
        Grouping::OpenCv => {
            (set.iter().map(|w| part(w.0)).sum::<i32>() as f32 * (1.0 / set.len() as f32)).round_ties_even() as i32
        }
        Grouping::Overlap => (set.iter().map(|w| f64::from(part(w.0)) * w.1).sum::<f64>()
            / set.iter().map(|w| w.1).sum::<f64>())
        .round() as i32,
    };
    let sets = if grouping == Grouping::OpenCv { linked_sets(windows) } else { overlapping_sets(windows) };
    let rect = |set| Rect::new(mean(set, |r| r.x), mean(set, |r| r.y), mean(set, |r| r.width), mean(set, |r| r.height));
    let groups: Vec<_> =
        sets.iter().filter(|set| set.len() > min_neighbors).map(|set| (rect(set), set.len())).collect();
    let inside = |(a, n): (Rect, usize), (b, m): (Rect, usize)| {
        let [dx, dy] = [b.width, b.height].map(|side| (f64::from(side) * 0.2).round() as i32);
        let held = a.x >= b.x - dx && a.y >= b.y - dy && a.right() <= b.right() + dx && a.bottom() <= b.bottom() + dy;
        held && (m > n.max(3) || n < 3)
    };
    let alone = |&i: &usize| !(0..groups.len()).any(|j| i != j && inside(groups[i], groups[j]));
    (0..groups.len()).filter(alone).map(|i| groups[i]).collect()
}

#[test]
fn both_groupings_match_comparing_every_pair() {
    for (seed, grouping) in (0..400).zip([Grouping::OpenCv, Grouping::Overlap].into_iter().cycle()) {
        let (windows, min_neighbors) = (clusters(seed), 1 + seed as usize % 3);
        let mut found: Vec<_> = grouping.apply(&windows, min_neighbors).iter().map(|g| (g.rect, g.windows)).collect();
        let mut expected = plain_groups(grouping, &windows, min_neighbors);
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn a_chain_of_windows_joins_two_objects_only_in_opencvs_way() {
    let chain: Vec<_> = (0..=10).map(|i: i32| (Rect::new(4 * i, 0, 40, 40), 1.0 + f64::from((i - 5).abs()))).collect();
    assert_eq!(Grouping::OpenCv.apply(&chain, 3), [Group { rect: Rect::new(20, 0, 40, 40), score: 41.0, windows: 11 }]);
    let sizes =
        |min_neighbors| Grouping::Overlap.apply(&chain, min_neighbors).iter().map(|g| g.windows).collect::<Vec<_>>();
    assert_eq!([sizes(3), sizes(5), sizes(0)], [vec![6, 5], vec![6], vec![1; 11]]);
}

#[test]
fn extreme_boxes_do_not_overflow() {
    let ends = [i32::MIN, -1, 0, i32::MAX];
    let windows: Vec<_> = (0..512)
        .map(|i| [0, 2, 4, 6].map(|bit| ends[i >> bit & 3]))
        .map(|[x, y, w, h]| (Rect::new(x, y, w, h), 1.0))
        .collect();
    for grouping in [Grouping::OpenCv, Grouping::Overlap] {
        assert!(grouping.apply(&windows, 1).len() < windows.len());
    }
}
