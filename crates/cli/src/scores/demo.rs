//! The part of `skewboost demo` that shows an adaptive threshold.

use std::path::Path;

use anyhow::Result;
use serde_json::json;
use skewboost::store::Output;
use skewboost::threshold::{AdaptiveThreshold, Method, Simulation, Target};

use super::fit;
use crate::Global;
use crate::console::{self, percent};
use crate::outputs::write_whole;

/// Fits an adaptive and a constant threshold to simulated scores, compares them on new ones, and draws them in `dir`.
pub(crate) fn demo(dir: &Path, global: &Global) -> Result<()> {
    let path = dir.join("threshold.svg");
    let output = Output::create(&path)?;
    let trials = Simulation::Paper.trials(10_000, global.seed)?;
    let new_trials = Simulation::Paper.trials(100_000, global.seed.wrapping_add(1))?;

    let settings = AdaptiveThreshold::for_target(Target::EqualError);
    let (adaptive, constant) = (settings.fit(&trials)?, settings.method(Method::Constant).fit(&trials)?);
    let (adjusted, unadjusted) = (adaptive.roc(&new_trials)?, constant.roc(&new_trials)?);
    write_whole(output, fit::figure(&new_trials, [(&adaptive, &adjusted), (&constant, &unadjusted)]))?;

    let results = [("constant", unadjusted.at(0.0)), ("adaptive", adjusted.at(0.0))];
    if global.json {
        return console::print_json(&json!({ "constant": results[0].1, "adaptive": results[1].1, "figure": path }));
    }
    let rows = results.map(|(name, rates)| vec![name.into(), percent(rates.frr), percent(rates.far)]);
    console::print(format_args!(
        "A threshold that follows each score's confidence, on simulated scores that it has not seen:\n{}\nFigure: {}",
        console::table(&["threshold", "FRR", "FAR"], rows),
        path.display()
    ))
}
