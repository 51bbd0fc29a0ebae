//! What `eval` reports about a system, as JSON and as a table.

use anyhow::Result;
use serde::Serialize;
use skewboost::metrics::{Criterion, Estimate, Roc};

use crate::console::{self, percent, rounded};

#[derive(Serialize)]
pub(super) struct Evaluation {
    name: String,
    positives: usize,
    negatives: usize,
    failures_to_acquire: usize,
    auc: f64,
    eer: f64,
    hull_eer: f64,
    /// Each of these three is null if there are too few trials to show its rate.
    #[serde(rename = "frr_at_far_0.01")]
    frr_at_far_1: Option<f64>,
    #[serde(rename = "frr_at_far_0.001")]
    frr_at_far_01: Option<f64>,
    #[serde(rename = "far_at_frr_0.01")]
    far_at_frr_1: Option<f64>,
    cllr: f64,
    min_cllr: f64,
    min_cost: f64,
    min_cost_threshold: f64,
    threshold: f64,
    frr: f64,
    far: f64,
    cost: f64,
    intervals: Intervals,
}

#[derive(Serialize)]
struct Intervals {
    auc: Estimate,
    eer: Estimate,
    #[serde(rename = "frr_at_far_0.01")]
    frr_at_far_1: Option<Estimate>,
    #[serde(rename = "frr_at_far_0.001")]
    frr_at_far_01: Option<Estimate>,
    #[serde(rename = "far_at_frr_0.01")]
    far_at_frr_1: Option<Estimate>,
    frr: Estimate,
    far: Estimate,
}

/// A system's scores, turned so that higher is more positive, and the threshold on them to report.
pub(super) struct System {
    pub(super) name: String,
    pub(super) roc: Roc,
    pub(super) failures: usize,
    pub(super) threshold: f64,
}

impl Evaluation {
    /// `as_given` turns a threshold back into the user's units.
    pub(super) fn new(system: &System, criterion: Criterion, as_given: impl Fn(f64) -> f64) -> Result<Self> {
        let roc = &system.roc;
        let (rates, best) = (roc.at(system.threshold), roc.at_min_cost(criterion)?);
        let intervals = Intervals {
            auc: roc.auc_estimate(),
            eer: roc.eer_estimate(),
            frr_at_far_1: roc.frr_at_far(0.01).ok(),
            frr_at_far_01: roc.frr_at_far(0.001).ok(),
            far_at_frr_1: roc.far_at_frr(0.01).ok(),
            frr: Estimate::of_rate(rates.frr, roc.positives().effective_count()),
            far: Estimate::of_rate(rates.far, roc.negatives().effective_count()),
        };
        Ok(Self {
            name: system.name.clone(),
            positives: roc.positives().count(),
            negatives: roc.negatives().count(),
            failures_to_acquire: system.failures,
            auc: intervals.auc.value,
            eer: intervals.eer.value,
            hull_eer: roc.hull_eer(),
            frr_at_far_1: intervals.frr_at_far_1.map(|estimate| estimate.value),
            frr_at_far_01: intervals.frr_at_far_01.map(|estimate| estimate.value),
            far_at_frr_1: intervals.far_at_frr_1.map(|estimate| estimate.value),
            cllr: roc.cllr(),
            min_cllr: roc.min_cllr(),
            min_cost: criterion.cost(best.rates, roc.positive_share()),
            min_cost_threshold: as_given(best.threshold),
            threshold: as_given(system.threshold),
            frr: rates.frr,
            far: rates.far,
            cost: criterion.cost(rates, roc.positive_share()),
            intervals,
        })
    }
}

/// A row for each measure, and for each system a column of values and one of their 95% intervals.
pub(super) fn table(systems: &[Evaluation], criterion: Criterion) -> String {
    let plain = |name: &str, value: fn(&Evaluation) -> String| {
        let cells = systems.iter().flat_map(|system| [value(system), String::new()]);
        [name.to_owned()].into_iter().chain(cells).collect()
    };
    let with_interval = |name: &str, estimate: fn(&Intervals) -> Option<Estimate>| {
        let cells = systems.iter().flat_map(|system| match estimate(&system.intervals) {
            Some(Estimate { value, low, high }) => [percent(value), format!("{} to {}", percent(low), percent(high))],
            None => ["too few".to_owned(), String::new()],
        });
        [name.to_owned()].into_iter().chain(cells).collect()
    };
    let mut rows =
        vec![plain("positives", |s| s.positives.to_string()), plain("negatives", |s| s.negatives.to_string())];
    if systems.iter().any(|system| system.failures_to_acquire > 0) {
        rows.push(plain("failures to acquire (left out)", |s| s.failures_to_acquire.to_string()));
    }
    let lambda = criterion.lambda();
    rows.extend([
        Vec::new(),
        // The threshold is printed in full, because users copy it.
        plain("threshold", |s| format!("{:?}", s.threshold)),
        with_interval("  FRR", |s| Some(s.frr)),
        with_interval("  FAR", |s| Some(s.far)),
        plain(&format!("  cost at λ = {lambda}"), |s| percent(s.cost)),
        Vec::new(),
        with_interval("AUC", |s| Some(s.auc)),
        with_interval("EER", |s| Some(s.eer)),
        plain("EER of the convex hull", |s| percent(s.hull_eer)),
        with_interval("FRR at FAR 1%", |s| s.frr_at_far_1),
        with_interval("FRR at FAR 0.1%", |s| s.frr_at_far_01),
        with_interval("FAR at FRR 1%", |s| s.far_at_frr_1),
        plain(&format!("lowest cost at λ = {lambda}"), |s| percent(s.min_cost)),
        plain("  near threshold", |s| rounded(s.min_cost_threshold)),
        plain("Cllr", |s| rounded(s.cllr)),
        plain("minCllr", |s| rounded(s.min_cllr)),
    ]);
    let names =
        systems.iter().flat_map(|system| [if systems.len() > 1 { &system.name } else { "value" }, "95% interval"]);
    console::table(&[""].into_iter().chain(names).collect::<Vec<_>>(), rows)
}
