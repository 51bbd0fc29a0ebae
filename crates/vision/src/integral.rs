//! Integral images, laid out so that one vector load reads the same corner of eight windows.
//!
//! Entries are 32 bits wide and wrap; the sum over a rectangle, taken from its four corners, is still right.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x8, u8x16, u16x8};

use crate::lanes::LANES;
use crate::{Grey, Size};

/// Where the corners of a window are, counted in entries from its top-left one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    window: Size,
    /// Pixels between the windows in neighbouring lanes: 1 or 2. At 2, a row holds its even columns, then its odd ones.
    step: usize,
    /// Entries in a row of sums.
    width: usize,
    /// Whether each row of sums is followed by a row of tilted sums.
    tilted: bool,
    /// Entries from one corner to the next.
    spread: usize,
}

impl Layout {
    /// For an image with up to `columns` windows in a row, `step` pixels apart.
    pub(crate) fn image(window: Size, columns: usize, step: usize, tilted: bool) -> Self {
        let width = ((columns - 1) * step + window.width + 1).next_multiple_of(2 * LANES);
        Self { window, step, width, tilted, spread: 1 }
    }

    /// For `count` unrelated windows whose upright sums are interleaved entry by entry.
    pub(crate) fn interleaved(window: Size, count: usize) -> Self {
        Self { window, step: 1, width: window.width + 1, tilted: false, spread: count }
    }

    /// Entries from one row of pixels to the next.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.width << u8::from(self.tilted)
    }

    /// The top-left entry of a window in the grid of an image's windows.
    #[inline]
    pub(crate) fn window_at(&self, column: usize, row: usize) -> usize {
        row * self.step * self.stride() + column
    }

    /// The entry for the sum of the pixels above and to the left of a point.
    #[inline]
    pub(crate) fn upright(&self, x: usize, y: usize) -> u32 {
        let column = if self.step == 1 { x } else { x % 2 * self.width / 2 + x / 2 };
        ((y * self.stride() + column) * self.spread) as u32
    }

    /// The entry for the sum of the pixels in the quarter turn above a point.
    pub(crate) fn tilted(&self, x: usize, y: usize) -> u32 {
        self.upright(x, y) + self.width as u32
    }

    /// How many entries eight windows span.
    #[inline]
    pub(crate) fn reach(&self) -> usize {
        (self.window.height + 1) * self.stride() * self.spread + LANES - self.spread
    }
}

/// The integral images of one tile. They are refilled without allocating, once they have seen the largest tile.
#[derive(Default)]
pub(crate) struct Integrals {
    pub(crate) sums: Vec<i32>,
    squares: Vec<i32>,
    /// The latest three rows of tilted sums.
    tilted_rows: [Vec<i32>; 3],
}

impl Integrals {
    /// Sums up `tile`, and its squares too if [`Self::norms`] will be asked for.
    pub(crate) fn fill(&mut self, level: Level, tile: Grey, layout: &Layout, squares: bool) {
        let entries = (tile.size().height + 1) * layout.stride() + layout.width + LANES;
        self.sums.resize(entries.max(self.sums.len()), 0);
        dispatch!(level, simd => accumulate::<_, false>(simd, tile, layout, &mut self.sums));
        if squares {
            self.squares.resize(entries.max(self.squares.len()), 0);
            dispatch!(level, simd => accumulate::<_, true>(simd, tile, layout, &mut self.squares));
        }
        if layout.tilted {
            dispatch!(level, _ => self.accumulate_tilted(tile, layout));
        }
    }

