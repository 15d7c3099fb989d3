//! `eigencut knn`: the nearest neighbours of each point.

use anyhow::Context;
use formats::{NodeIds, Table};
use graph_core::neighbors::nearest_neighbors;

use crate::points::{PointFileArgs, PointSet, SearchArgs, TransformArgs, describe};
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
    args.search.require_memory(points.len(), 24.0)?;
    let (neighbors, report) =
        nearest_neighbors(&points, count, &args.search.options(session), session.monitor()).context(name.clone())?;

    session.record("search", report);
    session.say(format_args!("{name}: {} points", points.len()));
    changes.extend(describe(&report, count, points.dimensions()));
    changes.iter().for_each(|change| session.say(format_args!("  {change}")));

    let (indices, distances, shape) = (neighbors.indices(), neighbors.distances(), [points.len(), count]);
    let table = Table::new(indices.len())
        .column("source", |row| ids.get(row / count))
        .column("target", |row| ids.get(indices[row] as usize))
        .column("distance", |row| distances[row]);
    let table = if ids == NodeIds::rows(points.len()) { table } else { table.id_array(&ids) };
    session.finish(&table.array("distances", &shape, distances).array("indices", &shape, indices))
}
