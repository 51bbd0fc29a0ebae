//! Every way in which OpenCV's scan differs from the plain one. None is an improvement, so they apply only to
//! cascades read from its files, whose users expect its boxes.

use serde::{Deserialize, Serialize};

use crate::integral::inner_area;
use crate::pyramid::Scale;
use crate::scan::Step;
use crate::{Detection, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Quirks {
    None,
    OpenCv,
}

impl Quirks {
    /// With no scale between the size limits, OpenCV scans the one nearest to the minimum.
    pub(crate) fn last_resort(self, scales: impl Iterator<Item = Scale>, window: Size, min: Size) -> Option<Scale> {
        let squared = |a: usize, b: usize| (a.abs_diff(b).min(1 << 31) as u64).pow(2);
        let distance = |size: Size| squared(size.width, min.width) + squared(size.height, min.height);
        scales.min_by_key(|scale| distance(scale.object(window))).filter(|_| self == Self::OpenCv)
    }

    /// The rows of windows to scan in an image of size `scaled`. OpenCV deals them out to a number of stripes that
    /// depends on the `first` scale, and can lose the last row to rounding.
    pub(crate) fn rows(self, window: Size, scaled: Size, step: Step, first: Size) -> usize {
        let rows = step.count(window.height, scaled.height);
        if self == Self::None {
            return rows;
        }
        let stripes = Step::One.count(window.width, first.width).div_ceil(32).max(1);
        let rounded_down = Step::One.count(window.height, scaled.height) / step as usize;
        rows.min(stripes * rounded_down.div_ceil(stripes).max(1))
    }

    /// A window is scanned if its norm is below this. OpenCV wants a standard deviation above 10; we, above 0.
    pub(crate) fn norm_limit(self, window: Size) -> f32 {
        if self == Self::None {
            return f32::INFINITY;
        }
        let area = inner_area(window);
        let nearest = (0.1 / area) as f32;
        if area * f64::from(nearest) < 0.1 { nearest.next_up() } else { nearest }
    }

    /// OpenCV reports even a blank box, if an LBP cascade accepts it.
    pub(crate) fn reports(self, detection: &Detection) -> bool {
        detection.contrast > 0.0 || (self == Self::OpenCv && detection.rect.area() > 0.0)
    }

    /// Given a bit for each of 64 windows in a row that the first stage rejects, the windows to leave out. OpenCV
    /// skips the window after a reject, unless that reject was itself skipped. `carry` links one call to the next.
    pub(crate) fn skip(self, rejected: u64, carry: &mut bool) -> u64 {
        const ODD: u64 = 0xaaaa_aaaa_aaaa_aaaa;
        if self == Self::None {
            return 0;
        }
        let rejected = rejected & !u64::from(*carry);
        // In a streak of rejects, every other one is seen, from the first on. Adding a streak's first bit clears it.
        let firsts = rejected & !(rejected << 1);
        let even_streaks = rejected & rejected.wrapping_add(firsts & ODD);
        let seen = (even_streaks & !ODD) | (rejected & !even_streaks & ODD);
        seen << 1 | u64::from(std::mem::replace(carry, seen >> 63 == 1))
    }
}
