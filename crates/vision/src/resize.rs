//! Two-tap bilinear resizing in fixed point, a part of the result at a time. The pixels are those of OpenCV's pyramid.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::{Grey, GreyImage, Size};

/// An image as it would be at another size.
#[derive(Clone, Copy)]
pub(crate) struct Scaled<'a> {
    pub(crate) image: Grey<'a>,
    pub(crate) size: Size,
}

impl<'a> From<Grey<'a>> for Scaled<'a> {
    fn from(image: Grey<'a>) -> Self {
        Self { image, size: image.size() }
    }
}

/// The first of the two source pixels behind pixel `at`, and the weight of the second out of 256.
#[inline(always)]
fn tap(at: usize, ratio: f64, source: usize) -> (usize, u16) {
    let position = (ratio * (at as f64 + 0.5) - 0.5).clamp(0.0, (source - 1) as f64);
    (position as usize, (position.fract() * 256.0).round_ties_even() as u16)
}

/// Resizes without allocating, once it has seen the largest part.
#[derive(Default)]
pub(crate) struct Resizer {
    taps: Vec<(usize, u16)>,
    blended: Vec<u16>,
    part: GreyImage,
}

impl Resizer {
    /// These columns and rows of the scaled image. They must lie inside it.
    pub(crate) fn part(&mut self, level: Level, scaled: Scaled, columns: Range<usize>, rows: Range<usize>) -> Grey<'_> {
        dispatch!(level, _ => self.fill(scaled, columns, rows));
        self.part.view()
    }

    #[inline(always)]
    fn fill(&mut self, Scaled { image, size }: Scaled, columns: Range<usize>, rows: Range<usize>) {
        let source = image.size();
        let out = self.part.reshape(Size::new(columns.len(), rows.len())).chunks_exact_mut(columns.len()).zip(rows);
        if source == size {
            return out.for_each(|(out, y)| out.copy_from_slice(&image.row(y)[columns.clone()]));
        }
        let ratio = |to: usize, from: usize| 1.0 / (to as f64 / from as f64);
        let (across, down) = (ratio(size.width, source.width), ratio(size.height, source.height));
        self.taps.clear();
        self.taps.extend(columns.map(|x| tap(x, across, source.width)));
        let span = self.taps[0].0..source.width.min(self.taps[self.taps.len() - 1].0 + 2);
        self.blended.resize(span.len() + 1, 0);
        for (out, y) in out {
            let (y, weight) = tap(y, down, source.height);
            let (upper, lower) = (image.row(y), image.row((y + 1).min(source.height - 1)));
            for ((both, &upper), &lower) in self.blended.iter_mut().zip(&upper[span.clone()]).zip(&lower[span.clone()])
            {
                *both = u16::from(upper) * (256 - weight) + u16::from(lower) * weight;
            }
            for (out, &(x, weight)) in out.iter_mut().zip(&self.taps) {
                let pair = &self.blended[x - span.start..][..2];
                let sum = u32::from(pair[0]) * u32::from(256 - weight) + u32::from(pair[1]) * u32::from(weight);
                *out = ((sum + 32768) >> 16) as u8;
            }
        }
    }
}
