//! Merges the many windows that pass around an object into one box, in time close to linear.

mod index;
mod linked;
mod overlap;

use serde::{Deserialize, Serialize};

use self::index::{Index, extent};
use crate::Rect;

/// How windows are merged. Either way, a weak group inside a stronger one is then dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grouping {
    /// As OpenCV does: chains of similar boxes become their mean. Objects that are close together can merge.
    OpenCv,
    /// Overlap suppression: the best window left takes all that overlap it by 0.3 or more, and the group's box is
    /// their mean, weighted by margin.
    Overlap,
}

/// Some windows, merged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    /// Their mean box.
    pub rect: Rect,
    /// The sum of their margins.
    pub score: f64,
    /// How many they are.
    pub windows: usize,
}

impl Grouping {
    /// Merges boxes that each have a margin, and keeps the groups of more than `min_neighbors`. With 0, nothing is
    /// merged, as in OpenCV.
    pub fn apply(self, windows: &[(Rect, f64)], min_neighbors: usize) -> Vec<Group> {
        let mut groups = match self {
            _ if min_neighbors == 0 => {
                return windows.iter().map(|&(rect, score)| Group { rect, score, windows: 1 }).collect();
            }
            Self::OpenCv => linked::groups(windows),
            Self::Overlap => overlap::groups(windows),
        };
        groups.retain(|group| group.windows > min_neighbors);
        without_nested(&groups)
    }
}

impl Group {
    /// Whether `inner` is weaker than this group and lies inside it, give or take a fifth of its sides.
    fn swallows(&self, inner: &Self) -> bool {
        let slack = |side: i32| (f64::from(side) * 0.2).round_ties_even() as i32;
        let (outer, rect, dx, dy) = (self.rect, inner.rect, slack(self.rect.width), slack(self.rect.height));
        (self.windows > inner.windows.max(3) || inner.windows < 3)
            && rect.x >= outer.x.saturating_sub(dx)
            && rect.y >= outer.y.saturating_sub(dy)
            && rect.right() <= outer.right().saturating_add(dx)
            && rect.bottom() <= outer.bottom().saturating_add(dy)
    }
}

fn without_nested(groups: &[Group]) -> Vec<Group> {
    let index = Index::new(groups.iter().map(|group| group.rect));
    let stands_alone = |&(this, inner): &(usize, &Group)| {
        let mut swallowed = false;
        index.near(
            inner.rect,
            extent(inner.rect) / 2 - 1..=i64::MAX,
            |bound| bound + bound / 5 + 1,
            |outer| {
                swallowed |= outer != this && groups[outer].swallows(inner);
            },
        );
        !swallowed
    };
    groups.iter().enumerate().filter(stands_alone).map(|(_, group)| *group).collect()
}
