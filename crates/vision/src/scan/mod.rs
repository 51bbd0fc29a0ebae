//! Runs a cascade over one image at one scale, on one thread.
//!
//! The scaled image is made and summed a tile at a time, so memory does not grow with it. Each stage then runs on all
//! of the tile's living windows, eight neighbours to a vector, before the next stage starts.

mod stage;
mod tile;

use std::ops::Range;

use fearless_simd::{Level, dispatch};

pub(crate) use tile::ROWS;

use self::stage::Stage;
use self::tile::{COLUMNS, Run, Tile};
use crate::Size;
use crate::cascade::{Trees, plain};
use crate::features::Family;
use crate::integral::{Integrals, Layout};
use crate::opencv::Quirks;
use crate::resize::{Resizer, Scaled};

/// The pixels between neighbouring windows, across and down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    One = 1,
    Two = 2,
}

impl Step {
    /// How many windows of this length fit in a line of pixels.
    pub(crate) fn count(self, window: usize, line: usize) -> usize {
        (line + 1).saturating_sub(window).div_ceil(self as usize)
    }
}

/// A window that passed every exit: its top-left pixel in the scaled image, and the model's score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hit {
    pub(crate) x: usize,
    pub(crate) y: usize,
    pub(crate) score: f64,
}

/// One thread's working memory. Scans allocate nothing once it has seen their largest tile.
#[derive(Default)]
pub(crate) struct Scratch {
    resizer: Resizer,
    integrals: Integrals,
    tile: Tile,
    runs: Vec<Run>,
}

/// A [`Scanner`] of any feature family.
pub(crate) trait Scan: Send + Sync {
    /// Reports the windows that pass, in a fixed order. `rows` counts rows of windows, and may reach past the last.
    fn scan(&self, image: Scaled, step: Step, rows: Range<usize>, scratch: &mut Scratch, found: &mut dyn FnMut(Hit));
}

/// A model compiled for scanning.
pub(crate) struct Scanner<F: Family> {
    window: Size,
    /// For each step, the layout of a tile and the stages that read it.
    plans: [(Layout, Vec<Stage<F>>); 2],
    bias: f64,
    quirks: Quirks,
    level: Level,
}

impl<F: Family> Scanner<F> {
    /// Compiles a model, which may be unfinished or empty: only its exits drop windows, whatever their score.
    pub(crate) fn new(window: Size, model: &Trees<F>, quirks: Quirks, level: Level) -> Result<Self, crate::Error> {
        let model = plain(window, model)?;
        let tilted = model.terms().iter().flat_map(|term| term.classifier.nodes()).any(|node| node.feature.is_tilted());
        let plans = [Step::One, Step::Two].map(|step| {
            let layout = Layout::image(window, COLUMNS, step as usize, tilted);
            let (mut stages, mut carries) = (Vec::new(), false);
            for (terms, exit) in model.stages() {
                stages.push(Stage::new(terms, carries, exit.map_or(f64::NEG_INFINITY, |exit| exit.threshold), &layout));
                carries = exit.is_some_and(|exit| !exit.restart);
            }
            if stages.is_empty() {
                stages.push(Stage::new(&[], false, f64::NEG_INFINITY, &layout));
            }
            (layout, stages)
        });
        Ok(Self { window, plans, bias: model.bias(), quirks, level })
    }

    /// Finds each window's norm, and drops the windows that have too little contrast to be divided by it.
    #[inline(always)]
    fn normalise(&self, layout: &Layout, columns: usize, integrals: &Integrals, tile: &mut Tile) {
        let limit = self.quirks.norm_limit(self.window);
        for (row, (alive, norms)) in tile.alive.iter_mut().zip(&mut tile.norms).enumerate() {
            let norms = &mut norms[..columns.next_multiple_of(8)];
            integrals.norms(layout, layout.window_at(0, row), norms);
            *alive &=
                norms.iter().enumerate().fold(0, |bits, (column, &norm)| bits | u64::from(norm < limit) << column);
        }
    }

    /// Runs the stages on a tile. `skips` carries [`Quirks::skip`] along each row from the tile on the left.
    fn sift(&self, step: Step, skips: &mut [bool], Scratch { integrals, tile, runs, .. }: &mut Scratch) {
        let (layout, stages) = &self.plans[step as usize - 1];
        let mut entered = [0; ROWS];
        entered[..tile.alive.len()].copy_from_slice(&tile.alive);
        for (index, stage) in stages.iter().enumerate() {
            dispatch!(self.level, simd => {
                tile.cover(runs);
                stage.apply(simd, layout, &integrals.sums, runs, tile);
            });
            if index == 0 {
                for ((alive, entered), carry) in tile.alive.iter_mut().zip(entered).zip(&mut *skips) {
                    *alive &= !self.quirks.skip(entered & !*alive, carry);
                }
            }
            if runs.is_empty() {
                break;
            }
        }
    }
}

impl<F: Family> Scan for Scanner<F> {
    fn scan(&self, image: Scaled, step: Step, rows: Range<usize>, scratch: &mut Scratch, found: &mut dyn FnMut(Hit)) {
        let (layout, apart) = (&self.plans[step as usize - 1].0, step as usize);
        let across = step.count(self.window.width, image.size.width);
        let down = step.count(self.window.height, image.size.height).min(rows.end);
        let pixels = |first: usize, count: usize, window: usize| first * apart..(first + count - 1) * apart + window;
        for top in (rows.start..down).step_by(ROWS) {
            let mut skips = [false; ROWS];
            for left in (0..across).step_by(COLUMNS) {
                let (columns, rows) = (COLUMNS.min(across - left), ROWS.min(down - top));
                let (xs, ys) = (pixels(left, columns, self.window.width), pixels(top, rows, self.window.height));
                let part = scratch.resizer.part(self.level, image, xs, ys);
                scratch.integrals.fill(self.level, part, layout, F::NORMALISED);
                scratch.tile.reset(columns, rows);
                if F::NORMALISED {
                    dispatch!(self.level, _ => self.normalise(layout, columns, &scratch.integrals, &mut scratch.tile));
                }
                self.sift(step, &mut skips, scratch);
                for (column, row, sum) in scratch.tile.survivors() {
                    found(Hit { x: (left + column) * apart, y: (top + row) * apart, score: sum + self.bias });
                }
            }
        }
    }
}
