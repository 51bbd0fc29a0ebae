//! Finds hard negatives by running the real scanner over tiles of the backgrounds.
//!
//! A pass cuts every level of every background's pyramid into tiles and shuffles them. Each pass has scales of its own,
//! and no tile is visited twice, so no window is mined twice.

use std::collections::HashSet;
use std::sync::OnceLock;

use fearless_simd::Level;
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use skewboost_cascade::{self as cascade, Mined, Negatives, Request};
use skewboost_weak::Tree;

use super::backgrounds::Background;
use super::learner::{Draft, Feature, of_family};
use super::patches::Patch;
use super::{Features, Purpose, Settings, generator};
use crate::features::{Haar, Lbp};
use crate::opencv::Quirks;
use crate::pyramid::Scale;
use crate::resize::{Resizer, Scaled};
use crate::scan::{Hit, Scan, Scanner, Scratch};
use crate::{GreyImage, Size};

/// Further passes would show much the same windows again.
const PASSES: usize = 8;

/// The windows along each side of a tile.
const TILE: usize = 64;

/// The ratio between the scales of one pass.
const SCALE_FACTOR: f32 = 1.1;

/// Neighbouring windows are much alike, so a tile gives only this many, unless tiles are scarce.
const HITS_PER_TILE: usize = 20;

/// No stage needs more than one part in this many of all tiles while negatives are plentiful.
const SHARES: usize = 40;

/// Tiles that are scanned in parallel before their finds are counted.
const BATCH: usize = 96;

/// Compiles a cascade in training.
pub(super) fn scanner(features: Features, window: Size, draft: &Draft) -> Result<Box<dyn Scan>, crate::Error> {
    Ok(match features {
        Features::Haar => Box::new(Scanner::<Haar>::new(window, &of_family(draft), Quirks::None, Level::new())?),
        Features::Lbp => Box::new(Scanner::<Lbp>::new(window, &of_family(draft), Quirks::None, Level::new())?),
    })
}

#[derive(Clone, Copy, Debug)]
struct Tile {
    background: u32,
    scale: Scale,
    /// Its place in the grid of tiles.
    column: u16,
    row: u16,
}

/// The backgrounds as a source of negatives. A position counts passes in its upper half and tiles in its lower.
#[derive(Debug)]
pub(super) struct Miner<'a> {
    backgrounds: Vec<&'a Background>,
    window: Size,
    settings: Settings,
    passes: [OnceLock<Vec<Tile>>; PASSES],
}

#[derive(Default)]
struct Workspace {
    resizer: Resizer,
    scratch: Scratch,
    hits: Vec<Hit>,
}

impl<'a> Miner<'a> {
    pub(super) fn new(backgrounds: Vec<&'a Background>, window: Size, settings: Settings) -> Self {
        Self { backgrounds, window, settings, passes: Default::default() }
    }

    /// The columns and rows of windows in a background at one scale.
    fn grid(&self, background: &Background, scale: Scale) -> (usize, usize) {
        let size = scale.shrink(background.image.size());
        (scale.step().count(self.window.width, size.width), scale.step().count(self.window.height, size.height))
    }

    /// A background's scales in one pass. Those of later passes lie between those of earlier ones.
    fn scales(&self, background: u32, pass: usize) -> impl Iterator<Item = Scale> {
        let phase = f32::from((pass as u8).reverse_bits()) / 256.0;
        // An enlarged background is as smooth as small objects and poor photographs are.
        let enlarged = 0.5 + 0.45 * (phase + f32::from(background as u8) * 0.618).fract();
        let reduced = std::iter::successors(Some(SCALE_FACTOR.powf(phase)), |scale| Some(scale * SCALE_FACTOR));
        let size = self.backgrounds[background as usize].image.size();
        std::iter::once(enlarged)
            .chain(reduced)
            .map(Scale)
            .take_while(move |scale| self.window.fits_in(scale.shrink(size)))
    }

    fn tiles(&self, pass: usize) -> &[Tile] {
        self.passes[pass].get_or_init(|| {
            let rng = &mut generator(self.settings.seed, Purpose::Pass, pass as u64);
            let mut order = Vec::new();
            for (background, image) in (0..).zip(&self.backgrounds) {
                // Two scales can round to the same level of a small image.
                let level = |scale: Scale| scale.shrink(image.image.size());
                let mut seen: HashSet<Size> =
                    (0..pass).flat_map(|pass| self.scales(background, pass)).map(level).collect();
                let mut tiles = Vec::new();
                for scale in self.scales(background, pass).filter(|&scale| seen.insert(level(scale))) {
                    let (columns, rows) = self.grid(image, scale);
                    for row in 0..rows.div_ceil(TILE) as u16 {
                        tiles.extend((0..columns.div_ceil(TILE) as u16).map(|column| Tile {
                            background,
                            scale,
                            column,
                            row,
                        }));
                    }
                }
                tiles.shuffle(rng);
                // A large image's tiles come up more often, but not in proportion: variety lies in many images.
                let pace = (tiles.len() as f32).sqrt();
                order.extend((0..).zip(tiles).map(|(turn, tile)| ((turn as f32 + rng.random::<f32>()) / pace, tile)));
            }
            order.sort_by(|a, b| a.0.total_cmp(&b.0));
            order.into_iter().map(|(_, tile)| tile).collect()
        })
    }

