//! `eigencut graph`: the graph that the other commands would work on.

use formats::Table;

use crate::input::InputArgs;
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    #[command(flatten)]
    #[serde(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, session: &Session) -> anyhow::Result<()> {
    let input = args.input.load(session)?;
    session.finish(&Table::of_edges(&input.graph, &input.ids))
}
