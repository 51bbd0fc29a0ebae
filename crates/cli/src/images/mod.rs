//! Commands on images.

mod detect;
mod eval;
mod model;
mod search;

use anyhow::Result;
use clap::Subcommand;

pub(crate) use self::model::{export, inspect};
use crate::Global;

#[derive(Subcommand)]
pub(crate) enum Command {
    Detect(detect::Detect),
    /// Train a detector, or score one against annotated images
    #[command(subcommand)]
    #[command(after_help = "Example:\n  skewboost cascade eval faces.model test.info")]
    Cascade(CascadeCommand),
}

#[derive(Subcommand)]
pub(crate) enum CascadeCommand {
    Eval(eval::Eval),
}

impl Command {
    pub(crate) fn run(self, global: &Global) -> Result<()> {
        match self {
            Self::Detect(command) => command.run(global),
            Self::Cascade(CascadeCommand::Eval(command)) => command.run(global),
        }
    }
}
