//! Finds the boxes near a box without looking at the others.

use std::ops::RangeInclusive;

use crate::Rect;

/// Half a box's perimeter: the measure of size that grouping goes by.
pub(super) fn extent(rect: Rect) -> i64 {
    i64::from(rect.width.max(0)) + i64::from(rect.height.max(0))
}

/// Boxes sorted into tiers of extents below twice their least, then into rows a quarter of that high, then by `x`.
pub(super) struct Index {
    /// For each tier, the row, the left edge and the number of each box.
    tiers: Vec<Vec<(i32, i32, u32)>>,
}

fn tier_of(extent: i64) -> usize {
    extent.max(1).ilog2() as usize
}

fn row_of(y: i64, tier: usize) -> i64 {
    y >> tier.saturating_sub(2)
}

impl Index {
    pub(super) fn new(rects: impl Iterator<Item = Rect>) -> Self {
        let mut tiers = vec![Vec::new(); 32];
        for (rect, number) in rects.zip(0..) {
            let tier = tier_of(extent(rect));
            tiers[tier].push((row_of(rect.y.into(), tier) as i32, rect.x, number));
        }
        tiers.iter_mut().for_each(|tier| tier.sort_unstable());
        Self { tiers }
    }

    /// Visits at least the boxes with one of these `extents` whose top-left corner is near that of `rect`: within
    /// `distance(e)` on both axes, where `e` is a bound on their extent.
    pub(super) fn near(
        &self,
        rect: Rect,
        extents: RangeInclusive<i64>,
        distance: impl Fn(i64) -> i64,
        mut visit: impl FnMut(usize),
    ) {
        let (x, y) = (i64::from(rect.x), i64::from(rect.y));
        let tiers = self.tiers.iter().enumerate().take(tier_of(*extents.end()) + 1).skip(tier_of(*extents.start()));
        for (tier, boxes) in tiers.filter(|(_, boxes)| !boxes.is_empty()) {
            let distance = distance(2 << tier);
            let place = |&(row, x, _): &(i32, i32, u32)| (i64::from(row), i64::from(x));
            let mut rest = boxes.as_slice();
            for row in row_of(y - distance, tier)..=row_of(y + distance, tier) {
                rest = &rest[rest.partition_point(|entry| place(entry) < (row, x - distance))..];
                let close = rest.iter().take_while(|entry| place(entry) <= (row, x + distance));
                close.for_each(|&(.., number)| visit(number as usize));
            }
        }
    }
}
