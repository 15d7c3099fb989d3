//! `eigencut graph`: the graph that the other commands would work on.

use formats::Table;

use crate::input::InputArgs;
use crate::plots::{PlotArgs, Subject};
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    #[command(flatten)]
    #[serde(flatten)]
    input: InputArgs,
    #[command(flatten)]
    #[serde(flatten)]
    plot: PlotArgs,
}

pub fn run(args: &Args, session: &Session) -> anyhow::Result<()> {
    args.plot.reserve(session)?;
    let input = args.input.load(session)?;
    args.plot.draw(Subject::of(&input), session)?;
    session.finish(&Table::of_edges(&input.graph, &input.ids))
}
