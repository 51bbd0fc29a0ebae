//! Stored windows, interleaved so that the scanner's own arithmetic measures a feature on many of them at once.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use rayon::prelude::*;

use crate::features::Family;
use crate::integral::{Integrals, Layout};
use crate::lanes::{LANES, Lanes};
use crate::{Grey, Size};

/// The pixels of one window, row by row.
pub(crate) type Patch = Arc<[u8]>;

/// Windows in a block. One corner of them all is then a few whole cache lines.
const BLOCK: usize = 64;

/// The memory that a window takes as a [`Patch`] and among [`Patches`].
pub(super) fn bytes_per_sample(window: Size) -> usize {
    window.area() + size_of::<i32>() * (window.width + 1) * (window.height + 1)
}

/// The upright sums and the norms of some windows.
pub(crate) struct Patches {
    layout: Layout,
    level: Level,
    blocks: Vec<Block>,
}

struct Block {
    /// For each corner, the sum in each window.
    sums: Vec<[i32; BLOCK]>,
    /// A blank window has the norm 0.
    norms: [f32; BLOCK],
}

impl Patches {
    pub(crate) fn new<F: Family>(window: Size, patches: &[Patch]) -> Self {
        let level = Level::new();
        let block = |(pixels, integrals): &mut (Vec<_>, Integrals), patches: &[Patch]| {
            interleave(window, patches, pixels);
            let sums = dispatch!(level, _ => integrate(window, pixels));
            Block { sums, norms: if F::NORMALISED { norms(window, patches, level, integrals) } else { [1.0; BLOCK] } }
        };
        let blocks = patches.par_chunks(BLOCK).map_init(Default::default, block).collect();
        Self { layout: Layout::interleaved(window, BLOCK), level, blocks }
    }

    /// Writes a byte for each window from `first` on, which is a multiple of 64: `code` of the feature's value.
    pub(crate) fn code<F: Family>(&self, feature: &F, first: usize, out: &mut [u8], code: impl Fn(f32) -> u8) {
        let (placed, reach) = (feature.place(&self.layout), self.layout.reach());
        dispatch!(self.level, simd => for (block, out) in self.blocks[first / BLOCK..].iter().zip(out.chunks_mut(BLOCK)) {
            let (mut starts, mut norms) = ([0; BLOCK / LANES], [f32x8::splat(simd, 1.0); _]);
            for (n, eight) in block.norms.as_chunks::<LANES>().0.iter().enumerate() {
                (starts[n], norms[n]) = (n * LANES, f32x8::load_array_ref(simd, eight));
            }
            let lanes = Lanes::new(simd, block.sums.as_flattened(), starts, reach, norms);
            let (mut values, mut codes) = ([0.0; BLOCK], [0; BLOCK]);
            for (value, slot) in F::measure(&placed, &lanes).iter().zip(values.chunks_exact_mut(LANES)) {
                value.store_slice(slot);
            }
            for (slot, value) in codes.iter_mut().zip(values) {
                *slot = code(value);
            }
            out.copy_from_slice(&codes[..out.len()]);
        });
    }
}

/// For each pixel, its level in each window.
fn interleave(window: Size, patches: &[Patch], pixels: &mut Vec<[u8; BLOCK]>) {
    pixels.resize(window.area(), [0; BLOCK]);
    for (lane, patch) in patches.iter().enumerate().take(BLOCK) {
        pixels.iter_mut().zip(patch.iter()).for_each(|(levels, &level)| levels[lane] = level);
    }
}

#[inline(always)]
fn integrate(window: Size, pixels: &[[u8; BLOCK]]) -> Vec<[i32; BLOCK]> {
    let stride = window.width + 1;
    let mut sums = Vec::with_capacity(stride * (window.height + 1));
    sums.resize(stride, [0; BLOCK]);
    for row in pixels.chunks_exact(window.width) {
        let mut running = [0; BLOCK];
        sums.push(running);
        for levels in row {
            let mut corner = sums[sums.len() - stride];
            for lane in 0..BLOCK {
                running[lane] += i32::from(levels[lane]);
                corner[lane] += running[lane];
            }
            sums.push(corner);
        }
    }
    sums
}

fn norms(window: Size, patches: &[Patch], level: Level, integrals: &mut Integrals) -> [f32; BLOCK] {
    let (layout, mut norms) = (Layout::image(window, 1, 1, false), [0.0; BLOCK]);
    for (norm, patch) in norms.chunks_mut(1).zip(patches) {
        if let Ok(image) = Grey::new(patch, window) {
            integrals.fill(level, image, &layout, true);
            integrals.norms(&layout, 0, norm);
        }
    }
    norms.map(|norm| if norm.is_finite() { norm } else { 0.0 })
}
