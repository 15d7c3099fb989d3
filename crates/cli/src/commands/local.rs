//! `eigencut local`: the community around some nodes.

use std::path::PathBuf;

use anyhow::{Context, Result};
use cluster::local::{LocalMethod, LocalOptions, LocalSearch};
use formats::Table;

use crate::input::{Input, InputArgs};
use crate::options::one_of;
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    /// A table with a node in each row
    #[arg(long, value_name = "FILE")]
    seeds: PathBuf,
    /// Find a community for each seed alone, and add the column `seed`
    #[arg(long)]
    each: bool,
    /// Rank the nodes by personalised PageRank, or by the locally biased Fiedler vector
    #[arg(long, default_value_t, value_parser = one_of::<LocalMethod>(LocalMethod::NAMES))]
    method: LocalMethod,
    /// The chance that the walk returns to the seeds in each step
    #[arg(long, value_name = "P", default_value_t = LocalOptions::default().teleport)]
    teleport: f64,
    /// Push to this residual over degree, and take the best set of all [default: stop at the first clear valley]
    #[arg(long)]
    epsilon: Option<f64>,
    /// For fiedler: the least squared correlation with the seeds [default: chosen from PageRank's set]
    #[arg(long, value_name = "KAPPA")]
    correlation: Option<f64>,
    /// The most nodes in a community
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<()> {
    let Input { name, graph, ids, .. } = args.input.load(session)?;
    let seeds = formats::read_node_list(&session.open(&args.seeds)?, &ids)?;
    let &Args { method, teleport, epsilon, correlation, max_size, .. } = args;
    let options = LocalOptions { method, teleport, epsilon, correlation, max_size };

    session.monitor().phase("components");
    let search = LocalSearch::new(&graph);
    session.monitor().phase("search");
    let found = match args.each {
        true => search.around_each(&seeds, &options, session.monitor()),
        false => search.around(&seeds, &options, session.monitor()).map(|community| vec![community]),
    };
    let found = found.context(name)?;
    if let [only] = &found[..] {
        let (size, conductance, visited) = (only.nodes.len(), only.conductance, only.visited);
        session.say(format_args!("{size} nodes, conductance {conductance:.4}; nodes visited: {visited}"));
    }
    session.record("communities", &found);

    let members = found.iter().zip(&seeds).flat_map(|(community, &seed)| {
        community.nodes.iter().zip(&community.scores).map(move |(&node, &score)| (node, score, seed))
    });
    let rows: Vec<_> = members.collect();
    let table =
        Table::new(rows.len()).column("node", |row| ids.get(rows[row].0 as usize)).column("score", |row| rows[row].1);
    session.finish(&if args.each { table.column("seed", |row| ids.get(rows[row].2 as usize)) } else { table })
}
