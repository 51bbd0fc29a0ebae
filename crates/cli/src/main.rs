//! The `skewboost` binary: arguments, progress and printing.

mod choices;
mod console;
mod decisions;
mod demo;
mod images;
mod models;
mod outputs;
mod scores;
mod tables;
mod target;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

/// Decisions whose two errors cost differently: asymmetric boosting, detector cascades and adaptive thresholds.
#[derive(Parser)]
#[command(name = "skewboost", version)]
#[command(after_help = "New here? Run `skewboost demo`. Each command's --help has an example.")]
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
    Demo(demo::Demo),
    #[command(flatten)]
    Tables(tables::Command),
    #[command(flatten)]
    Scores(scores::Command),
    #[command(flatten)]
    Images(images::Command),
    Retune(models::Retune),
    Inspect(models::Inspect),
    Export(models::Export),
    /// Print a script that lets your shell complete commands and options
    #[command(after_help = "Example:\n  source <(skewboost completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn run() -> Result<()> {
    let matches = Cli::command().get_matches();
    let Cli { command, global } = Cli::from_arg_matches(&matches)?;
    outputs::refuse_clashes(&matches)?;
    // The main thread joins the pool, so that short parallel steps need no hand-over between threads.
    rayon::ThreadPoolBuilder::new()
        .num_threads(global.threads.map_or(0, usize::from))
        .use_current_thread()
        .build_global()?;
    match command {
        Command::Demo(command) => command.run(&global),
        Command::Tables(command) => command.run(&global),
        Command::Scores(command) => command.run(&global),
        Command::Images(command) => command.run(&global),
        Command::Retune(command) => command.run(&global),
        Command::Inspect(command) => command.run(&global),
        Command::Export(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "skewboost", &mut script);
            console::print(String::from_utf8(script)?)
        }
    }
}

fn main() -> ExitCode {
    match run() {
        Err(error) if !console::is_closed_pipe(&error) => {
            console::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
