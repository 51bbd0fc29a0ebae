//! Commands on scores.

use anyhow::Result;
use clap::Subcommand;

use crate::Global;

#[derive(Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self, _global: &Global) -> Result<()> {
        match self {}
    }
}
