//! Haar features: weighted sums over up to three rectangles, upright or turned by 45 degrees.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::Family;
use crate::Size;
use crate::integral::Layout;
use crate::lanes::{Corners, Lanes};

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
pub(crate) enum PlacedHaar {
    /// One half of a rectangle less the other: the commonest feature. Its six corners come as three differences, with
    /// the weights 1, 2 and -1.
    Halves(Corners<6>),
    /// Four corners and a weight for each rectangle.
    Two(Corners<8>, [f32; 2]),
    Three(Corners<12>, [f32; 3]),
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
        let [whole, part, third] = self.rects.map(|rect| rect.corners(self.tilted).map(offset));
        let weights = self.rects.map(|rect| rect.weight);
        // Each side of a rectangle, then the opposite one, both from the `+` corner to the `-` corner.
        let sides = [[0, 1, 3, 2], [3, 2, 0, 1], [0, 2, 3, 1], [3, 1, 0, 2]];
        let shared = sides.into_iter().find(|&[a, b, ..]| whole[a] == part[a] && whole[b] == part[b]);
        let all = [whole, part, third];
        let corner = |k: usize| all[k / 4][sides[0][k % 4]];
        match (weights, shared) {
            ([-1.0, 2.0, 0.0], Some([a, b, c, d])) => {
                PlacedHaar::Halves(Corners::new([part[a], part[b], part[c], part[d], whole[c], whole[d]]))
            }
            ([first, second, 0.0], _) => PlacedHaar::Two(Corners::new(std::array::from_fn(corner)), [first, second]),
            _ => PlacedHaar::Three(Corners::new(std::array::from_fn(corner)), weights),
        }
    }

    #[inline(always)]
    fn measure<S: Simd, const N: usize>(placed: &PlacedHaar, lanes: &Lanes<S, N>) -> [f32x8<S>; N] {
        let mut values = lanes.norms;
        match placed {
            PlacedHaar::Halves(corners) => {
                for (n, value) in values.iter_mut().enumerate() {
                    let middle = lanes.difference(n, corners, 2);
                    let sum = lanes.difference(n, corners, 0) - lanes.difference(n, corners, 4) + middle + middle;
                    *value *= sum.to_float::<f32x8<S>>();
                }
            }
            PlacedHaar::Two(corners, [first, second]) => {
                for (n, value) in values.iter_mut().enumerate() {
                    *value *= sum(lanes, n, corners, 0) * *first + sum(lanes, n, corners, 1) * *second;
                }
            }
            PlacedHaar::Three(corners, [first, second, third]) => {
                for (n, value) in values.iter_mut().enumerate() {
                    let two = sum(lanes, n, corners, 0) * *first + sum(lanes, n, corners, 1) * *second;
                    *value *= two + sum(lanes, n, corners, 2) * *third;
                }
            }
        }
        values
    }
}

/// The sum of the pixels in one rectangle.
#[inline(always)]
fn sum<S: Simd, const N: usize, const K: usize>(
    lanes: &Lanes<S, N>,
    n: usize,
    corners: &Corners<K>,
    rect: usize,
) -> f32x8<S> {
    (lanes.difference(n, corners, 4 * rect) + lanes.difference(n, corners, 4 * rect + 2)).to_float()
}
