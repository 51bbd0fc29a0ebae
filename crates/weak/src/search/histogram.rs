//! The weight of each class at each code, for a group of features at once.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use rayon::prelude::*;

use super::leaves::Member;
use super::pool::Group;

/// Features in a group. Their sums for one code and class fill a cache line, and are scanned as one vector.
pub(super) const LANES: usize = 8;

/// Fewer members than this are not worth a second thread.
const MEMBERS_PER_TASK: usize = 16_384;

/// One sum for each feature of a group.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes(pub(super) [f64; LANES]);

/// For each class, the sums at each code.
#[derive(Clone, Default)]
pub(super) struct Histogram(pub(super) [Vec<Lanes>; 2]);

impl Histogram {
    /// Sets one class's sums to those of its members.
    pub(super) fn fill<F: Sync>(&mut self, class: usize, group: &Group<F>, members: &[Vec<Member>]) {
        let sums = &mut self.0[class];
        sums.clear();
        if members.len() > 1 && members.iter().map(Vec::len).sum::<usize>() > 2 * MEMBERS_PER_TASK {
            let halves = members.split_at(members.len() / 2);
            let mut parts = [(Self::default(), halves.0), (Self::default(), halves.1)];
            parts.par_iter_mut().for_each(|(part, members)| part.fill(class, group, members));
            sums.append(&mut parts[0].0.0[class]);
            add_scaled(sums, &parts[1].0.0[class], 1.0);
        } else {
            // Room for every byte spares the inner loop its bounds checks.
            let mut all = [Lanes::default(); 256];
            let accumulate = match group.features.len() {
                ..=2 => accumulate::<2>,
                3..=4 => accumulate::<4>,
                5..=6 => accumulate::<6>,
                _ => accumulate::<LANES>,
            };
            members.iter().for_each(|members| accumulate(&mut all, &group.codes, members));
            sums.extend_from_slice(&all[..group.bins]);
        }
    }

    /// Adds `other`, with a factor for each class.
    pub(super) fn add(&mut self, other: &Self, factors: [f64; 2]) {
        for ((sums, other), factor) in self.0.iter_mut().zip(&other.0).zip(factors) {
            sums.resize(other.len(), Lanes::default());
            add_scaled(sums, other, factor);
        }
    }

    pub(super) fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    /// The weight of each class at each code of one feature.
    pub(super) fn lane(&self, lane: usize) -> impl Iterator<Item = [f64; 2]> + Clone {
        self.0[0].iter().zip(&self.0[1]).map(move |(negative, positive)| [negative.0[lane], positive.0[lane]])
    }
}

/// Adds the members to the first `USED` lanes.
fn accumulate<const USED: usize>(sums: &mut [Lanes; 256], codes: &[[u8; LANES]], members: &[Member]) {
    let fetch = |member: Member| (u64::from_le_bytes(codes[member.sample as usize]), member.weight);
    let mut add = |(codes, weight): (u64, f64)| {
        (0..USED).for_each(|lane| sums[usize::from((codes >> (8 * lane)) as u8)].0[lane] += weight);
    };
    let (fours, rest) = members.as_chunks::<4>();
    for (index, four) in fours.iter().enumerate() {
        // On a large table, waiting for the codes would take longer than all the rest.
        if let Some(ahead) = fours.get(index + 12) {
            ahead.iter().for_each(|ahead| prefetch(codes.as_ptr().wrapping_add(ahead.sample as usize).cast()));
        }
        four.map(fetch).into_iter().for_each(&mut add);
    }
    rest.iter().copied().map(fetch).for_each(add);
}

/// Asks for the memory at an address to be cached, on processors that take such a hint.
#[inline(always)]
fn prefetch(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = Level::baseline().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
            }
        );
        hint(sse2, _address);
    }
}

fn add_scaled(sums: &mut [Lanes], other: &[Lanes], factor: f64) {
    dispatch!(Level::new(), simd => for (sum, other) in sums.iter_mut().zip(other) {
        (f64x8::from_slice(simd, &sum.0) + f64x8::from_slice(simd, &other.0) * factor).store_slice(&mut sum.0);
    });
}
