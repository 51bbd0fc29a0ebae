//! The scales at which an image is scanned. The number types are OpenCV's, since its boxes depend on them.

use std::ops::Range;

use crate::opencv::Quirks;
use crate::scan::{Hit, ROWS, Step};
use crate::{Rect, Settings, Size};

/// How many times larger than the window the objects are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale(pub(crate) f32);

impl Scale {
    fn enlarge(self, length: usize) -> usize {
        (length as f32 * self.0).round_ties_even() as usize
    }

    /// The size of a window in the original image.
    pub(crate) fn object(self, window: Size) -> Size {
        Size::new(self.enlarge(window.width), self.enlarge(window.height))
    }

    /// The size that the image is scanned at.
    pub(crate) fn shrink(self, image: Size) -> Size {
        let shrink = |length: usize| (length as f32 / self.0).round_ties_even() as usize;
        Size::new(shrink(image.width), shrink(image.height))
    }

    pub(crate) fn step(self) -> Step {
        if self.0 < 2.0 { Step::Two } else { Step::One }
    }

    /// A hit's box in the original image, which it may overhang by a pixel or so.
    pub(crate) fn locate(self, hit: Hit, window: Size) -> Rect {
        let [x, y, width, height] = [hit.x, hit.y, window.width, window.height].map(|at| self.enlarge(at) as i32);
        Rect { x, y, width, height }
    }
}

/// Some rows of windows at one scale: one thread's task.
pub(crate) struct Band {
    pub(crate) scale: Scale,
    pub(crate) rows: Range<usize>,
}

/// Cuts the whole search into bands, from the smallest objects to the largest.
pub(crate) fn bands(image: Size, window: Size, settings: &Settings, quirks: Quirks) -> Vec<Band> {
    let scales = scales(image, window, settings, quirks);
    let mut bands = Vec::new();
    for &scale in &scales {
        let rows = quirks.rows(window, scale.shrink(image), scale.step(), scales[0].shrink(image));
        let count = rows.div_ceil(ROWS);
        bands.extend((0..count).map(|band| Band { scale, rows: rows * band / count..rows * (band + 1) / count }));
    }
    bands
}

fn scales(image: Size, window: Size, settings: &Settings, quirks: Quirks) -> Vec<Scale> {
    let fits = |window: usize, image: usize, factor: f64| (window as f64 * factor).round_ties_even() <= image as f64;
    let all = std::iter::successors(Some(1.0), |factor| Some(factor * settings.scale_factor))
        .take_while(|&factor| fits(window.width, image.width, factor) && fits(window.height, image.height, factor))
        .map(|factor| Scale(factor as f32));
    let (min, max) = (settings.min_size, settings.size_limit().unwrap_or(image));
    let mut wanted: Vec<Scale> =
        all.clone().filter(|scale| min.fits_in(scale.object(window)) && scale.object(window).fits_in(max)).collect();
    if wanted.is_empty() {
        wanted.extend(quirks.last_resort(all, window, min));
    }
    wanted
}
