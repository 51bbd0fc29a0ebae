//! Complete trees that take a strip of rows down a level at a time, a byte for each row, in vector registers.

use std::marker::PhantomData;

use fearless_simd::{i8x32, mask8x32, prelude::*, u8x16, u8x32, u16x16};

use super::UNIT;

/// Each level costs as much as all above it, so further down it is quicker to walk row by row.
pub(super) const MOST_LEVELS: usize = 6;

pub(super) const STRIP_ROWS: usize = 32;

/// One input's codes on a strip of rows.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Strip(pub(super) [i8; STRIP_ROWS]);

/// A row goes right if its input is above `last_left`.
#[derive(Clone, Copy, Default)]
pub(super) struct Question {
    pub(super) input: u32,
    pub(super) last_left: i8,
}

/// Where a question's input starts among those of a strip, in bytes. Even one that wrapped is the start of an input no
/// later than its own. Offsets leave their [`Questions`] only through [`Rows::checked`].
struct Offset(u32);

/// What one vector shuffle can look up in.
type Bytes16 = [u8; 16];

fn in_sixteens(bytes: &[u8]) -> impl Iterator<Item = Bytes16> {
    bytes.chunks(16).map(|bytes| std::array::from_fn(|place| bytes.get(place).copied().unwrap_or(0)))
}

/// The questions of complete trees of one depth, tree by tree and level by level.
#[derive(Default)]
pub(super) struct Questions {
    inputs: Vec<Offset>,
    /// Each level starts a new entry.
    cuts: Vec<Bytes16>,
    largest_input: usize,
}

impl Questions {
    pub(super) fn push_level(&mut self, level: &[Question]) {
        for &Question { input, .. } in level {
            self.inputs.push(Offset(input.wrapping_mul(size_of::<Strip>() as u32)));
            self.largest_input = self.largest_input.max(input as usize);
        }
        self.cuts.extend(in_sixteens(&level.iter().map(|it| it.last_left.cast_unsigned()).collect::<Vec<_>>()));
    }

    /// The entries of `cuts` that this many levels take.
    const fn cuts(levels: usize) -> usize {
        levels + levels / 6
    }
}

/// Trees of one depth. A *bunch* of them shares one table of values, which has one for each combination of leaves.
#[derive(Default)]
pub(super) struct Run {
    pub(super) questions: Questions,
    /// Each bunch's values above its least, in units: all their first bytes, then their second, third and fourth.
    values: Vec<Bytes16>,
    /// The sum of the bunches' least values.
    base: f64,
}

impl Run {
    /// No tree's value may be further from zero, so that a bunch's range fits four bytes.
    pub(super) const LARGEST_VALUE: f64 = 31.0;

    /// This many bytes add up without overflow in 16 bits.
    pub(super) const MOST_BUNCHES: usize = 256;

    pub(super) const fn trees_per_bunch(levels: usize) -> usize {
        if levels <= 2 { 4 / levels } else { 1 }
    }

    /// Takes the values of the bunch whose questions were pushed last.
    pub(super) fn push_values(&mut self, values: &[f64]) {
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        for byte in 0..4 {
            let of_value = |value: &f64| (((value - least) / UNIT) as u32).to_le_bytes()[byte];
            self.values.extend(in_sixteens(&values.iter().map(of_value).collect::<Vec<_>>()));
        }
        self.base += least;
    }
}

/// The inputs of a strip of rows.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a, S> {
    pub(super) simd: S,
    pub(super) inputs: &'a [Strip],
}

/// Where a strip's rows have got to in a tree.
struct Descent<S: Simd> {
    /// Which rows went right at each level.
    turns: [mask8x32<S>; MOST_LEVELS],
    /// Each row's node among those of its level.
    places: i8x32<S>,
}

