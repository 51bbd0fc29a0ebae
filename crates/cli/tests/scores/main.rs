//! The commands on scores, run as a user runs them.

mod eval;
mod real_scores;
mod threshold;

use std::fmt::Write;
use std::fs;
use std::process::Output;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use skewboost::threshold::Simulation;
use tempfile::TempDir;

/// A folder to run commands in.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| fs::write(folder.0.path().join(name), text).unwrap());
        folder
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &str, input: &str) -> Output {
        cargo_bin_cmd!("skewboost").current_dir(&self.0).args(arguments.split(' ')).write_stdin(input).output().unwrap()
    }

    #[track_caller]
    fn pipe(&self, input: &str, arguments: &str) -> String {
        let output = self.run(arguments, input);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn stdout(&self, arguments: &str) -> String {
        self.pipe("", arguments)
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("{arguments} --json"))).unwrap()
    }

    /// What a command that ends with this status says on standard error.
    #[track_caller]
    fn message(&self, status: i32, arguments: &str) -> String {
        let output = self.run(arguments, "");
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{message}");
        message
    }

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
