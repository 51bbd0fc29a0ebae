//! The `skewboost` binary: arguments, progress and printing.

mod console;
mod images;
mod scores;
mod tables;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

/// Decisions whose two errors cost differently: asymmetric boosting, detector cascades and adaptive thresholds.
#[derive(Parser)]
#[command(name = "skewboost", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

/// Options that mean the same for every command.
#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
struct Global {
    /// Threads to use [default: one per core]. Results do not depend on it
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Seed of every random choice
    #[arg(long, global = true, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Print results as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Tables(tables::Command),
    #[command(flatten)]
    Scores(scores::Command),
    #[command(flatten)]
    Images(images::Command),
}

fn run(Cli { command, global }: Cli) -> Result<()> {
    // The main thread joins the pool, so that short parallel steps need no hand-over between threads.
    rayon::ThreadPoolBuilder::new()
        .num_threads(global.threads.map_or(0, usize::from))
        .use_current_thread()
        .build_global()?;
    match command {
        Command::Tables(command) => command.run(&global),
        Command::Scores(command) => command.run(&global),
        Command::Images(command) => command.run(&global),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Err(error) if !console::is_closed_pipe(&error) => {
            console::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
