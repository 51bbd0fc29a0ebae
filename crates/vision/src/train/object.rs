//! One annotated object, cut out of its image.

use std::hash::{Hash, Hasher};

use fearless_simd::Level;

use super::Error;
use crate::resize::{Resizer, Scaled};
use crate::{Grey, GreyImage, Rect, Size};

/// An object with more pixels than this, and than the window, is shrunk.
const MOST_PIXELS: f64 = 6000.0;

/// The surroundings that are kept on each side, as a share of the box's longer side.
const MARGIN: f64 = 0.25;

/// An object with some of its surroundings.
#[derive(Clone, Debug)]
pub(super) struct Object {
    pub(super) image: GreyImage,
    /// The middle of its box, measured from the image's top-left corner.
    pub(super) centre: [f32; 2],
    /// The image's pixels to one pixel of the window. One number serves both axes, so nothing is stretched.
    pub(super) scale: f32,
}

impl Object {
    /// A box of another shape than the window is widened around its centre.
    pub(super) fn cut(image: Grey, rect: Rect, window: Size) -> Result<Self, Error> {
        if rect.clipped(image.size()).area() <= 0.0 {
            return Err(Error::BoxOutside { rect, image: image.size() });
        }
        let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(f64::from);
        let scale = (width / window.width as f64).max(height / window.height as f64);
        let shrink = ((MOST_PIXELS / window.area() as f64).sqrt().max(1.0) / scale).min(1.0);
        let margin = MARGIN * window.width.max(window.height) as f64;
        let axis = |centre: f64, window: usize, image: usize| {
            let length = ((image as f64 * shrink).round() as usize).max(1);
            let (centre, reach) =
                (centre * length as f64 / image as f64, (window as f64 / 2.0 + margin) * scale * shrink);
            let start = ((centre - reach) as usize).min(length - 1);
            (length, start..((centre + reach).ceil() as usize).clamp(start + 1, length), (centre - start as f64) as f32)
        };
        let (across, columns, x) = axis(x + width / 2.0, window.width, image.size().width);
        let (down, rows, y) = axis(y + height / 2.0, window.height, image.size().height);
        let scaled = Scaled { image, size: Size::new(across, down) };
        let image = owned(Resizer::default().part(Level::new(), scaled, columns, rows));
        Ok(Self { image, centre: [x, y], scale: (scale * shrink) as f32 })
    }

    pub(super) fn hash(&self, hasher: &mut impl Hasher) {
        (self.image.pixels(), self.image.size(), self.centre.map(f32::to_bits), self.scale.to_bits()).hash(hasher);
    }
}

/// A copy of a borrowed image.
pub(super) fn owned(image: Grey) -> GreyImage {
    GreyImage::from_rows(image.size(), |y, row| row.copy_from_slice(image.row(y)))
}
