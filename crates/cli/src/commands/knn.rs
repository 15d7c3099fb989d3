//! `eigencut knn`: the nearest neighbours of each point.

use anyhow::Context;
use formats::{Job, NodeIds, Table};
use graph_core::neighbors::nearest_neighbors;

use crate::input::{PointFileArgs, PointSet, SearchArgs, TransformArgs, describe_search};
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    #[command(flatten)]
    #[serde(flatten)]
    file: PointFileArgs,
    #[command(flatten)]
    #[serde(flatten)]
    transform: TransformArgs,
    #[command(flatten)]
    #[serde(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args, session: &Session) -> anyhow::Result<()> {
    let PointSet { name, points, ids, mut changes, .. } = args.transform.apply(args.file.load(session)?, session)?;
    let count = args.search.neighbors as usize;
    Job::Neighbors(count).require_memory(points.len()).context(name.clone())?;
    let (neighbors, report) =
        nearest_neighbors(&points, count, &args.search.options(session), session.monitor()).context(name.clone())?;

    session.record("search", report);
    session.say(format_args!("{name}: {} points", points.len()));
    changes.extend(describe_search(&report, count, points.dimensions()));
    session.say_details(&changes);

    let (indices, distances, shape) = (neighbors.indices(), neighbors.distances(), [points.len(), count]);
    let table = Table::new(indices.len())
        .column("source", |row| ids.get(row / count))
        .column("target", |row| ids.get(indices[row] as usize))
        .column("distance", |row| distances[row]);
    let table = if ids == NodeIds::rows(points.len()) { table } else { table.id_array(&ids) };
    session.finish(&table.array("distances", &shape, distances).array("indices", &shape, indices))
}
