//! One column, with a normal density for each class.

use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use skewboost_data::Table;

use crate::error::check_length;
use crate::{Child, Classifier, Column, Error, Fit, Node, Round, Search, Setup, Test, Tree, WeakLearner};

/// This share of a column's variance is added to each class's, so that a class with one value has a density.
const VARIANCE_FLOOR: f64 = 1e-3;

/// Fewer cells than this are not worth a second thread.
const CELLS_PER_TASK: usize = 1 << 14;

/// Fits a weighted normal density to each class in each column, and keeps the column whose densities err least.
///
/// Unlike a stump, it can find a class that lies on both sides of the other. Missing values get the vote of the class
/// that has more of them. Infinities do not count towards the densities, and get the vote of their tail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gaussian;

/// Votes for the class with the higher weighted density in one column.
///
/// Two normal densities cross at most twice, so the rule is kept as a [tree](Classifier::as_tree) of those two cuts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GaussianRule(Tree);

impl Classifier for GaussianRule {
    #[inline]
    fn vote(&self, row: &[f32]) -> f32 {
        self.0.vote(row)
    }

    fn columns(&self) -> Vec<(usize, f64)> {
        self.0.nodes().iter().map(|node| (node.feature.0, 0.5)).collect()
    }

    fn as_tree(&self) -> Option<&Tree> {
        Some(&self.0)
    }
}

/// The finite values that one class has in one column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Normal {
    pub(crate) weight: f64,
    pub(crate) mean: f64,
    pub(crate) variance: f64,
}

/// Where two densities cross, and which class wins below, between and above those cuts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Zones {
    cuts: [f32; 2],
    positive: [bool; 3],
    missing_positive: bool,
}

impl Zones {
    /// `missing_lead` is by how much the positives outweigh the negatives among the missing values.
    pub(crate) fn new([negative, positive]: [Normal; 2], missing_lead: f64) -> Self {
        let majority = positive.weight > negative.weight;
        let missing_positive = if missing_lead == 0.0 { majority } else { missing_lead > 0.0 };
        // The middle zone of a single cut is empty, which leaves it free for the missing values.
        let one_cut = |cut, below, above| ([cut; 2], [below, missing_positive, above]);
        let (cuts, positive) = match crossings(negative, positive) {
            Some(([low, high], between)) => match (low.is_finite(), high.is_finite()) {
                (true, true) => ([low, high], [!between, between, !between]),
                (true, false) => one_cut(low, !between, between),
                (false, true) => one_cut(high, between, !between),
                (false, false) => one_cut(0.0, majority, majority),
            },
            None => one_cut(0.0, majority, majority),
        };
        Self { cuts, positive, missing_positive }
    }

    #[inline]
    pub(crate) fn is_positive(&self, value: f32) -> bool {
        let zone = usize::from(value >= self.cuts[0]) + usize::from(value >= self.cuts[1]);
        if value.is_nan() { self.missing_positive } else { self.positive[zone] }
    }

    pub(crate) fn rule(&self, column: usize) -> GaussianRule {
        let node = |threshold, missing_left, children| Node {
            feature: Column(column),
            test: Test::Below { threshold, missing_left },
            children,
        };
        let nodes = vec![
            node(self.cuts[0], self.positive[0] == self.missing_positive, [Child::Leaf(0), Child::Node(1)]),
            node(self.cuts[1], true, [Child::Leaf(1), Child::Leaf(2)]),
        ];
        GaussianRule(Tree::new(nodes, self.positive.map(sign).to_vec()).expect("the shape is fixed and valid"))
    }
}

pub(crate) fn sign(positive: bool) -> f32 {
    if positive { 1.0 } else { -1.0 }
}

