//! A model in a few lines.

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;
use skewboost::boost::{Bias, Criterion, ErrorRates, Method, OnlineSettings, Settings, StopReason};
use skewboost::threshold::Target;
use skewboost::{AnyLearner, TableModel};

use crate::Global;
use crate::choices::Balancing;
use crate::console::{self, percent};

#[derive(Serialize)]
pub(crate) struct Summary<'a> {
    kind: &'static str,
    features: &'a [String],
    label: &'a str,
    positive: &'a str,
    confidence: Option<&'a str>,
    /// Whether the threshold moves with the confidence.
    adaptive: bool,
    learner: AnyLearner,
    weak_classifiers: usize,
    settings: Settings,
    target: Target,
    /// The λ whose best threshold this model has.
    implied_lambda: Option<f64>,
    #[serde(flatten)]
    batch: Option<Batch>,
    online: Option<Online>,
    held_out: Option<ErrorRates>,
}

#[derive(Serialize)]
struct Batch {
    positives: usize,
    negatives: usize,
    folds: usize,
    stop: StopReason,
    bias: Bias,
}

#[derive(Serialize)]
struct Online {
    samples: u64,
    #[serde(flatten)]
    settings: OnlineSettings,
}

impl<'a> Summary<'a> {
    pub(crate) fn of(TableModel { columns, record, pipeline, online }: &'a TableModel) -> Self {
        let implied_lambda = pipeline.classifier.implied_lambda(record.settings.criterion).ok();
        Self {
            kind: TableModel::KIND,
            features: &columns.features,
            label: &columns.label,
            positive: &columns.spelling.positive,
            confidence: columns.confidence.as_deref(),
            adaptive: pipeline.threshold.as_ref().is_some_and(|threshold| threshold.confidence_range().is_some()),
            learner: record.learner,
            weak_classifiers: pipeline.classifier.model().terms().len(),
            settings: record.settings,
            target: record.target,
            implied_lambda: implied_lambda.filter(|_| pipeline.threshold.is_none()),
            batch: record.batch.as_ref().map(|batch| {
                let [negatives, positives] = batch.class_sizes;
                Batch { positives, negatives, folds: batch.folds, stop: batch.stop, bias: batch.bias }
            }),
            online: online.as_ref().map(|online| Online { samples: online.samples(), settings: online.settings() }),
            held_out: record.held_out,
        }
    }

    pub(crate) fn print(&self, global: &Global) -> Result<()> {
        if global.json { console::print_json(self) } else { console::print(self) }
    }

    fn boosting(&self) -> String {
        let Settings { method, balancing, shrinkage, criterion, .. } = self.settings;
        let balancing = Balancing::from(balancing).to_possible_value().map(|name| name.get_name().to_owned());
        let mut parts = vec![match method {
            Some(Method::LeastSquares) => "least squares".into(),
            Some(Method::Gentle) => format!("gentle votes, balancing {}", balancing.unwrap_or_default()),
            _ => format!("discrete votes, balancing {}", balancing.unwrap_or_default()),
        }];
        parts.extend(
            shrinkage.filter(|&shrinkage| shrinkage < 1.0).map(|shrinkage| format!("shrinkage {shrinkage:.2}")),
        );
        let weighing = if matches!(criterion, Criterion::Rates { .. }) { "rates" } else { "risk" };
        parts.push(format!("{weighing} criterion, λ = {}", criterion.lambda()));
        parts.join(", ")
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { features, label, positive, learner, weak_classifiers, target, .. } = self;
        let mut lines = vec![
            ("model", format!("{learner}: {weak_classifiers}; features: {}", features.len())),
            ("positive", format!("{label} = {positive}")),
            ("boosting", self.boosting()),
        ];
        if let Some(Batch { positives, negatives, stop, bias, .. }) = &self.batch {
            lines.push(("trained", format!("on {positives} positive and {negatives} negative rows; {stop}")));
            lines.push(("bias", bias.to_string()));
        }
        if *target != Target::Cost(self.settings.criterion) {
            let implied = self.implied_lambda.filter(|_| !matches!(target, Target::Cost(_)));
            let implied = implied.map(|lambda| format!(", as at λ = {}", console::rounded(lambda)));
            lines.push(("target", format!("{target}{}", implied.unwrap_or_default())));
        }
        if let Some(column) = self.confidence {
            let how = if self.adaptive { "follows" } else { "is constant, as it gains nothing from" };
            lines.push(("threshold", format!("{how} the column {column:?}")));
        }
        if let Some(Online { samples, settings }) = &self.online {
            let forgetting = settings.half_life.map(|rows| format!(", with a half-life of {rows}"));
            lines.push(("online", format!("has learned from {samples} rows{}", forgetting.unwrap_or_default())));
        }
        lines.extend(self.held_out.map(|rates| ("held out", rates_text(rates))));
        f.write_str(&console::fields(lines))
    }
}

pub(super) fn rates_text(ErrorRates { frr, far }: ErrorRates) -> String {
    format!("FRR {}, FAR {}", percent(frr), percent(far))
}
