//! Two-tap bilinear resizing in fixed point, a part of the result at a time. The pixels are those of OpenCV's pyramid.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x16, i32x8, u8x16, u8x32, u16x16};

use crate::{Grey, Size};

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

/// The two source pixels behind a pixel along one axis, and the weight of the second out of 256.
#[derive(Clone, Copy)]
struct Tap {
    pixels: [usize; 2],
    weight: u16,
}

impl Tap {
    #[inline(always)]
    fn new(at: usize, length: usize, source: usize) -> Self {
        let ratio = 1.0 / (length as f64 / source as f64);
        let position = (ratio * (at as f64 + 0.5) - 0.5).clamp(0.0, (source - 1) as f64);
        let (first, weight) = (position as i32 as usize, (position.fract() * 256.0).round_ties_even() as u16);
        Self { pixels: [first, (first + 1).min(source - 1)], weight }
    }
}

/// How to make eight pixels of any row: each four of them from sixteen bytes of two source rows.
struct Recipe {
    starts: [usize; 2],
    /// For each 16-bit lane, twice over, which of the sixteen bytes it takes.
    picks: [u8; 32],
    weights: [i16; 16],
}

impl Recipe {
    /// Each four taps must lie within sixteen pixels of a row that is `width` long, at least sixteen.
    #[inline(always)]
    fn new(taps: &[Tap; 8], width: usize) -> Self {
        let starts = [0, 4].map(|first| taps[first].pixels[0].min(width - 16));
        let (mut picks, mut weights) = ([0; 32], [0; 16]);
        for (at, tap) in taps.iter().enumerate() {
            let [first, second] = tap.pixels.map(|x| (x - starts[at / 4]) as u8);
            picks[4 * at..][..4].copy_from_slice(&[first, first, second, second]);
            weights[2 * at..][..2].copy_from_slice(&[256 - tap.weight as i16, tap.weight as i16]);
        }
        Self { starts, picks, weights }
    }

    #[inline(always)]
    fn pick<S: Simd>(&self, simd: S, row: &[u8]) -> u16x16<S> {
        let [low, high] = self.starts;
        let bytes =
            u8x16::from_slice(simd, &row[low..low + 16]).combine(u8x16::from_slice(simd, &row[high..high + 16]));
        bytes.swizzle_dyn_within_blocks(u8x32::load_array(simd, self.picks)).bitcast::<u16x16<S>>() & 0xff
    }

    #[inline(always)]
    fn blend<S: Simd>(&self, simd: S, [upper, lower]: [&[u8]; 2], weight: u16) -> i32x8<S> {
        let columns = self.pick(simd, upper) * (256 - weight) + self.pick(simd, lower) * weight;
        // The multiplication is signed, so the columns lose 2^15 before it and the sums regain 256 times that.
        let sums = (columns ^ 0x8000).cast_signed().pairwise_dot_product(i16x16::load_array(simd, self.weights));
        (sums + ((256 << 15) + (1 << 15))) >> 16
    }
}

/// Resizes without allocating, once it has seen the largest part.
#[derive(Default)]
pub(crate) struct Resizer {
    taps: Vec<Tap>,
    recipes: Vec<Recipe>,
    /// The pixels that the taps read in two source rows, when they are too far apart to be picked in place.
    packed: [Vec<u8>; 2],
    pixels: Vec<u8>,
}

impl Resizer {
    /// These columns and rows of the scaled image. They must lie inside it, and not be empty.
    pub(crate) fn part(&mut self, level: Level, scaled: Scaled, columns: Range<usize>, rows: Range<usize>) -> Grey<'_> {
        let (size, stride) = (Size::new(columns.len(), rows.len()), columns.len().next_multiple_of(16));
        self.pixels.resize(self.pixels.len().max(stride * size.height), 0);
        if scaled.size == scaled.image.size() {
            for (out, y) in self.pixels.chunks_exact_mut(stride).zip(rows) {
                out[..size.width].copy_from_slice(&scaled.image.row(y)[columns.clone()]);
            }
        } else {
            dispatch!(level, simd => self.fill(simd, scaled, columns, rows, stride));
        }
        Grey::with_stride(&self.pixels, size, stride).expect("the buffer was sized for the part")
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, scaled: Scaled, columns: Range<usize>, rows: Range<usize>, stride: usize) {
        let (Scaled { image, size }, source) = (scaled, scaled.image.size());
        self.taps.clear();
        for x in columns.start..columns.start + stride {
            self.taps.push(Tap::new(x, size.width, source.width));
        }
        let in_place = source.width >= 16 && self.taps.chunks(4).all(|four| four[3].pixels[1] - four[0].pixels[0] < 16);
        self.recipes.clear();
        for (taps, first) in self.taps.as_chunks::<8>().0.iter().zip((0..).step_by(8)) {
            let packed = |at: usize| Tap { pixels: [2 * (first + at), 2 * (first + at) + 1], ..taps[at] };
            let (taps, width) =
                if in_place { (*taps, source.width) } else { (std::array::from_fn(packed), 2 * stride) };
            self.recipes.push(Recipe::new(&taps, width));
        }
        for (out, y) in self.pixels.chunks_exact_mut(stride).zip(rows) {
            let Tap { pixels: [upper, lower], weight } = Tap::new(y, size.height, source.height);
            let mut rows = [image.row(upper), image.row(lower)];
            if !in_place {
                for (row, packed) in rows.iter_mut().zip(&mut self.packed) {
                    packed.resize(2 * stride, 0);
                    for (pair, tap) in packed.as_chunks_mut().0.iter_mut().zip(&self.taps) {
                        *pair = [row[tap.pixels[0]], row[tap.pixels[1]]];
                    }
                    *row = packed;
                }
            }
            rows[1] = &rows[1][..rows[0].len()];
            for (out, [first, second]) in out.as_chunks_mut::<16>().0.iter_mut().zip(self.recipes.as_chunks().0) {
                let sixteen = first.blend(simd, rows, weight).relaxed_narrow(second.blend(simd, rows, weight));
                let (low, high) = sixteen.cast_unsigned().split();
                low.relaxed_narrow(high).store_array(out);
            }
        }
    }
}