/// The two values at which the weighted densities are equal, and whether the positives win between them.
fn crossings(negative: Normal, positive: Normal) -> Option<([f32; 2], bool)> {
    let gap = positive.mean - negative.mean;
    let spread = (negative.variance + positive.variance) / 2.0 + gap * gap / 4.0;
    if !(negative.weight > 0.0 && positive.weight > 0.0 && spread > 0.0) {
        return None;
    }
    // The log ratio of the densities is a·t² + b·t + c, with t counted in units of `scale` from the negatives' mean.
    let scale = spread.sqrt();
    let [v0, v1] = [negative, positive].map(|class| class.variance / spread + VARIANCE_FLOOR);
    let (a, b) = (0.5 / v0 - 0.5 / v1, gap / scale / v1);
    let c = (positive.weight / negative.weight * (v0 / v1).sqrt()).ln() - 0.5 * b * b * v1;
    let discriminant = b * b - 4.0 * a * c;
    (discriminant > 0.0).then(|| {
        let q = -0.5 * (b + discriminant.sqrt().copysign(b));
        let [first, second] = [q / a, c / q].map(|root| (negative.mean + scale * root) as f32);
        ([first.min(second), first.max(second)], a < 0.0)
    })
}

/// A typical finite value. Sums of squares are taken around it, where outliers and offsets cost them no digits.
pub(crate) fn typical(values: impl Iterator<Item = f32>) -> f32 {
    let mut first: Vec<f32> = values.filter(|value| value.is_finite()).take(255).collect();
    first.sort_unstable_by(f32::total_cmp);
    first.get(first.len() / 2).copied().unwrap_or(0.0)
}

/// The values of a column on the rows that carry weight.
pub(crate) fn present<'a>(table: &'a Table, column: usize, setup: &'a Setup) -> impl Iterator<Item = f32> {
    let weights = setup.targets.weights();
    let rows = table.column(column).into_iter().enumerate();
    rows.filter(move |&(row, _)| weights.is_none_or(|weights| weights[row] > 0.0)).map(|(_, &value)| value)
}

impl WeakLearner for Gaussian {
    type Classifier = GaussianRule;

    fn prepare<'a>(
        &'a self,
        table: &'a Table,
        setup: &Setup,
    ) -> Result<Box<dyn Search<Classifier = GaussianRule> + 'a>, Error> {
        check_length("rows", table.nrows(), setup.targets.len())?;
        let copy = |column| Values {
            lanes: in_lanes(table.column(column).iter().copied()),
            centre: typical(present(table, column, setup)).into(),
            all_finite: table.column(column).iter().all(|value| value.is_finite()),
        };
        let columns = (0..table.ncols()).into_par_iter().map(copy).collect();
        Ok(Box::new(GaussianSearch { columns, rows: table.nrows() }))
    }
}

struct GaussianSearch {
    columns: Vec<Values>,
    rows: usize,
}

impl Search for GaussianSearch {
    type Classifier = GaussianRule;

    fn fit(&mut self, round: &Round) -> Result<Fit<GaussianRule>, Error> {
        round.check(self.rows)?;
        let mut signed = vec![[0.0; 4]; self.rows.div_ceil(4)];
        let rows = signed.as_flattened_mut().par_iter_mut().zip(round.weights).zip(round.labels);
        rows.with_min_len(CELLS_PER_TASK)
            .for_each(|((signed, weight), &label)| *signed = weight * [-1.0, 1.0][usize::from(label)]);
        let fit_column = |values: &Values| {
            dispatch!(Level::new(), simd => if values.all_finite {
                values.fit::<_, true>(simd, &signed)
            } else {
                values.fit::<_, false>(simd, &signed)
            })
        };
        let columns = self.columns.par_iter().with_min_len(CELLS_PER_TASK.div_ceil(self.rows));
        let fitted: Vec<(Zones, f64)> = columns.map(fit_column).collect();
        let best = fitted.iter().enumerate().min_by(|(_, a), (_, b)| b.1.total_cmp(&a.1));
        let (column, (zones, _)) = best.ok_or(skewboost_data::Error::NoFeatures)?;
        let values = &self.columns[column].lanes.as_flattened()[..self.rows];
        let votes: Vec<f32> =
            values.par_iter().with_min_len(CELLS_PER_TASK).map(|&value| sign(zones.is_positive(value))).collect();
        Fit::from_votes(zones.rule(column), &votes, round)
    }
}

