//! Commands on scores.

mod apply;
mod demo;
mod eval;
mod evaluation;
mod fit;
mod input;
mod model;
mod target;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use skewboost::store::Output;

pub(crate) use self::demo::demo;
pub(crate) use self::model::{export, inspect};
use crate::Global;

#[derive(Subcommand)]
pub(crate) enum Command {
    Eval(Box<eval::Eval>),
    /// Fit or apply a threshold that adapts to a confidence value
    #[command(subcommand)]
    #[command(after_help = "Example:
  skewboost threshold fit dev.csv --far 0.001 -o rule.model
  skewboost threshold apply rule.model new.csv")]
    Threshold(Threshold),
}

#[derive(Subcommand)]
pub(crate) enum Threshold {
    Fit(Box<fit::Fit>),
    Apply(apply::Apply),
}

impl Command {
    pub(crate) fn run(self, global: &Global) -> Result<()> {
        match self {
            Self::Eval(command) => command.run(global),
            Self::Threshold(Threshold::Fit(command)) => command.run(global),
            Self::Threshold(Threshold::Apply(command)) => command.run(global),
        }
    }
}

/// Keeps a forgotten name from turning the next argument, a score file, into a figure.
fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    if text.to_lowercase().ends_with(".svg") { Ok(text.into()) } else { Err("figures are SVG; end the name in .svg") }
}

fn save_figure(mut output: Output, svg: &str) -> Result<()> {
    output.write_all(svg.as_bytes())?;
    Ok(output.commit()?)
}

/// A score or a confidence to four significant digits.
fn rounded(value: f64) -> String {
    let short = format!("{value:.3e}").parse().unwrap_or(value) + 0.0;
    if short == 0.0 || (1e-4..1e9).contains(&short.abs()) { short.to_string() } else { format!("{short:e}") }
}
