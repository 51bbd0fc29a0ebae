//! Describing a saved threshold.

use std::fmt;

use anyhow::Result;
use serde::Serialize;
use skewboost::threshold::{AdaptiveThreshold, Target, ThresholdModel};

use crate::Global;
use crate::console::{self, percent, rounded};

const CURVE_STEPS: u32 = 10;

#[derive(Serialize)]
pub(super) struct Description {
    method: String,
    target: Target,
    risk: Option<f64>,
    distances: bool,
    /// The threshold, if it is the same at every confidence.
    threshold: Option<f64>,
    /// Otherwise, the threshold across the fitted confidences.
    curve: Vec<CurvePoint>,
}

#[derive(Serialize)]
struct CurvePoint {
    confidence: f64,
    threshold: f64,
}

pub(super) fn describe(rule: &AdaptiveThreshold) -> Description {
    let confidences = rule.confidence_range().into_iter().flat_map(|(low, high)| {
        (0..=CURVE_STEPS).map(move |step| low + (high - low) * f64::from(step) / f64::from(CURVE_STEPS))
    });
    Description {
        method: rule.method().to_string(),
        target: rule.target(),
        risk: rule.risk(),
        distances: rule.takes_distances(),
        threshold: rule.confidence_range().is_none().then(|| rule.threshold_at(0.0)),
        curve: confidences
            .map(|confidence| CurvePoint { confidence, threshold: rule.threshold_at(confidence) })
            .collect(),
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "method   {}\ntarget   {}", self.method, self.target)?;
        match (self.risk, self.target) {
            (Some(risk), _) => write!(f, ", with a {} risk of missing it on new data", percent(risk))?,
            (None, Target::Far(_) | Target::Frr(_)) => write!(f, ", with no guarantee on new data")?,
            (None, _) => {}
        }
        write!(f, "\naccepts  {} ", if self.distances { "distances at or below" } else { "scores at or above" })?;
        match self.threshold {
            Some(threshold) => write!(f, "{threshold:?}, whatever the confidence"),
            None => write!(f, "a threshold that follows the confidence"),
        }
    }
}

/// Prints what a saved threshold does.
pub(crate) fn inspect(model: &ThresholdModel, global: &Global) -> Result<()> {
    #[derive(Serialize)]
    struct Inspection<'a> {
        kind: &'a str,
        score_column: &'a str,
        confidence_column: &'a str,
        #[serde(flatten)]
        rule: Description,
    }

    let ThresholdModel { score, confidence, rule, .. } = model;
    let (kind, rule) = (ThresholdModel::KIND, describe(rule));
    if global.json {
        return console::print_json(&Inspection { kind, score_column: score, confidence_column: confidence, rule });
    }
    console::print(format_args!("kind     {kind}\ncolumns  {score:?} and {confidence:?}\n{rule}"))?;
    if rule.curve.is_empty() {
        return Ok(());
    }
    let rows = rule.curve.iter().map(|point| vec![rounded(point.confidence), rounded(point.threshold)]);
    console::print(format_args!("\n{}", console::table(&["confidence", "threshold"], rows)))
}
