//! `eigencut info`: what a file holds.

use formats::{Cell, Table};

use crate::input::{Input, InputArgs};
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
    let input = args.input.load_quietly(session)?;
    let Input { graph, changes, .. } = &input;
    session.monitor().phase("components");
    let sizes = graph.components().sizes;
    let mut degrees: Vec<_> = graph.offsets().windows(2).map(|row| row[1] - row[0]).collect();
    degrees.sort_unstable();
    let nodes = graph.node_count();
    let mut facts: Vec<(&str, Cell)> = vec![
        ("nodes", nodes.into()),
        ("edges", graph.edge_count().into()),
        ("components", sizes.len().into()),
        ("largest component", sizes[0].into()),
        ("isolated nodes", degrees.partition_point(|&degree| degree == 0).into()),
        ("smallest degree", degrees[0].into()),
        ("median degree", degrees[nodes / 2].into()),
        ("mean degree", (graph.targets().len() as f64 / nodes as f64).into()),
        ("largest degree", degrees[nodes - 1].into()),
        ("weighted", if graph.weights().is_some() { "yes" } else { "no" }.into()),
    ];
    if let Some(weights) = graph.weights() {
        facts.push(("smallest weight", weights.iter().copied().fold(f64::INFINITY, f64::min).into()));
        facts.push(("largest weight", weights.iter().copied().fold(0.0, f64::max).into()));
        facts.push(("total weight", (weights.iter().sum::<f64>() / 2.0).into()));
    }
    facts.extend(changes.iter().map(|change| ("reading", Cell::Text(change))));
    args.plot.draw(Subject::of(&input), session)?;
    session.finish(&Table::new(facts.len()).column("property", |row| facts[row].0).column("value", |row| facts[row].1))
}
