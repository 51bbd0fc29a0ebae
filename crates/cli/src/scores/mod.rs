//! Commands on scores.

mod apply;
mod demo;
mod eval;
mod evaluation;
mod fit;
mod input;
mod model;

use anyhow::Result;
use clap::Subcommand;

pub(crate) use self::demo::demo;
pub(crate) use self::model::inspect;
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
