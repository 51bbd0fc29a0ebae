//! Overlap suppression: the best window left takes the windows that overlap it, until none is left.

use super::Group;
use super::index::{Index, extent};
use crate::Rect;

/// The intersection over union from which two windows show the same object.
const SAME_OBJECT: f64 = 0.3;

pub(super) fn groups(windows: &[(Rect, f64)]) -> Vec<Group> {
    let mut windows = windows.to_vec();
    windows.sort_by(|a, b| b.1.total_cmp(&a.1));
    let index = Index::new(windows.iter().map(|window| window.0));
    let (mut taken, mut members, mut groups) = (vec![false; windows.len()], Vec::new(), Vec::new());
    for (best, &(rect, margin)) in windows.iter().enumerate() {
        if std::mem::replace(&mut taken[best], true) {
            continue;
        }
        members.clear();
        members.push((rect, margin));
        // At this overlap, no side is four times the other box's, and no corner is further off than the longer side.
        let size = extent(rect);
        let side = i64::from(rect.width.max(rect.height));
        index.near(
            rect,
            size / 4..=size * 4,
            |bound| side.max(bound),
            |other| {
                if !taken[other] && rect.overlap(windows[other].0) >= SAME_OBJECT {
                    taken[other] = true;
                    members.push(windows[other]);
                }
            },
        );
        groups.push(merge(&members));
    }
    groups
}

/// The mean of the boxes, weighted by their margins.
fn merge(members: &[(Rect, f64)]) -> Group {
    let weight = |margin: f64| margin.max(1e-9);
    let total: f64 = members.iter().map(|&(_, margin)| weight(margin)).sum();
    let mean = |part: fn(Rect) -> i32| {
        members.iter().map(|&(rect, margin)| f64::from(part(rect)) * weight(margin) / total).sum::<f64>().round() as i32
    };
    let rect = Rect::new(mean(|rect| rect.x), mean(|rect| rect.y), mean(|rect| rect.width), mean(|rect| rect.height));
    Group { rect, score: members.iter().map(|&(_, margin)| margin).sum(), windows: members.len() }
}
