//! Reads one corner of eight windows at a time. This is the innermost step of every scan.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

/// How many windows one vector holds.
pub(crate) const LANES: usize = 8;

/// The offsets of a feature's corners, with one bound that covers them all.
#[derive(Clone, Copy)]
pub(crate) struct Corners<const K: usize> {
    offsets: [u32; K],
    highest: u32,
}

impl<const K: usize> Corners<K> {
    pub(crate) fn new(offsets: [u32; K]) -> Self {
        Self { offsets, highest: offsets.into_iter().max().unwrap_or(0) }
    }
}

/// The sums of `N` times eight windows: all that a feature is measured on.
pub(crate) struct Lanes<'a, S: Simd, const N: usize> {
    pub(crate) simd: S,
    /// Each window's [norm](crate::integral::Integrals::norms), if the feature family is normalised.
    pub(crate) norms: [f32x8<S>; N],
    sums: [&'a [i32]; N],
    /// Each of `sums` has [`LANES`] entries from this offset on.
    highest: usize,
}

impl<'a, S: Simd, const N: usize> Lanes<'a, S, N> {
    /// Each eight spans `reach` entries of `sums` from its start.
    #[inline(always)]
    pub(crate) fn new(simd: S, sums: &'a [i32], starts: [usize; N], reach: usize, norms: [f32x8<S>; N]) -> Self {
        assert!(reach >= LANES);
        let mut spans = [sums; N];
        for n in 0..N {
            spans[n] = &sums[starts[n]..][..reach];
        }
        Self { simd, norms, sums: spans, highest: reach - LANES }
    }

    /// Corner `k` of each window of the `n`th eight.
    #[inline(always)]
    #[allow(unsafe_code, reason = "one bounds check for a feature, in place of one for each of its corners")]
    fn corner<const K: usize>(&self, n: usize, corners: &Corners<K>, k: usize) -> i32x8<S> {
        assert!(corners.highest as usize <= self.highest);
        let offset = corners.offsets[k] as usize;
        // SAFETY: `offset <= corners.highest <= self.highest`, and `new` gave each span `self.highest + LANES` entries.
        i32x8::from_slice(self.simd, unsafe { self.sums[n].get_unchecked(offset..offset + LANES) })
    }

    /// Corner `k` less corner `k + 1`.
    #[inline(always)]
    pub(crate) fn difference<const K: usize>(&self, n: usize, corners: &Corners<K>, k: usize) -> i32x8<S> {
        self.corner(n, corners, k) - self.corner(n, corners, k + 1)
    }
}
