//! `eigencut distance`: distances of pairs, or the nodes nearest to one.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cluster::diffusion::{Approximation, DistanceKind, DistanceOptions, Distances, Nearest, Way, distances, nearest};
use formats::Table;

use crate::input::{Input, InputArgs};
use crate::options::one_of;
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    /// A table with a pair of nodes in each row
    #[arg(long, value_name = "FILE", required_unless_present = "from", conflicts_with = "from")]
    pairs: Option<PathBuf>,
    /// List the nodes nearest to this one, in place of pairs
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    from: Option<String>,
    /// How many nodes --from lists
    #[arg(long, value_name = "K", default_value = "10", conflicts_with = "pairs")]
    nearest: NonZeroUsize,
    /// Which distance
    #[arg(long, default_value_t, value_parser = one_of::<DistanceKind>(DistanceKind::NAMES))]
    kind: DistanceKind,
    /// The steps of the diffusion distance [default: the time of `embed --dims 10`]
    #[arg(long, value_name = "T")]
    time: Option<u64>,
    /// Truncate the diffusion distance to so many dimensions [default: exact]
    #[arg(long, value_name = "D")]
    dims: Option<NonZeroUsize>,
    /// Estimate many pairs by random projections, 99 of 100 within this relative error
    #[arg(long, value_name = "ERROR", conflicts_with = "dims")]
    sketch: Option<f64>,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<()> {
    let Input { name, graph, ids, .. } = args.input.load(session)?;
    let approximation = match (args.dims, args.sketch) {
        (Some(dimensions), _) => Approximation::Truncated(dimensions.get()),
        (_, Some(error)) => Approximation::Sketch(error),
        _ => Approximation::Exact,
    };
    let options = DistanceOptions { kind: args.kind, time: args.time, approximation, seed: session.common.seed };
    let (pairs, values, time) = if let Some(path) = &args.pairs {
        let pairs = formats::read_node_pairs(&session.open(path)?, &ids)?;
        let found = distances(&graph, &pairs, &options, session.monitor()).context(name)?;
        describe(&found, args.sketch, session);
        (pairs, found.values, found.time)
    } else {
        let id = args.from.as_deref().unwrap_or_default();
        let from = ids.finder()(id).with_context(|| format!("--from {id} is not a node of {name}"))?;
        let Nearest { nodes, values, time, measured, undecided } =
            nearest(&graph, from, args.nearest.get(), &options, session.monitor()).context(name)?;
        session.say(format_args!("nodes measured: {measured}"));
        if undecided > 0 {
            session.say(format_args!("warning: {undecided} more are about as near and were not measured"));
        }
        session.record("search", serde_json::json!({ "measured": measured, "undecided": undecided }));
        (nodes.into_iter().map(|node| [from, node]).collect(), values, time)
    };
    if let Some(time) = time {
        session.say(format_args!("time: {time}"));
        session.record("time", time);
    }
    let end = |row: usize, end: usize| ids.get(pairs[row][end] as usize);
    let table = Table::new(pairs.len()).column("u", |row| end(row, 0)).column("v", |row| end(row, 1));
    session.finish(&table.column("distance", |row| values[row]))
}

fn describe(found: &Distances, sketch: Option<f64>, session: &Session) {
    for &(way, count) in &found.ways {
        session.say(format_args!("pairs by {way}: {count}"));
        if let Some(error) = sketch.filter(|_| way == Way::Sketch) {
            session.say(format_args!("about 99 of 100 lie within {error} of the exact value, relatively"));
        }
    }
    session.record("ways", &found.ways);
    if let Some(bounds) = &found.bounds {
        let largest = bounds.iter().copied().fold(0.0, f64::max);
        session.say(format_args!("truncated: no distance is too short by more than {largest:.3e}"));
        session.record("truncation_bounds", bounds);
    }
}
