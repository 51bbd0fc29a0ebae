//! `skewboost demo`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use crate::{Global, console, images, scores, tables};

/// See it work on made-up data: what λ trades, what an adaptive threshold gains, and a detector trained from scratch
#[derive(Args)]
#[command(after_help = "Example:
  skewboost demo")]
pub(crate) struct Demo {
    /// The folder for the data and the pictures
    #[arg(default_value = "skewboost-demo")]
    dir: PathBuf,
}

impl Demo {
    pub(crate) fn run(self, global: &Global) -> Result<()> {
        std::fs::create_dir_all(&self.dir).with_context(|| format!("cannot make {}", self.dir.display()))?;
        for part in [tables::demo, scores::demo, images::demo] {
            part(&self.dir, global)?;
            console::print("")?;
        }
        Ok(())
    }
}
