//! Commands on tables of features.

mod demo;
mod inspect;
mod options;
mod predict;
mod summary;
mod sweep;
mod train;
mod update;

use anyhow::Result;
use clap::Subcommand;

pub(crate) use self::demo::demo;
pub(crate) use self::inspect::{DataOptions, inspect};
pub(crate) use self::summary::Summary;
use crate::Global;

#[derive(Subcommand)]
pub(crate) enum Command {
    Train(Box<train::Train>),
    Predict(predict::Predict),
    Sweep(sweep::Sweep),
    Update(update::Update),
}

impl Command {
    pub(crate) fn run(self, global: &Global) -> Result<()> {
        match self {
            Self::Train(command) => command.run(global),
            Self::Predict(command) => command.run(global),
            Self::Sweep(command) => command.run(global),
            Self::Update(command) => command.run(global),
        }
    }
}
