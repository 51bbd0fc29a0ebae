//! OpenCV's grouping: the connected sets of similar boxes, each replaced by its mean.

use super::Group;
use super::index::{Index, extent};
use crate::Rect;

/// How far apart, in whole pixels, the edges of similar boxes may be, given the extent of their smaller sides.
fn tolerance(extent: i64) -> i64 {
    (0.2 * extent as f64 * 0.5) as i64
}

fn edges(rect: Rect) -> [i64; 4] {
    [rect.x, rect.y, rect.right(), rect.bottom()].map(i64::from)
}

fn similar(a: Rect, b: Rect) -> bool {
    let tolerance = tolerance(extent(Rect { width: a.width.min(b.width), height: a.height.min(b.height), ..a }));
    edges(a).iter().zip(edges(b)).all(|(a, b)| (a - b).abs() <= tolerance)
}

/// Disjoint sets, each named by one of its members.
struct Sets(Vec<usize>);

impl Sets {
    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }
}

pub(super) fn groups(windows: &[(Rect, f64)]) -> Vec<Group> {
    // Boxes of one size in one cell of a fine grid are all similar, so they are linked as one.
    let cell_of = |rect: Rect| {
        let side = tolerance(extent(rect)) as i32 + 1;
        (rect.width, rect.height, rect.y.div_euclid(side), rect.x.div_euclid(side))
    };
    let mut sorted: Vec<_> = windows.iter().map(|&(rect, margin)| (cell_of(rect), rect, margin)).collect();
    sorted.sort_by_key(|&(cell, ..)| cell);
    let cells: Vec<_> = sorted.chunk_by(|a, b| a.0 == b.0).collect();

    let index = Index::new(cells.iter().map(|cell| cell[0].1));
    let mut sets = Sets((0..cells.len()).collect());
    for (this, cell) in cells.iter().enumerate() {
        // Each pair of cells is tried from the one with the smaller boxes.
        let (rect, size) = (cell[0].1, extent(cell[0].1));
        let (own, largest) = (tolerance(size), size + 4 * tolerance(size));
        let distance = |bound: i64| 2 * own + tolerance(bound.min(largest));
        index.near(rect, size..=largest, distance, |other| {
            let (a, b) = (sets.find(this), sets.find(other));
            let linked = || cell.iter().any(|a| cells[other].iter().any(|b| similar(a.1, b.1)));
            if a != b && (size..=largest).contains(&extent(cells[other][0].1)) && linked() {
                sets.0[a.max(b)] = a.min(b);
            }
        });
    }

    let mut totals = vec![([0i64; 4], 0.0, 0); cells.len()];
    for (this, cell) in cells.iter().enumerate() {
        let (sums, score, count) = &mut totals[sets.find(this)];
        for &(_, Rect { x, y, width, height }, margin) in *cell {
            sums.iter_mut().zip([x, y, width, height]).for_each(|(sum, part)| *sum += i64::from(part));
            (*score, *count) = (*score + margin, *count + 1);
        }
    }
    let mean = |(sums, score, windows): ([i64; 4], f64, usize)| {
        let [x, y, width, height] = sums.map(|sum| (sum as f32 * (1.0 / windows as f32)).round_ties_even() as i32);
        Group { rect: Rect { x, y, width, height }, score, windows }
    };
    totals.into_iter().filter(|&(.., count)| count > 0).map(mean).collect()
}
