//! From a column's values to byte codes, in vector lanes.

use fearless_simd::{f32x4, f32x8, i32x8, prelude::*};

use crate::Table;

/// Rows that share the loading of the edges.
const STRIP_ROWS: usize = 32;

/// Gives a value the code 0 if it is missing, and otherwise 1 plus the number of edges at or below it.
///
/// Training and batch scoring share it; it is no part of the stable interface.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Ladder {
    /// The edges in four quarters side by side. A value finds its quarter, and counts the rungs that it reaches there.
    rungs: Vec<[f32; 4]>,
}

impl Ladder {
    /// With the missing values and the bin above the last edge, this many edges use up the 256 codes.
    pub const MOST_EDGES: usize = 254;

    /// The most rows that are encoded at a time.
    pub const BLOCK_ROWS: usize = 256;

    /// Takes rising edges, up to [`Self::MOST_EDGES`].
    pub fn new(edges: &[f32]) -> Self {
        // Every value but NaN reaches minus infinity, and none reaches the padding.
        let edge =
            |index: usize| index.checked_sub(1).map_or(f32::NEG_INFINITY, |at| *edges.get(at).unwrap_or(&f32::NAN));
        let height = (edges.len() + 1).div_ceil(4);
        Self { rungs: (0..height).map(|rung| std::array::from_fn(|quarter| edge(quarter * height + rung))).collect() }
    }

    /// Writes the codes of one column of a block of up to [`Self::BLOCK_ROWS`] rows.
    #[inline(always)]
    pub fn encode<S: Simd>(&self, simd: S, block: &Table, column: usize, codes: &mut [u8]) {
        let (column, mut strip) = (block.column(column), [0.0; STRIP_ROWS]);
        let mut copy = None;
        let values = column.as_slice().unwrap_or_else(|| {
            let copy = &mut copy.insert([0.0; Self::BLOCK_ROWS])[..column.len()];
            (0..column.len()).for_each(|row| copy[row] = column[row]);
            copy
        });
        let ((strips, rest), (codes, last_codes)) = (values.as_chunks(), codes[..values.len()].as_chunks_mut());
        for (values, codes) in strips.iter().zip(codes) {
            *codes = self.codes(simd, values);
        }
        if !rest.is_empty() {
            strip[..rest.len()].copy_from_slice(rest);
            last_codes.copy_from_slice(&self.codes(simd, &strip)[..rest.len()]);
        }
    }

    #[inline(always)]
    fn codes<S: Simd>(&self, simd: S, strip: &[f32; STRIP_ROWS]) -> [u8; STRIP_ROWS] {
        let (mut values, mut codes) = ([f32x8::splat(simd, 0.0); 4], [i32x8::splat(simd, 0); 4]);
        // For each value, the bytes of a rung that hold its quarter's edge.
        let mut picks = [i32x8::splat(simd, i32::from_ne_bytes([0, 1, 2, 3])); 4];
        for vector in 0..4 {
            values[vector] = f32x8::from_slice(simd, &strip[8 * vector..][..8]);
            for &start in &self.rungs[0][1..] {
                let reached = values[vector].simd_ge(start).to_vector();
                codes[vector] += reached & self.rungs.len() as i32;
                picks[vector] += reached & 0x0404_0404;
            }
        }
        for rung in &self.rungs {
            let rung = f32x8::block_splat(f32x4::from_slice(simd, rung));
            for vector in 0..4 {
                let edges = rung.swizzle_dyn_within_blocks(picks[vector].to_bytes());
                codes[vector] -= values[vector].simd_ge(edges).to_vector();
            }
        }
        let [a, b, c, d] = codes;
        a.saturating_narrow(b).narrow(c.saturating_narrow(d)).to_bytes().to_array()
    }
}
