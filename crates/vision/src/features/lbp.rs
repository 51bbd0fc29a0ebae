//! Multi-block local binary patterns: which of eight cells are at least as bright as the one in their middle.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::Family;
use crate::Size;
use crate::integral::Layout;
use crate::lanes::{Corners, Lanes};

/// The top-left cell of a grid of 3 by 3 equal cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lbp {
    pub(crate) x: u16,
    pub(crate) y: u16,
    pub(crate) width: u16,
    pub(crate) height: u16,
}

impl Default for Lbp {
    fn default() -> Self {
        Self { x: 0, y: 0, width: 1, height: 1 }
    }
}

impl Lbp {
    fn corner(&self, row: usize, column: usize) -> (usize, usize) {
        let [x, y, width, height] = [self.x, self.y, self.width, self.height].map(usize::from);
        (x + column * width, y + row * height)
    }
}

impl Family for Lbp {
    const CODED: bool = true;
    const NORMALISED: bool = false;
    type Placed = Corners<16>;

    fn random(window: Size, rng: &mut impl Rng) -> Self {
        let (x, width) = super::random_cells(window.width, 3, rng);
        let (y, height) = super::random_cells(window.height, 3, rng);
        Self { x, y, width, height }
    }

    fn fits(&self, window: Size) -> bool {
        let (right, bottom) = self.corner(3, 3);
        Size::new(right, bottom).fits_in(window)
    }

    fn place(&self, layout: &Layout) -> Self::Placed {
        Corners::new(std::array::from_fn(|k| self.corner(k / 4, k % 4)).map(|(x, y)| layout.upright(x, y)))
    }

    #[inline(always)]
    fn measure<S: Simd, const N: usize>(corners: &Self::Placed, lanes: &Lanes<S, N>) -> [f32x8<S>; N] {
        let mut codes = lanes.norms;
        for (n, code) in codes.iter_mut().enumerate() {
            let [left, centre, right] = cells(lanes, n, corners, 1);
            let [top_left, top, top_right] = cells(lanes, n, corners, 0);
            let [bottom_left, bottom, bottom_right] = cells(lanes, n, corners, 2);
            let high = darker(centre, [top_left, top, top_right, right]);
            let low = darker(centre, [bottom_right, bottom, bottom_left, left]);
            *code = ((high << 4) + low + 255).to_float();
        }
        codes
    }
}

/// The sums of the three cells in a row.
#[inline(always)]
fn cells<S: Simd, const N: usize>(lanes: &Lanes<S, N>, n: usize, corners: &Corners<16>, row: usize) -> [i32x8<S>; 3] {
    let (top, bottom) = (4 * row, 4 * row + 4);
    [
        lanes.difference(n, corners, top) - lanes.difference(n, corners, bottom),
        lanes.difference(n, corners, top + 1) - lanes.difference(n, corners, bottom + 1),
        lanes.difference(n, corners, top + 2) - lanes.difference(n, corners, bottom + 2),
    ]
}

/// Four bits, highest first, for the cells that are darker than the centre; negated, as a true comparison is -1.
#[inline(always)]
fn darker<S: Simd>(centre: i32x8<S>, cells: [i32x8<S>; 4]) -> i32x8<S> {
    let mut bits = centre.simd_gt(cells[0]).to_vector();
    for &cell in &cells[1..] {
        bits = bits + bits + centre.simd_gt(cell).to_vector();
    }
    bits
}
