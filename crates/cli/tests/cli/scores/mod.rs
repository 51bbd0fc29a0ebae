//! The commands on scores.

mod eval;
mod real_scores;
mod threshold;

use std::fmt::Write;

use serde_json::Value;
use skewboost::threshold::Simulation;

use crate::Folder;

impl Folder {
    /// Evaluates a saved threshold's decisions on a file.
    #[track_caller]
    fn evaluate(&self, model: &str, scores: &str) -> Value {
        let decisions = self.stdout(&format!("threshold apply {model} {scores}"));
        serde_json::from_str(&self.pipe(&decisions, "eval - --json")).unwrap()
    }
}

/// The paper's simulation as CSV, with each score multiplied by `sign`.
fn simulated(header: &str, per_class: usize, seed: u64, sign: f64) -> String {
    let trials = Simulation::Paper.trials(per_class, seed).unwrap();
    let mut text = format!("{header}\n");
    for ((&label, score), confidence) in trials.labels().iter().zip(trials.scores()).zip(trials.confidences()) {
        writeln!(text, "{},{},{confidence}", u8::from(label), sign * score).unwrap();
    }
    text
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}
