//! The images that negatives are mined from, held within a budget of memory.

use fearless_simd::Level;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::object::owned;
use super::{Purpose, generator};
use crate::resize::{Resizer, Scaled};
use crate::{GreyImage, Rect, Size};

/// A window that overlaps an object's box by this much (intersection over union) is no negative.
const NEAR_OBJECT: f64 = 0.1;

/// At most one background in this many is held out.
const HOLD_OUT_EVERY: usize = 8;

/// An image, and the objects to keep away from.
#[derive(Clone, Debug)]
pub(super) struct Background {
    pub(super) image: GreyImage,
    pub(super) objects: Vec<Rect>,
}

impl Background {
    pub(super) fn is_clear(&self, window: Rect) -> bool {
        self.objects.iter().all(|object| object.overlap(window) < NEAR_OBJECT)
    }

    fn pixels(&self) -> usize {
        self.image.size().area()
    }

    /// Shrinks the image as a scan does, so that its windows are still ones that a detector meets.
    fn shrink_to(&mut self, pixels: usize) {
        let (from, factor) = (self.image.size(), (pixels as f64 / self.pixels() as f64).sqrt());
        if factor < 1.0 {
            let [width, height] = [from.width, from.height].map(|side| ((side as f64 * factor) as usize).max(1));
            let scaled = Scaled { image: self.image.view(), size: Size::new(width, height) };
            self.image = owned(Resizer::default().part(Level::new(), scaled, 0..width, 0..height));
            for rect in &mut self.objects {
                let sides = [rect.x, rect.y, rect.width, rect.height];
                let [x, y, width, height] = sides.map(|side| (f64::from(side) * factor).round() as i32);
                *rect = Rect { x, y, width, height };
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Backgrounds {
    pub(super) all: Vec<Background>,
    budget: usize,
    pixels: usize,
    /// No image has more pixels than this.
    largest: usize,
}

impl Backgrounds {
    pub(super) fn new(budget: usize) -> Self {
        Self { all: Vec::new(), budget, pixels: 0, largest: budget }
    }

    pub(super) fn add(&mut self, mut background: Background) {
        background.shrink_to(self.largest);
        self.pixels += background.pixels();
        self.all.push(background);
        while self.pixels > self.budget && self.largest > 1 {
            self.largest = self.all.iter().map(Background::pixels).max().unwrap_or(0).min(self.largest) / 2;
            self.all.par_iter_mut().for_each(|background| background.shrink_to(self.largest));
            self.pixels = self.all.iter().map(Background::pixels).sum();
        }
    }

    /// The backgrounds to mine, and others with up to about `pixels` in all. With too few to spare, they are the same.
    pub(super) fn split(&self, pixels: usize, seed: u64) -> [Vec<&Background>; 2] {
        let mut mined: Vec<&Background> = self.all.iter().collect();
        mined.shuffle(&mut generator(seed, Purpose::HoldOut, 0));
        let spare = mined.len() / HOLD_OUT_EVERY;
        let before = mined.iter().scan(0, |sum, background| Some(std::mem::replace(sum, *sum + background.pixels())));
        let count = before.take_while(|&sum| sum < pixels).count();
        let held_out = if spare > 0 { mined.drain(..count.min(spare)).collect() } else { mined[..count].to_vec() };
        [mined, held_out]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_images_shrink_to_fit_the_budget_and_their_boxes_follow() {
        let mut backgrounds = Backgrounds::new(30_000);
        for side in [40, 200, 200] {
            let image = GreyImage::new(vec![9; side * side], Size::new(side, side)).unwrap();
            backgrounds.add(Background { image, objects: vec![Rect::new(0, 0, side as i32, side as i32)] });
        }
        assert!((15_000..=30_000).contains(&backgrounds.all.iter().map(Background::pixels).sum::<usize>()));
        assert_eq!(backgrounds.all[0].pixels(), 1600);
        for Background { image, objects } in &backgrounds.all {
            assert!((objects[0].width as usize).abs_diff(image.size().width) <= 1);
        }
    }
}
