//! `eigencut score`: the objectives of a given partition.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use cluster::{Agreement, Scores, UNCLUSTERED};
use formats::{Cell, NodeIds, NodeValues, Table};

use crate::input::{Input, InputArgs};
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    /// A table of node and cluster, with a row for every node; -1 means no cluster
    #[arg(long, value_name = "FILE")]
    clusters: PathBuf,
    /// A table of node and true class, for NMI and ARI over the nodes that it lists
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<()> {
    let Input { graph, ids, .. } = args.input.load(session)?;
    let NodeValues { values, names, .. } = read(&args.clusters, &ids, session)?;
    if let Some(node) = values.iter().position(Option::is_none) {
        bail!(
            "{}: node {} has no row; give every node a cluster, or -1 for none, or use --largest-component",
            args.clusters.display(),
            ids.get(node)
        );
    }
    let label = |place: u32| if names[place as usize] == "-1" { UNCLUSTERED } else { place };
    let labels: Vec<u32> = values.into_iter().flatten().map(label).collect();

    session.monitor().phase("scores");
    let scores = Scores::new(&graph, &labels);
    session.record("scores", scores);
    let mut rows: Vec<(&str, Cell)> = vec![
        ("clusters", scores.clusters.into()),
        ("unclustered", scores.unclustered.into()),
        ("largest_share", scores.largest_share.into()),
        ("mincut", scores.mincut.into()),
        ("ratiocut", scores.ratiocut.into()),
        ("ncut", scores.ncut.into()),
        ("minmaxcut", scores.minmaxcut.into()),
        ("conductance", scores.conductance.into()),
        ("modularity", scores.modularity.into()),
    ];
    if let Some(path) = &args.truth {
        let truth = read(path, &ids, session)?.values;
        let (found, known): (Vec<u32>, Vec<u32>) =
            labels.iter().zip(truth).filter_map(|(&label, class)| Some((label, class?))).unzip();
        ensure!(known.len() > 1 || labels.len() == 1, "{}: one node's class is too few to compare", path.display());
        session.say_count("nodes without a class, left out of NMI and ARI", labels.len() - known.len());
        let agreement = Agreement::new(&found, &known);
        session.record("agreement", agreement);
        rows.extend([("nmi", agreement.nmi.into()), ("ari", agreement.ari.into())]);
    }
    session.finish(&Table::new(rows.len()).column("measure", |row| rows[row].0).column("value", |row| rows[row].1))
}

fn read(path: &Path, ids: &NodeIds, session: &Session) -> Result<NodeValues> {
    let table = formats::read_node_values(&session.open(path)?, ids)?;
    session.say_count(format_args!("{}: rows that name no node, left out", path.display()), table.unknown_nodes);
    Ok(table)
}
