//! Figures of one kind of error against another.

use skewboost_metrics::{ErrorRates, Roc};

use crate::axis::{Axis, Scale};
use crate::chart::{BLUE, Chart, RED, Series, Style, looks};

/// Tied scores join two points by a straight line, which a curved axis bends. It is drawn in this many pieces.
const PIECES: u32 = 32;

/// The share of positives accepted against the FAR on a log axis, for each named system.
pub fn roc(systems: &[(&str, &Roc)]) -> String {
    let x =
        Axis::spanning("False acceptance rate", Scale::Log, [lowest_rate(systems, |roc| roc.negatives().count()), 1.0]);
    let y = Axis::spanning("Positives accepted (1 − FRR)", Scale::Linear, [0.0, 1.01]);
    let series = curves(systems, |rates| (rates.far, 1.0 - rates.frr));
    Chart { title: "ROC", x: x.in_percent(), y: y.in_percent(), series }.to_svg()
}

/// The detection error trade-off: FRR against FAR on probit axes, for each named system.
pub fn det(systems: &[(&str, &Roc)]) -> String {
    let highest = if systems.iter().any(|(_, roc)| roc.eer() > 0.25) { 0.95 } else { 0.75 };
    let axis = |label, lowest| Axis::spanning(label, Scale::Probit, [lowest, highest]).in_percent();
    let x = axis("False acceptance rate", lowest_rate(systems, |roc| roc.negatives().count()));
    let y = axis("False rejection rate", lowest_rate(systems, |roc| roc.positives().count()));
    let series = curves(systems, |rates| (rates.far, rates.frr));
    Chart { title: "Detection error trade-off", x, y, series }.to_svg()
}

/// FRR and FAR against λ, given the rates at each λ in any order.
pub fn lambda_sweep(lambdas: &[f64], rates: &[ErrorRates]) -> String {
    let series = |name, colour, rate: fn(&ErrorRates) -> f64| {
        let mut points: Vec<_> = lambdas.iter().copied().zip(rates.iter().map(rate)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Series { name, colour, style: Style::Marked, points }
    };
    let highest = rates.iter().map(|rates| rates.frr.max(rates.far)).fold(1e-3, f64::max);
    Chart {
        title: "Error rates by λ",
        x: Axis::spanning(
            "λ: the weight of a false rejection",
            Scale::Log,
            lambdas.iter().flat_map(|l| [l / 1.3, l * 1.3]),
        ),
        y: Axis::spanning("Error rate", Scale::Linear, [-0.02 * highest, 1.05 * highest]).in_percent(),
        series: vec![series("FRR", BLUE, |rates| rates.frr), series("FAR", RED, |rates| rates.far)],
    }
    .to_svg()
}

/// A detector's recall against its number of false positives, in the order of a falling threshold.
pub fn recall(false_positives: &[usize], recall: &[f64]) -> String {
    let most = false_positives.iter().copied().fold(10, usize::max) as f64;
    let mut points: Vec<_> = false_positives.iter().map(|&count| count as f64).zip(recall.iter().copied()).collect();
    points.extend(points.last().map(|&(_, recall)| (most, recall)));
    Chart {
        title: "Objects found",
        x: Axis::spanning("False positives", Scale::Linear, [-0.01 * most, most]),
        y: Axis::spanning("Recall", Scale::Linear, [0.0, 1.01]).in_percent(),
        series: vec![Series { name: "", colour: BLUE, style: Style::Line, points }],
    }
    .to_svg()
}

/// The power of ten at or above the smallest rate that a class of any system can show.
fn lowest_rate(systems: &[(&str, &Roc)], count: impl Fn(&Roc) -> usize) -> f64 {
    let most = systems.iter().map(|(_, roc)| count(roc)).fold(100, usize::max);
    0.1f64.powi(most.ilog10() as i32)
}

fn curves<'a>(systems: &[(&'a str, &Roc)], point: impl Fn(ErrorRates) -> (f64, f64)) -> Vec<Series<'a>> {
    let curve = |(&(name, roc), (colour, style)): (&(&'a str, &Roc), _)| {
        let outline = roc.outline();
        let rates = outline.array_windows().flat_map(|[from, to]| between(from.rates, to.rates));
        Series { name, colour, style, points: rates.map(&point).collect() }
    };
    systems.iter().zip(looks()).map(curve).collect()
}

fn between(from: ErrorRates, to: ErrorRates) -> impl Iterator<Item = ErrorRates> {
    let is_long = |from: f64, to: f64| (to - from).abs() > 0.03 * from.max(to);
    let slopes = from.frr != to.frr && from.far != to.far;
    let pieces = if slopes && (is_long(from.frr, to.frr) || is_long(from.far, to.far)) { PIECES } else { 1 };
    (0..=pieces).map(move |piece| {
        // The pieces are shortest at the ends, where the axes stretch most.
        let share = (std::f64::consts::FRAC_PI_2 * f64::from(piece) / f64::from(pieces)).sin().powi(2);
        let blend = |from: f64, to: f64| from * (1.0 - share) + to * share;
        ErrorRates { frr: blend(from.frr, to.frr), far: blend(from.far, to.far) }
    })
}
