//! `eigencut knn`: the nearest neighbours of each point.

use std::path::PathBuf;

use anyhow::Context;
use formats::{Header, NodeIds, PointFormat, Table};
use graph_core::neighbors::nearest_neighbors;

use crate::options::one_of;
use crate::points::{PointArgs, PointSet, SearchArgs, describe};
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Input")]
pub struct Args {
    /// A table of points, plain or compressed, or - for standard input
    #[arg(long, value_name = "FILE")]
    points: PathBuf,
    /// The format, where content and extension do not tell it
    #[arg(long, value_name = "F", value_parser = one_of::<PointFormat>(PointFormat::NAMES))]
    format: Option<PointFormat>,
    /// Whether the first row names the columns
    #[arg(long, default_value_t, value_parser = one_of::<Header>(Header::NAMES))]
    header: Header,
    #[command(flatten)]
    #[serde(flatten)]
    reading: PointArgs,
    #[command(flatten)]
    #[serde(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args, session: &Session) -> anyhow::Result<()> {
    session.monitor().phase("read");
    let PointSet { name, points, ids, mut changes, .. } =
        args.reading.load(&args.points, args.format, args.header, session)?;
    let count = args.search.neighbors as usize;
    args.search.require_memory(points.len(), 24.0)?;
    let (neighbors, report) =
        nearest_neighbors(&points, count, &args.search.options(session), session.monitor()).context(name.clone())?;

    session.record("input", serde_json::json!({ "file": name, "points": points.len(), "changes": changes }));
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