impl<S: Simd> Rows<'_, S> {
    /// The questions' inputs and cuts, once it is sure that the strip has every input.
    #[inline(always)]
    fn checked(self, questions: &Questions) -> (&[Offset], &[Bytes16]) {
        assert!(questions.largest_input < self.inputs.len());
        (&questions.inputs, &questions.cuts)
    }

    /// Adds the runs of each depth, from 1, to the rows' sums.
    #[inline(always)]
    pub(super) fn add_votes(self, runs: &[Vec<Run>; MOST_LEVELS], sums: &mut [f64]) {
        self.add::<1>(&runs[0], sums);
        self.add::<2>(&runs[1], sums);
        self.add::<3>(&runs[2], sums);
        self.add::<4>(&runs[3], sums);
        self.add::<5>(&runs[4], sums);
        self.add::<6>(&runs[5], sums);
    }

    /// Each row's place below one tree of [`MOST_LEVELS`].
    #[inline(always)]
    pub(super) fn places(self, questions: &Questions) -> [u8; STRIP_ROWS] {
        let (inputs, cuts) = self.checked(questions);
        let (inputs, cuts) = (&inputs[..(1 << MOST_LEVELS) - 1], &cuts[..Questions::cuts(MOST_LEVELS)]);
        self.descend::<MOST_LEVELS>(inputs, cuts).places.to_bytes().to_array()
    }

    #[inline(always)]
    fn add<const LEVELS: usize>(self, runs: &[Run], sums: &mut [f64]) {
        let (trees, nodes, cuts_per_tree) = (Run::trees_per_bunch(LEVELS), (1 << LEVELS) - 1, Questions::cuts(LEVELS));
        let entries = (1usize << LEVELS).div_ceil(16);
        for Run { questions, values, base } in runs {
            let (inputs, cuts) = self.checked(questions);
            // Bytes are added up in pairs. The upper bytes' sums are also kept apart, to take them out at the end.
            let (mut pairs, mut upper) = ([u16x16::splat(self.simd, 0); 4], [u16x16::splat(self.simd, 0); 4]);
            let bunches = inputs.chunks_exact(trees * nodes).zip(cuts.chunks_exact(trees * cuts_per_tree));
            for ((inputs, cuts), values) in bunches.zip(values.chunks_exact(4 * entries)) {
                let mut descent = self.descend::<LEVELS>(inputs, cuts);
                for tree in 1..trees {
                    let next = self.descend::<LEVELS>(&inputs[tree * nodes..], &cuts[tree * cuts_per_tree..]);
                    for _ in 0..LEVELS {
                        descent.places += descent.places;
                    }
                    descent.places += next.places;
                }
                for byte in 0..4 {
                    let bytes: u16x16<S> = descent.look_up(&values[byte * entries..][..entries]).bitcast();
                    pairs[byte] += bytes;
                    upper[byte] += bytes >> 8;
                }
            }
            let mut by_row = [[0; STRIP_ROWS]; 4];
            for byte in 0..4 {
                let (lower, upper) = (pairs[byte] - (upper[byte] << 8), upper[byte]);
                let (low, high) =
                    if cfg!(target_endian = "big") { upper.interleave(lower) } else { lower.interleave(upper) };
                low.combine(high).store_array(&mut by_row[byte]);
            }
            for (row, sum) in sums.iter_mut().take(STRIP_ROWS).enumerate() {
                let two =
                    |byte: usize| f64::from(i32::from(by_row[byte][row]) + 256 * i32::from(by_row[byte + 1][row]));
                *sum += (two(0) + 65536.0 * two(2)) * UNIT + base;
            }
        }
    }

    #[inline(always)]
    fn descend<const LEVELS: usize>(self, inputs: &[Offset], cuts: &[Bytes16]) -> Descent<S> {
        type Two = Below<Below<Root>>;
        let turns = [mask8x32::splat(self.simd, false); MOST_LEVELS];
        let mut descent = Descent { turns, places: i8x32::splat(self.simd, 0) };
        self.step::<Root, LEVELS>(&mut descent, inputs, cuts);
        self.step::<Below<Root>, LEVELS>(&mut descent, inputs, cuts);
        self.step::<Two, LEVELS>(&mut descent, inputs, cuts);
        self.step::<Below<Two>, LEVELS>(&mut descent, inputs, cuts);
        self.step::<Below<Below<Two>>, LEVELS>(&mut descent, inputs, cuts);
        self.step::<Below<Below<Below<Two>>>, LEVELS>(&mut descent, inputs, cuts);
        descent
    }

    /// Takes the rows through the level `L`, if the tree has it.
    #[inline(always)]
    fn step<L: Level, const LEVELS: usize>(self, descent: &mut Descent<S>, inputs: &[Offset], cuts: &[Bytes16]) {
        if L::DEPTH < LEVELS {
            let cuts = match L::DEPTH {
                0 => u8x32::splat(self.simd, cuts[0][0]),
                depth => descent.look_up(&cuts[Questions::cuts(depth)..Questions::cuts(depth + 1)]),
            };
            let goes_right = L::codes(self, &descent.turns, inputs, 0).simd_gt(cuts.cast_signed());
            descent.turns[L::DEPTH] = goes_right;
            descent.places = descent.places + descent.places - goes_right.to_vector();
        }
    }
}

impl<S: Simd> Descent<S> {
    /// Each row's byte in a table of 16, 32 or 64, which has one for each place.
    #[inline(always)]
    fn look_up(&self, table: &[Bytes16]) -> u8x32<S> {
        match table {
            [a, b, c, d] => self.turns[0].select(self.either(1, c, d), self.either(1, a, b)),
            [a, b] => self.either(0, a, b),
            _ => shuffle(&table[0], self.places),
        }
    }

    #[inline(always)]
    fn either(&self, level: usize, left: &Bytes16, right: &Bytes16) -> u8x32<S> {
        self.turns[level].select(shuffle(right, self.places & 15), shuffle(left, self.places & 15))
    }
}

#[inline(always)]
fn shuffle<S: Simd>(table: &Bytes16, places: i8x32<S>) -> u8x32<S> {
    u8x32::block_splat(u8x16::from_slice(places.simd, table)).swizzle_dyn_within_blocks(places.to_bytes())
}

/// A level as a type, so that the work on it unrolls.
trait Level {
    const DEPTH: usize;

    /// Each row's code for the question that its turns lead to, this far below `node`. The children of node n are
    /// 2n + 1 and 2n + 2.
    fn codes<S: Simd>(rows: Rows<S>, turns: &[mask8x32<S>], inputs: &[Offset], node: usize) -> i8x32<S>;
}

struct Root;
struct Below<L>(PhantomData<L>);

impl Level for Root {
    const DEPTH: usize = 0;

    #[inline(always)]
    fn codes<S: Simd>(rows: Rows<S>, _: &[mask8x32<S>], inputs: &[Offset], node: usize) -> i8x32<S> {
        #[expect(unsafe_code, reason = "bounds checks would double the kernel's instructions")]
        // SAFETY: `inputs` comes from `Rows::checked`, so each is the start of one of the rows' inputs.
        let strip = unsafe { &*rows.inputs.as_ptr().byte_add(inputs[node].0 as usize) };
        i8x32::from_slice(rows.simd, &strip.0)
    }
}

impl<L: Level> Level for Below<L> {
    const DEPTH: usize = L::DEPTH + 1;

    #[inline(always)]
    fn codes<S: Simd>(rows: Rows<S>, turns: &[mask8x32<S>], inputs: &[Offset], node: usize) -> i8x32<S> {
        let left = L::codes(rows, &turns[1..], inputs, 2 * node + 1);
        turns[0].select(L::codes(rows, &turns[1..], inputs, 2 * node + 2), left)
    }
}
