//! The state of a grid of windows on their way through a cascade.

use crate::lanes::LANES;

/// Windows in a row of a tile: one for each bit of a word.
pub(super) const COLUMNS: usize = u64::BITS as usize;

/// The most rows of windows in a tile. A tile's integral images then stay in a core's own cache.
pub(crate) const ROWS: usize = 128;

/// Eight windows side by side, of which at least the first is alive.
#[derive(Clone, Copy)]
pub(super) struct Run {
    row: u8,
    column: u8,
}

impl Run {
    #[inline(always)]
    pub(super) fn row(self) -> usize {
        self.row.into()
    }

    #[inline(always)]
    pub(super) fn column(self) -> usize {
        self.column.into()
    }
}

/// Rows have room for a run that starts in the last column.
#[derive(Default)]
pub(super) struct Tile {
    /// For each row, a bit for each window that no exit has dropped.
    pub(super) alive: Vec<u64>,
    pub(super) scores: Vec<[f64; COLUMNS + LANES]>,
    pub(super) norms: Vec<[f32; COLUMNS + LANES]>,
}

impl Tile {
    /// Starts again with this many windows, all alive.
    pub(super) fn reset(&mut self, columns: usize, rows: usize) {
        self.alive.clear();
        self.alive.resize(rows, u64::MAX >> (COLUMNS - columns));
        self.scores.resize(rows.max(self.scores.len()), [0.0; _]);
        self.norms.resize(rows.max(self.norms.len()), [0.0; _]);
    }

    /// Covers the living windows with as few runs as possible. Survivors come in clusters, so runs stay well filled.
    #[inline(always)]
    pub(super) fn cover(&self, runs: &mut Vec<Run>) {
        runs.clear();
        for (row, mut alive) in self.alive.iter().copied().enumerate() {
            while alive != 0 {
                let column = alive.trailing_zeros();
                runs.push(Run { row: row as u8, column: column as u8 });
                alive &= !(0xff << column);
            }
        }
    }

    /// The column, row and score of each living window.
    pub(super) fn survivors(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        self.alive.iter().zip(&self.scores).enumerate().flat_map(|(row, (&alive, scores))| {
            let without_lowest = |bits: &u64| Some(bits & bits.wrapping_sub(1));
            let columns = std::iter::successors(Some(alive), without_lowest).take_while(|&bits| bits != 0);
            columns.map(|bits| bits.trailing_zeros() as usize).map(move |column| (column, row, scores[column]))
        })
    }
}
