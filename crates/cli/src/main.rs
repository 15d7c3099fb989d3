//! The `eigencut` program: arguments, progress and printing. The libraries do the work.

mod columns;
mod commands;
mod examples;
mod files;
mod input;
mod models;
mod options;
mod plots;
mod progress;
mod session;
mod status;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use commands::Command;
use options::CommonArgs;
use session::Session;

/// Reuses freed memory and asks for huge pages. Page faults are otherwise a third of the time on a large sparse graph.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Eigenpairs and clusters of large graphs.
#[derive(Parser, serde::Serialize)]
#[command(name = "eigencut", version)]
#[command(after_help = "Exit status: 0 done, 1 bad input, 2 wrong usage, 3 not converged.")]
struct Arguments {
    #[command(subcommand)]
    #[serde(flatten)]
    command: Command,
    #[command(flatten)]
    #[serde(flatten)]
    common: CommonArgs,
}

fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let session = Session::start(&arguments.common, arguments.command.segments_an_image())?;
    session.record("options", arguments);
    arguments.command.run(&session)
}

fn main() -> ExitCode {
    let matches = examples::added_to(Arguments::command()).get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Err(error) = run(&arguments) else { return ExitCode::SUCCESS };
    // With standard error closed, the status is all that can be told.
    let _ = writeln!(std::io::stderr(), "error: {error:#}");
    status::of(&error)
}
