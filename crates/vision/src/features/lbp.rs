//! Multi-block local binary patterns: which of eight cells are at least as bright as the one in their middle.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::Family;
use crate::Size;
use crate::integral::{Lanes, Layout};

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

/// The outer cells as (row, column), from the code's highest bit to its lowest.
const CLOCKWISE: [(usize, usize); 8] = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)];

impl Lbp {
    fn corner(&self, row: usize, column: usize) -> (usize, usize) {
        let [x, y, width, height] = [self.x, self.y, self.width, self.height].map(usize::from);
        (x + column * width, y + row * height)
    }
}

impl Family for Lbp {
    const CODED: bool = true;
    const NORMALISED: bool = false;
    type Placed = [[u32; 4]; 4];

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
        [0, 1, 2, 3].map(|row| [0, 1, 2, 3].map(|column| self.corner(row, column)).map(|(x, y)| layout.upright(x, y)))
    }

    #[inline(always)]
    fn measure<S: Simd, const N: usize>(corners: &Self::Placed, lanes: &Lanes<S, N>) -> [f32x8<S>; N] {
        let mut codes = lanes.norms;
        for (n, code) in codes.iter_mut().enumerate() {
            let centre = cell(corners, (1, 1), lanes, n);
            // A true comparison is -1, so this counts down from "all cells are as bright".
            let mut darker = i32x8::splat(lanes.simd, 0);
            for place in CLOCKWISE {
                darker = darker + darker + centre.simd_gt(cell(corners, place, lanes, n)).to_vector();
            }
            *code = (darker + 255).to_float();
        }
        codes
    }
}

#[inline(always)]
fn cell<S: Simd, const N: usize>(
    corners: &[[u32; 4]; 4],
    (row, column): (usize, usize),
    lanes: &Lanes<S, N>,
    n: usize,
) -> i32x8<S> {
    let (top, bottom) = (&corners[row], &corners[row + 1]);
    (lanes.corner(n, bottom[column + 1]) - lanes.corner(n, bottom[column]))
        - (lanes.corner(n, top[column + 1]) - lanes.corner(n, top[column]))
}
