//! Stored windows, interleaved eight at a time, so that the scanner's own arithmetic measures features on them.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8};

use crate::integral::{Integrals, Layout};
use crate::lanes::{LANES, Lanes};
use crate::{Grey, Size};

/// The upright sums and the norms of eight windows.
#[derive(Clone)]
pub(crate) struct Patches {
    window: Size,
    sums: Box<[i32]>,
    norms: [f32; LANES],
}

impl Patches {
    /// Eight blank windows.
    pub(crate) fn new(window: Size) -> Self {
        Self { window, sums: vec![0; Self::layout(window).reach()].into(), norms: [0.0; LANES] }
    }

    /// The layout to place features in.
    pub(crate) fn layout(window: Size) -> Layout {
        Layout::interleaved(window)
    }

    /// Puts an image of the window's size in one lane. A blank one gets the norm 0.
    pub(crate) fn set(&mut self, lane: usize, patch: Grey, level: Level, scratch: &mut Integrals) {
        let single = Layout::image(self.window, 1, 1, false);
        scratch.fill(level, patch, &single, true);
        let rows = self.sums.as_chunks_mut::<LANES>().0.chunks_exact_mut(self.window.width + 1);
        for (row, sums) in rows.zip(scratch.sums.chunks(single.stride())) {
            row.iter_mut().zip(sums).for_each(|(corner, &sum)| corner[lane] = sum);
        }
        let mut norm = [0.0];
        scratch.norms(&single, 0, &mut norm);
        self.norms[lane] = if norm[0].is_finite() { norm[0] } else { 0.0 };
    }

    /// What [`Family::measure`](crate::features::Family::measure) takes.
    #[inline(always)]
    pub(crate) fn lanes<S: Simd>(&self, simd: S) -> Lanes<'_, S, 1> {
        Lanes::new(simd, &self.sums, [0], self.sums.len(), [f32x8::load_array(simd, self.norms)])
    }
}
