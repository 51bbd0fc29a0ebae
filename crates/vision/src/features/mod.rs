//! What is measured on a window. A family is one implementation of [`Family`].

mod haar;
mod lbp;

use std::fmt::Debug;

use fearless_simd::{Simd, f32x8};
use rand::{Rng, RngExt};

pub(crate) use haar::{Haar, WeightedRect};
pub(crate) use lbp::Lbp;

use crate::Size;
use crate::integral::Layout;
use crate::lanes::Lanes;

/// A feature of one family: all that the scanner and the trainer know of it. The default fits every window.
pub(crate) trait Family: Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// Whether values are codes from 0 to 255, tested by set. Otherwise they are numbers, cut at a threshold.
    const CODED: bool;

    /// Whether values are divided by the window's contrast, which is then supplied in [`Lanes::norms`].
    const NORMALISED: bool;

    /// The feature with its corners as offsets in one [`Layout`].
    type Placed: Copy + Send + Sync;

    /// Draws a feature that fits a window of at least 3 by 3 and needs no tilted sums.
    fn random(window: Size, rng: &mut impl Rng) -> Self;

    /// Whether the feature is well formed and lies inside the window.
    fn fits(&self, window: Size) -> bool;

    /// Whether the feature reads tilted sums.
    fn is_tilted(&self) -> bool {
        false
    }

    /// Finds the corners of a feature that fits.
    fn place(&self, layout: &Layout) -> Self::Placed;

    /// The value on each window. Call it from inside `dispatch!`.
    fn measure<S: Simd, const N: usize>(placed: &Self::Placed, lanes: &Lanes<S, N>) -> [f32x8<S>; N];
}

/// Draws the start and the cell length of `count` equal cells in a line of `length` pixels.
fn random_cells(length: usize, count: u16, rng: &mut impl Rng) -> (u16, u16) {
    let length = length as u16;
    // Every placement is equally likely, so short cells, which have more places, come up more often.
    loop {
        let (start, cell) = (rng.random_range(0..length), rng.random_range(1..=length / count));
        if start + count * cell <= length {
            return (start, cell);
        }
    }
}
