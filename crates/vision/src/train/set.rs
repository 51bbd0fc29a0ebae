//! The pictures that a detector learns from.

use std::hash::{Hash, Hasher};

use super::Error;
use super::backgrounds::{Background, Backgrounds};
use super::object::Object;
use crate::cascade::check_window;
use crate::{Grey, GreyImage, Rect, Size};

/// The most memory that the backgrounds take. Past it, the largest are shrunk.
const BACKGROUND_BYTES: usize = 640 << 20;

/// Objects and backgrounds in memory, for one size of window.
#[derive(Clone, Debug)]
pub struct TrainingSet {
    window: Size,
    pub(super) objects: Vec<Object>,
    pub(super) backgrounds: Backgrounds,
}

impl TrainingSet {
    /// An empty set. The window is the size of the smallest object that the detector will find; see [`infer_window`].
    pub fn new(window: Size) -> Result<Self, Error> {
        check_window(window)?;
        Ok(Self { window, objects: Vec::new(), backgrounds: Backgrounds::new(BACKGROUND_BYTES) })
    }

    /// Adds the object in a box. A box of another shape than the window is widened around its centre, and what lies
    /// outside the image is padded.
    pub fn add_object(&mut self, image: Grey, rect: Rect) -> Result<(), Error> {
        self.objects.push(Object::cut(image, rect, self.window)?);
        Ok(())
    }

    /// Adds an image that shows no object.
    pub fn add_background(&mut self, image: GreyImage) {
        self.add_surroundings(image, &[]);
    }

    /// Adds an image in which every object has a box. What lies away from the boxes serves as background.
    pub fn add_scene(&mut self, image: GreyImage, boxes: &[Rect]) -> Result<(), Error> {
        boxes.iter().try_for_each(|&rect| self.add_object(image.view(), rect))?;
        self.add_surroundings(image, boxes);
        Ok(())
    }

    /// A mere crop of an object has no background to offer.
    pub(super) fn add_surroundings(&mut self, image: GreyImage, boxes: &[Rect]) {
        let is_crop = boxes.iter().any(|rect| 2.0 * rect.clipped(image.size()).area() > image.size().area() as f64);
        if self.window.fits_in(image.size()) && !is_crop {
            self.backgrounds.add(Background { image, objects: boxes.to_vec() });
        }
    }

    /// The size of the window.
    pub fn window(&self) -> Size {
        self.window
    }

    /// The number of objects.
    pub fn objects(&self) -> usize {
        self.objects.len()
    }

    /// The number of images that negatives come from. Those smaller than the window do not count.
    pub fn backgrounds(&self) -> usize {
        self.backgrounds.all.len()
    }

    /// A checksum of all that training reads.
    pub(super) fn checksum(&self) -> u64 {
        let mut hasher = crc32fast::Hasher::new();
        self.objects.iter().for_each(|object| object.hash(&mut hasher));
        for Background { image, objects } in &self.backgrounds.all {
            (image.pixels(), image.size(), objects).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// A window for objects of these sizes, or `None` if there are none.
///
/// It has their median shape, and is 24×24 for square ones and 48×19 for those 2.5 times as wide as tall. It is no
/// larger than the median object, down to 8 pixels a side.
pub fn infer_window(objects: impl IntoIterator<Item = Size>) -> Option<Size> {
    let sides = objects.into_iter().filter(|size| size.area() > 0).map(|size| (size.width as f64, size.height as f64));
    let (shapes, areas): (Vec<f64>, Vec<f64>) = sides.map(|(width, height)| (width / height, width * height)).unzip();
    let median = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let shape = median(shapes)?.clamp(1.0 / 16.0, 16.0);
    let length = shape.max(1.0 / shape);
    let area = (24.0 * 24.0 * length.sqrt()).min(median(areas)?).max(8.0 * 8.0 * length);
    Some(Size::new((area * shape).sqrt().round() as usize, (area / shape).sqrt().round() as usize))
}
