//! Commands on images.

mod demo;
mod detect;
mod eval;
mod model;
mod search;
mod train;

use anyhow::Result;
use clap::Subcommand;

pub(crate) use self::demo::demo;
pub(crate) use self::model::{detector_in, inspect};
use crate::Global;

#[derive(Subcommand)]
pub(crate) enum Command {
    Detect(detect::Detect),
    /// Train a detector, or score one against annotated images
    #[command(subcommand)]
    #[command(after_help = "Examples:
  skewboost cascade train --positives crops/ --backgrounds scenery/ -o faces.model
  skewboost cascade eval faces.model test.info")]
    Cascade(CascadeCommand),
}

#[derive(Subcommand)]
pub(crate) enum CascadeCommand {
    Train(train::Train),
    Eval(eval::Eval),
}

impl Command {
    pub(crate) fn run(self, global: &Global) -> Result<()> {
        match self {
            Self::Detect(command) => command.run(global),
            Self::Cascade(CascadeCommand::Train(command)) => command.run(global),
            Self::Cascade(CascadeCommand::Eval(command)) => command.run(global),
        }
    }
}