/// The items in fours, with zeros at the end.
fn in_lanes(items: impl ExactSizeIterator<Item = f32>) -> Vec<[f32; 4]> {
    let mut lanes = vec![[0.0; 4]; items.len().div_ceil(4)];
    lanes.as_flattened_mut().iter_mut().zip(items).for_each(|(lane, item)| *lane = item);
    lanes
}

/// A copy of one column. Its methods take each row's weight, negated for a negative.
struct Values {
    lanes: Vec<[f32; 4]>,
    centre: f64,
    all_finite: bool,
}

impl Values {
    /// The column's zones, and their lead. With `FINITE` it spares the checks for other values.
    #[inline(always)]
    fn fit<S: Simd, const FINITE: bool>(&self, simd: S, signed: &[[f64; 4]]) -> (Zones, f64) {
        let zones = self.zones::<S, FINITE>(simd, signed);
        (zones, self.accepted_lead::<S, FINITE>(simd, &zones, signed))
    }

    #[inline(always)]
    fn zones<S: Simd, const FINITE: bool>(&self, simd: S, signed: &[[f64; 4]]) -> Zones {
        let zero = f64x4::splat(simd, 0.0);
        let (mut sums, mut missing_lead) = ([[zero; 3]; 2], zero);
        for (values, signed) in self.lanes.iter().zip(signed) {
            let (mut offset, mut signed) = (widen(simd, values) - self.centre, f64x4::from_slice(simd, signed));
            if !FINITE {
                missing_lead += offset.is_nan().select(signed, zero);
                let finite = offset.abs().simd_lt(f64::INFINITY);
                (offset, signed) = (finite.select(offset, zero), finite.select(signed, zero));
            }
            let positive = signed.max(zero);
            for (sums, weight) in sums.iter_mut().zip([positive - signed, positive]) {
                sums[0] += weight;
                sums[1] += weight * offset;
                sums[2] += weight * offset * offset;
            }
        }
        let normal = |sums: [f64x4<S>; 3]| {
            let [weight, first, second] = sums.map(|sum| sum.as_slice().iter().sum::<f64>());
            let mean = first / weight;
            Normal { weight, mean: self.centre + mean, variance: (second / weight - mean * mean).max(0.0) }
        };
        Zones::new(sums.map(normal), missing_lead.as_slice().iter().sum())
    }

    /// By how much the positives outweigh the negatives where `zones` accepts. The larger, the less the error.
    #[inline(always)]
    fn accepted_lead<S: Simd, const FINITE: bool>(&self, simd: S, zones: &Zones, signed: &[[f64; 4]]) -> f64 {
        let zero = f64x4::splat(simd, 0.0);
        let [low, high] = zones.cuts.map(f64::from);
        // The leads of all values that are not missing, of those from each cut on, and of the missing ones.
        let mut leads = [zero; 4];
        for (values, signed) in self.lanes.iter().zip(signed) {
            let (values, signed) = (widen(simd, values), f64x4::from_slice(simd, signed));
            let missing = if FINITE { zero } else { values.is_nan().select(signed, zero) };
            leads[0] += signed - missing;
            leads[1] += values.simd_ge(low).select(signed, zero);
            leads[2] += values.simd_ge(high).select(signed, zero);
            leads[3] += missing;
        }
        let [all, from_low, from_high, missing] = leads.map(|lead| lead.as_slice().iter().sum::<f64>());
        let leads = [all - from_low, from_low - from_high, from_high, missing];
        let accepted = leads.into_iter().zip(zones.positive.into_iter().chain([zones.missing_positive]));
        accepted.filter(|&(_, positive)| positive).map(|(lead, _)| lead).sum()
    }
}

#[inline(always)]
fn widen<S: Simd>(simd: S, values: &[f32; 4]) -> f64x4<S> {
    f64x4::from_slice(simd, &[values[0].into(), values[1].into(), values[2].into(), values[3].into()])
}
