//! Makes many varied copies of each object, as a scan would meet it.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rayon::prelude::*;

use super::backgrounds::Background;
use super::object::Object;
use super::patches::Patch;
use super::{Purpose, Settings, generator};
use crate::{GreyImage, Size};

/// An image is continued by its reflection this far, as a share of the window's shorter side, and then by a background.
const REFLECTION: f32 = 0.2;

/// This many copies, which go round the objects in turn.
pub(super) fn copies(
    objects: &[Object],
    backgrounds: &[&Background],
    window: Size,
    count: usize,
    settings: &Settings,
) -> Vec<Patch> {
    let copy = |index: usize| {
        let rng = &mut generator(settings.seed, Purpose::Copy, index as u64);
        let padding = backgrounds.choose(rng).map(|background| &background.image);
        let mirrored = settings.mirror && rng.random();
        let mut levels = warp(&objects[index % objects.len()], padding, window, mirrored, rng);
        if rng.random_bool(0.6) {
            sharpen(&mut levels, window, rng.random_range(0.0..0.8));
        }
        relight(&levels, rng)
    };
    (0..count).into_par_iter().with_min_len(64).map(copy).collect()
}

/// A number between `-most` and `most`.
fn within(most: f32, rng: &mut impl Rng) -> f32 {
    most * (2.0 * rng.random::<f32>() - 1.0)
}

/// The object in a window that is a little off in place, size and angle.
fn warp(object: &Object, padding: Option<&GreyImage>, window: Size, mirrored: bool, rng: &mut impl Rng) -> Vec<f32> {
    let (width, height) = (window.width as f32, window.height as f32);
    // The scan's step is 2 pixels and its scales are 10% apart. A long window turns less, so that its ends move as far.
    let shift = [within(1.0, rng), within(1.0, rng)];
    let scale = object.scale * within(0.05, rng).exp();
    let (sin, cos) = (within(12.0_f32.to_radians(), rng) * width.min(height) / width.max(height)).sin_cos();
    let (across, down) = (if mirrored { -scale } else { scale }, scale);
    let reach = REFLECTION * width.min(height) * object.scale;
    let corner = rng.random::<[u16; 2]>().map(usize::from);
    let mut levels = Vec::with_capacity(window.area());
    for (row, column) in (0..window.height).flat_map(|row| (0..window.width).map(move |column| (row, column))) {
        let x = (column as f32 + 0.5 - width / 2.0 + shift[0]) * across;
        let y = (row as f32 + 0.5 - height / 2.0 + shift[1]) * down;
        let point = [object.centre[0] + cos * x - sin * y, object.centre[1] + sin * x + cos * y];
        levels.push(level_at(&object.image, point, reach).unwrap_or_else(|| {
            padding.map_or(0.0, |image| {
                let Size { width, height } = image.size();
                image.view().row((corner[1] + row) % height)[(corner[0] + column) % width].into()
            })
        }));
    }
    levels
}

/// The image's level at a point, between its four nearest pixels, unless the point is more than `reach` outside it.
#[inline]
fn level_at(image: &GreyImage, [x, y]: [f32; 2], reach: f32) -> Option<f32> {
    let taps = |at: f32, length: usize| {
        let end = length as f32;
        let reflected = (end - (end - at.abs()).abs() - 0.5).clamp(0.0, end - 1.0);
        let first = reflected as u32;
        let taps = (first as usize, (first as usize + 1).min(length - 1), reflected - first as f32);
        (-reach..=end + reach).contains(&at).then_some(taps)
    };
    let (size, pixels) = (image.size(), image.pixels());
    let ((left, right, across), (top, bottom, down)) = (taps(x, size.width)?, taps(y, size.height)?);
    let [upper, lower] = [top, bottom].map(|row| {
        let [left, right] = [left, right].map(|column| f32::from(pixels[row * size.width + column]));
        left + across * (right - left)
    });
    Some(upper + down * (lower - upper))
}

/// Resampled crops are smoother than a scan's unfiltered pyramid, and boosting would learn that in place of the object.
fn sharpen(levels: &mut [f32], Size { width, height }: Size, amount: f32) {
    let plain = levels.to_vec();
    let row = |y: usize| &plain[y.min(height - 1) * width..][..width];
    for (y, levels) in levels.chunks_exact_mut(width).enumerate() {
        let (above, here, below) = (row(y.saturating_sub(1)), row(y), row(y + 1));
        for (x, level) in levels.iter_mut().enumerate() {
            let around = above[x] + below[x] + here[x.saturating_sub(1)] + here[(x + 1).min(width - 1)];
            *level += amount * (here[x] - around / 4.0);
        }
    }
}

/// The levels as bytes, through another tone curve.
fn relight(levels: &[f32], rng: &mut impl Rng) -> Patch {
    let (bend, gain) = (within(0.4, rng), within(0.3, rng).min(0.1).exp());
    levels.iter().map(|&level| (gain * (level + bend * level * (1.0 - level / 255.0)) + 0.5) as u8).collect()
}
