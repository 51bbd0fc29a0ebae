//! Figures of the scores themselves.

use skewboost_metrics::{Distribution, ErrorRates, Roc};
use skewboost_threshold::Trials;

use crate::axis::{Axis, Scale};
use crate::chart::{BLACK, BLUE, Chart, RED, Series, Style, looks};

const MAX_DOTS_PER_CLASS: usize = 700;
const CURVE_STEPS: u32 = 200;
/// This share of each class may lie beyond each end of an axis, so that outliers do not squash the rest.
const TAIL: f64 = 0.002;

/// A histogram of each class, with a line at the threshold if there is one.
///
/// With `distances`, the ROC and the threshold are of negated distances, and the figure shows the distances again.
pub fn distributions(roc: &Roc, threshold: Option<f64>, distances: bool) -> String {
    let (label, sign) = label_and_sign(distances);
    let classes = [("negatives", RED, roc.negatives()), ("positives", BLUE, roc.positives())];
    let edges = bin_edges(roc);
    let histogram = |(name, colour, class): (_, _, &Distribution)| {
        let tops = edges.array_windows().flat_map(|&[from, to]| {
            let share = class.share_below(to) - class.share_below(from);
            [(from, share), (to, share)]
        });
        let outline = [(edges[0], 0.0)].into_iter().chain(tops).chain([(edges[edges.len() - 1], 0.0)]);
        Series { name, colour, style: Style::Filled, points: outline.map(|(x, y)| (sign * x, y)).collect() }
    };
    let mut series = Vec::from(classes.map(histogram));
    let top = 1.05 * series.iter().flat_map(|series| &series.points).map(|point| point.1).fold(0.0, f64::max);
    series.extend(threshold.map(|threshold| threshold_line(sign * threshold, top)));
    let x = Axis::spanning(label, Scale::Linear, edges.iter().map(|edge| sign * edge));
    let y = Axis::spanning("Share of the class", Scale::Linear, [0.0, top]).in_percent();
    Chart { title: "Distributions", x, y, series }.to_svg()
}

/// FAR and FRR, on a log axis, against the threshold. The arguments are those of [`distributions`].
pub fn rates_by_threshold(roc: &Roc, threshold: Option<f64>, distances: bool) -> String {
    let (label, sign) = label_and_sign(distances);
    let x = Axis::spanning(label, Scale::Linear, bin_edges(roc).iter().map(|edge| sign * edge));
    let curve = |name, colour, rate: fn(ErrorRates) -> f64| Series {
        name,
        colour,
        style: Style::Line,
        points: trace(&x, |at| rate(roc.at(sign * at))),
    };
    let mut series = vec![curve("FAR", RED, |rates| rates.far), curve("FRR", BLUE, |rates| rates.frr)];
    series.extend(threshold.map(|threshold| threshold_line(sign * threshold, 2.0)));
    let lowest = 1.0 / roc.positives().count().max(roc.negatives().count()).min(10_000) as f64;
    let y = Axis::spanning("Error rate", Scale::Log, [lowest, 1.1]).in_percent();
    Chart { title: "Error rates by threshold", x, y, series }.to_svg()
}

/// Named threshold curves over a sample of the trials. Each curve gives the threshold at a confidence, as
/// [`AdaptiveThreshold::threshold_at`](skewboost_threshold::AdaptiveThreshold::threshold_at) does.
pub fn thresholds(trials: &Trials, curves: &[(&str, impl Fn(f64) -> f64)]) -> String {
    let dots = |(name, colour, positive, class): (_, _, bool, &Distribution)| {
        let all = trials.confidences().iter().copied().zip(trials.scores().iter().copied()).zip(trials.labels());
        let own = all.filter(|&(_, &label)| label == positive).map(|(point, _)| point);
        let points = own.step_by(class.count().div_ceil(MAX_DOTS_PER_CLASS)).collect();
        Series { name, colour, style: Style::Dots, points }
    };
    let roc = trials.roc();
    let mut series =
        Vec::from([("negatives", RED, false, roc.negatives()), ("positives", BLUE, true, roc.positives())].map(dots));
    let axis = |label, coordinate: fn(&(f64, f64)) -> f64| {
        let mut values: Vec<f64> = series.iter().flat_map(|series| &series.points).map(coordinate).collect();
        values.sort_unstable_by(f64::total_cmp);
        let outliers = (TAIL * values.len() as f64) as usize;
        let (low, high) = (values[outliers], values[values.len() - 1 - outliers]);
        Axis::spanning(label, Scale::Linear, [low - 0.02 * (high - low), high + 0.02 * (high - low)])
    };
    let x = axis("Confidence", |point| point.0);
    let y = axis(label_and_sign(trials.are_distances()).0, |point| point.1);

    for ((name, threshold_at), (colour, style)) in curves.iter().zip(looks()) {
        series.push(Series { name, colour, style, points: trace(&x, threshold_at) });
    }
    Chart { title: "Threshold by confidence", x, y, series }.to_svg()
}

fn label_and_sign(distances: bool) -> (&'static str, f64) {
    if distances { ("Distance", -1.0) } else { ("Score", 1.0) }
}

fn threshold_line(at: f64, top: f64) -> Series<'static> {
    Series { name: "threshold", colour: BLACK, style: Style::Dashed, points: vec![(at, 0.0), (at, top)] }
}

/// The points of a function from one end of the axis to the other.
fn trace(x: &Axis, function: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
    let places = (0..=CURVE_STEPS).map(|step| x.value_at(f64::from(step) / f64::from(CURVE_STEPS)));
    places.map(|at| (at, function(at))).collect()
}

/// Even bins over the bulk of the scores. Whole-number scores get bins of whole widths, which avoids a comb.
fn bin_edges(roc: &Roc) -> Vec<f64> {
    let classes = [roc.negatives(), roc.positives()];
    let shares = [TAIL, 0.1, 0.5, 0.9, 1.0 - TAIL];
    let mut landmarks = classes.iter().flat_map(|class| shares.map(|share| class.quantile(share)));
    let bulk = Axis::spanning("", Scale::Linear, landmarks.clone());
    let (low, span) = (bulk.value_at(0.0), bulk.value_at(1.0) - bulk.value_at(0.0));
    let bins = (classes[0].count().min(classes[1].count()) as f64).sqrt().clamp(20.0, 60.0);
    let (start, width) = if landmarks.all(|score| score.fract() == 0.0) {
        (low - 0.5, (span / bins).ceil())
    } else {
        (low, span / bins * (1.0 + 1e-9))
    };
    let count = ((low + span - start) / width).min(bins) as u32 + 1;
    (0..=count).map(|bin| start + width * f64::from(bin)).collect()
}