    /// A tilted square of two pixels has the corners `(x, y)`, `(x ± 1, y - 1)` and `(x, y - 2)`, and every tilted
    /// rectangle is made of such squares. So only that relation has to hold, and the border may be anything.
    #[inline(always)]
    fn accumulate_tilted(&mut self, tile: Grey, layout: &Layout) {
        let Size { width, height } = tile.size();
        for row in &mut self.tilted_rows {
            row.clear();
            row.resize(layout.width, 0);
        }
        for y in 0..=height {
            self.tilted_rows.rotate_left(1);
            let [older, old, new] = &mut self.tilted_rows;
            if y >= 2 {
                let (upper, lower) = (tile.row(y - 2), tile.row(y - 1));
                let (older, left, right) = (&older[1..width], &old[..width - 1], &old[2..=width]);
                for (x, new) in new[1..width].iter_mut().enumerate() {
                    let pixels = i32::from(upper[x]) + i32::from(lower[x]);
                    *new = left[x].wrapping_add(right[x]).wrapping_sub(older[x]).wrapping_add(pixels);
                }
            }
            let out = &mut self.sums[layout.tilted(0, y) as usize..][..layout.width];
            if layout.step == 1 {
                out.copy_from_slice(new);
            } else {
                let (evens, odds) = out.split_at_mut(layout.width / 2);
                for ((even, odd), pair) in evens.iter_mut().zip(odds).zip(new.as_chunks::<2>().0) {
                    [*even, *odd] = *pair;
                }
            }
        }
    }

    /// For the windows in a row from entry `start` on, one over (area times standard deviation), taken without a
    /// border of one pixel. It is infinite for a blank window.
    #[inline(always)]
    pub(crate) fn norms(&self, layout: &Layout, start: usize, norms: &mut [f32]) {
        let (right, bottom) = (layout.window.width - 1, layout.window.height - 1);
        let area = inner_area(layout.window);
        let corners = [(1, 1), (right, 1), (1, bottom), (right, bottom)];
        let spans = corners.map(|(x, y)| start + layout.upright(x, y) as usize).map(|at| at..at + norms.len());
        let sums = spans.clone().map(|span| &self.sums[span]);
        let squares = spans.map(|span| &self.squares[span]);
        for (i, norm) in norms.iter_mut().enumerate() {
            let total = |[a, b, c, d]: [&[i32]; 4]| a[i].wrapping_sub(b[i]).wrapping_sub(c[i]).wrapping_add(d[i]);
            let (sum, squares) = (f64::from(total(sums)), f64::from(total(squares).cast_unsigned()));
            *norm = (1.0 / (area * squares - sum * sum).sqrt()) as f32;
        }
    }
}

/// The number of pixels that a window's contrast is measured on.
pub(crate) fn inner_area(window: Size) -> f64 {
    ((window.width - 2) * (window.height - 2)) as f64
}

/// Fills the upright sums of the pixels or of their squares, sixteen columns at a time.
#[inline(always)]
fn accumulate<S: Simd, const SQUARED: bool>(simd: S, tile: Grey, layout: &Layout, sums: &mut [i32]) {
    let stride = layout.stride();
    sums[..layout.width].fill(0);
    for y in 0..tile.size().height {
        let (above, row) = sums[y * stride..][..2 * stride].split_at_mut(stride);
        let (blocks, rest) = tile.row(y).as_chunks::<16>();
        let mut last = [0; 16];
        last[..rest.len()].copy_from_slice(rest);
        let mut before = i32x8::splat(simd, 0);
        for block in 0..=blocks.len() {
            let pairs: u16x8<S> = u8x16::load_array_ref(simd, blocks.get(block).unwrap_or(&last)).bitcast();
            let (low, high) = pairs.widen();
            let pairs: i32x8<S> = low.combine(high).bitcast();
            let (mut even, mut odd) = (pairs & 0xff, pairs >> 8);
            if cfg!(target_endian = "big") {
                (even, odd) = (odd, even);
            }
            if SQUARED {
                (even, odd) = (even * even, odd * odd);
            }
            let mut running = even + odd;
            running += running.shift_elements_right::<1>(0);
            running += running.shift_elements_right::<2>(0);
            running += running.shift_elements_right::<4>(0);
            let at_odd = before + running - odd;
            let at_even = at_odd - even;
            before += i32x8::splat(simd, running[LANES - 1]);
            let halves = if layout.step == 1 {
                let (first, second) = at_even.interleave(at_odd);
                [(first, 2 * block * LANES), (second, (2 * block + 1) * LANES)]
            } else {
                [(at_even, block * LANES), (at_odd, layout.width / 2 + block * LANES)]
            };
            for (half, at) in halves {
                (half + i32x8::from_slice(simd, &above[at..at + LANES])).store_slice(&mut row[at..at + LANES]);
            }
        }
    }
}