    /// Scans the tile at a position, and keeps a random choice of at most `most` of its hits.
    fn scan(&self, scanner: &dyn Scan, position: u64, most: usize, workspace: &mut Workspace) -> Mined<Vec<Patch>> {
        let Workspace { resizer, scratch, hits } = workspace;
        let Tile { background, scale, column, row } = self.tiles((position >> 32) as usize)[position as u32 as usize];
        let rng = &mut generator(self.settings.seed, Purpose::Tile, position);
        let (background, window, apart) = (self.backgrounds[background as usize], self.window, scale.step() as usize);
        let span = |tile: u16, windows: usize, window: usize| {
            let (first, end) = (usize::from(tile) * TILE, windows.min(usize::from(tile + 1) * TILE));
            (first * apart..(end - 1) * apart + window, (end - first) as u64)
        };
        let grid = self.grid(background, scale);
        let ((xs, columns), (ys, rows)) = (span(column, grid.0, window.width), span(row, grid.1, window.height));
        let scaled = Scaled { image: background.image.view(), size: scale.shrink(background.image.size()) };
        let part = resizer.part(Level::new(), scaled, xs.clone(), ys.clone());
        let mirrored = self.settings.mirror && (position >> 32).count_ones() % 2 == 1;
        let pixels = GreyImage::from_rows(part.size(), |y, row| {
            row.copy_from_slice(part.row(y));
            if mirrored {
                row.reverse();
            }
        });
        hits.clear();
        scanner.scan(pixels.view().into(), scale.step(), 0..TILE, scratch, &mut |hit| hits.push(hit));
        hits.retain(|&hit| {
            let x = if mirrored { xs.end - window.width - hit.x } else { xs.start + hit.x };
            background.objects.is_empty()
                || background.is_clear(scale.locate(Hit { x, y: ys.start + hit.y, ..hit }, window))
        });
        let passed = hits.len() as u64;
        let cut = |hit: &Hit| {
            let rows: Vec<_> =
                (0..window.height).map(|y| &pixels.view().row(hit.y + y)[hit.x..][..window.width]).collect();
            (Patch::from(rows.concat()), hit.score)
        };
        let (samples, scores) = hits.partial_shuffle(rng, most).0.iter().map(cut).unzip();
        Mined { samples, scores, examined: columns * rows, passed, next: None }
    }

    /// The position itself if there is a tile, or else the start of the next pass if there is one.
    fn settle(&self, position: u64) -> Option<u64> {
        let pass = (position >> 32) as usize;
        if pass >= PASSES {
            None
        } else if (position as u32 as usize) < self.tiles(pass).len() {
            Some(position)
        } else {
            self.settle((pass as u64 + 1) << 32)
        }
    }
}

impl Negatives<Vec<Patch>, Tree<Feature>> for Miner<'_> {
    fn mine(&self, draft: &Draft, request: &Request) -> Result<Mined<Vec<Patch>>, cascade::Error> {
        let scanner = scanner(self.settings.features, self.window, draft);
        let scanner = scanner.map_err(|error| cascade::Error::Source(error.into()))?;
        let most = (request.wanted * SHARES).div_ceil(PASSES * self.tiles(0).len().max(1)).max(HITS_PER_TILE);
        let mut all = Mined::<Vec<Patch>> { next: self.settle(request.start), ..Mined::default() };
        while all.next.is_some() {
            let batch: Vec<u64> =
                std::iter::successors(all.next, |position| self.settle(position + 1)).take(BATCH).collect();
            let scan = |workspace: &mut Workspace, &position: &u64| self.scan(&*scanner, position, most, workspace);
            let finds: Vec<_> = batch.par_iter().with_min_len(4).map_init(Workspace::default, scan).collect();
            for (position, found) in batch.into_iter().zip(finds) {
                let room = request.wanted - all.samples.len();
                all.samples.extend(found.samples.into_iter().take(room));
                all.scores.extend(found.scores.into_iter().take(room));
                all.examined += found.examined;
                all.passed += found.passed;
                all.next = self.settle(position + 1);
                if request.is_done(all.samples.len(), all.examined) {
                    return Ok(all);
                }
            }
        }
        Ok(all)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::Rect;

    /// Every window that the miner has to offer in an image of noise, which is 255 only inside its one box.
    fn every_window(object: Rect) -> Vec<Patch> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
        let image = GreyImage::from_rows(Size::new(160, 30), |y, row| {
            for (x, pixel) in (0..).zip(row) {
                let inside = object.overlap(Rect::new(x, y as i32, 1, 1)) > 0.0;
                *pixel = if inside { 255 } else { rng.random_range(0..200) };
            }
        });
        let (background, window) = (Background { image, objects: vec![object] }, Size::new(12, 12));
        let miner = Miner::new(vec![&background], window, Settings::default());
        let scanner = scanner(Features::Lbp, window, &Draft::default()).unwrap();
        let positions = std::iter::successors(miner.settle(0), |position| miner.settle(position + 1));
        positions.flat_map(|at| miner.scan(&*scanner, at, usize::MAX, &mut Workspace::default()).samples).collect()
    }

    #[test]
    fn no_window_is_mined_twice_or_near_an_object() {
        let windows = every_window(Rect::new(20, 8, 12, 12));
        assert!(windows.len() > 20_000);
        assert_eq!(windows.iter().collect::<HashSet<_>>().len(), windows.len());
        assert!(windows.iter().all(|window| window.iter().filter(|&&level| level == 255).count() < 72));
    }
}
