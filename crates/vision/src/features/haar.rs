//! Haar features: weighted sums over up to three rectangles, upright or turned by 45 degrees.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::Family;
use crate::Size;
use crate::integral::{Lanes, Layout};

/// A rectangle in a window. A tilted one hangs from `(x, y)`: its width runs down to the right, its height to the left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct WeightedRect {
    pub(crate) x: u16,
    pub(crate) y: u16,
    pub(crate) width: u16,
    pub(crate) height: u16,
    pub(crate) weight: f32,
}

impl WeightedRect {
    /// The corners in the order of the signs `+ - - +`. One that is left of the window wraps to a huge column.
    fn corners(&self, tilted: bool) -> [(usize, usize); 4] {
        let [x, y, w, h] = [self.x, self.y, self.width, self.height].map(usize::from);
        if tilted {
            [(x, y), (x.wrapping_sub(h), y + h), (x + w, y + w), ((x + w).wrapping_sub(h), y + w + h)]
        } else {
            [(x, y), (x + w, y), (x, y + h), (x + w, y + h)]
        }
    }
}

/// A Haar feature. Rectangles that it does not use are empty and weigh nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Haar {
    pub(crate) rects: [WeightedRect; 3],
    pub(crate) tilted: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct PlacedHaar {
    corners: [[u32; 4]; 3],
    weights: [f32; 3],
}

impl Family for Haar {
    const CODED: bool = false;
    const NORMALISED: bool = true;
    type Placed = PlacedHaar;

    fn random(window: Size, rng: &mut impl Rng) -> Self {
        // Grids of equal cells: two edges, two lines, a spot and a chequer.
        const GRIDS: [(u16, u16); 6] = [(2, 1), (1, 2), (3, 1), (1, 3), (3, 3), (2, 2)];
        let (columns, rows) = GRIDS[rng.random_range(0..GRIDS.len())];
        let (x, width) = super::random_cells(window.width, columns, rng);
        let (y, height) = super::random_cells(window.height, rows, rng);
        let cell = |i: u16, j: u16, weight| WeightedRect { x: x + i * width, y: y + j * height, width, height, weight };
        let whole = WeightedRect { x, y, width: columns * width, height: rows * height, weight: -1.0 };
        let rects = match (columns, rows) {
            (2, 2) => [whole, cell(0, 0, 2.0), cell(1, 1, 2.0)],
            _ => [whole, cell(columns / 2, rows / 2, f32::from(columns * rows)), WeightedRect::default()],
        };
        Self { rects, tilted: false }
    }

    fn fits(&self, window: Size) -> bool {
        let inside = |(x, y)| Size::new(x, y).fits_in(window);
        self.rects.iter().all(|rect| rect.weight.is_finite() && rect.corners(self.tilted).into_iter().all(inside))
    }

    fn is_tilted(&self) -> bool {
        self.tilted
    }

    fn place(&self, layout: &Layout) -> PlacedHaar {
        let offset = |(x, y)| if self.tilted { layout.tilted(x, y) } else { layout.upright(x, y) };
        let corners = self.rects.map(|rect| rect.corners(self.tilted).map(offset));
        PlacedHaar { corners, weights: self.rects.map(|rect| rect.weight) }
    }

    #[inline(always)]
    fn measure<S: Simd, const N: usize>(placed: &PlacedHaar, lanes: &Lanes<S, N>) -> [f32x8<S>; N] {
        let mut values = lanes.norms;
        for (n, value) in values.iter_mut().enumerate() {
            *value = placed.weighted(0, lanes, n) + placed.weighted(1, lanes, n);
        }
        if placed.weights[2] != 0.0 {
            for (n, value) in values.iter_mut().enumerate() {
                *value += placed.weighted(2, lanes, n);
            }
        }
        for (value, norm) in values.iter_mut().zip(&lanes.norms) {
            *value *= *norm;
        }
        values
    }
}

impl PlacedHaar {
    #[inline(always)]
    fn weighted<S: Simd, const N: usize>(&self, rect: usize, lanes: &Lanes<S, N>, n: usize) -> f32x8<S> {
        let [a, b, c, d] = self.corners[rect];
        let sum = lanes.corner(n, a) - lanes.corner(n, b) - lanes.corner(n, c) + lanes.corner(n, d);
        sum.to_float::<f32x8<S>>() * self.weights[rect]
    }
}
