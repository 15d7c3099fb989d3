//! Building a graph from points, or from lists of their neighbours.

use std::path::Path;

use anyhow::{Result, anyhow};
use formats::Job;
use graph_core::affinity::{
    AffinityError, Connection, GraphOptions, GraphReport, Weighting, graph_and_kernel, graph_from_neighbors,
};
use serde::{Serialize, Serializer};

use super::{Input, PointSet, SearchArgs, describe_search};
use crate::options::one_of;
use crate::session::Session;
use crate::status::Usage;

#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Building a graph from points")]
pub struct AffinityArgs {
    /// Join two points only if each is a neighbour of the other
    #[arg(long, conflicts_with_all = ["radius", "fully_connected"])]
    mutual: bool,
    /// Join all points within this distance
    #[arg(long, value_name = "EPSILON", conflicts_with = "fully_connected")]
    radius: Option<f64>,
    /// Join all points
    #[arg(long)]
    fully_connected: bool,
    /// The weights of the edges [default: adaptive, or gaussian with --sigma]
    #[arg(long, value_name = "KIND", value_parser = one_of::<Weighting>(Weighting::NAMES))]
    #[serde(serialize_with = "by_name")]
    weights: Option<Weighting>,
    /// The width of the Gaussian weights exp(-d²/σ²) [default: the median distance to the last neighbour]
    #[arg(long)]
    sigma: Option<f64>,
    /// Divide each weight by the degrees of its ends to this power, from 0 to 1
    #[arg(long, value_name = "ALPHA", default_value_t = 0.0)]
    density_normalization: f64,
    /// Join the components by weak edges between close points
    #[arg(long, conflicts_with = "neighbor_lists")]
    connect: bool,
    /// The most edges of a graph from --radius or --fully-connected
    #[arg(long, value_name = "N", default_value_t = GraphOptions::default().max_edges)]
    max_edges: usize,
}

/// The report gives the option as it was typed, with σ beside it.
fn by_name<S: Serializer>(weights: &Option<Weighting>, serializer: S) -> Result<S::Ok, S::Error> {
    weights.map(|kind| kind.to_string()).serialize(serializer)
}

impl AffinityArgs {
    pub fn options(&self, search: &SearchArgs, session: &Session) -> Result<GraphOptions> {
        let weighting = Weighting::choose(self.weights, self.sigma)
            .ok_or_else(|| Usage("--sigma applies only to --weights gaussian".into()))?;
        let connection = match self.radius {
            Some(radius) => Connection::Ball { radius },
            None if self.fully_connected => Connection::Full,
            None if self.mutual => Connection::Mutual,
            None => Connection::Nearest,
        };
        Ok(GraphOptions {
            connection,
            neighbors: search.neighbors as usize,
            weighting,
            density_exponent: self.density_normalization,
            connect: self.connect,
            max_edges: self.max_edges,
            search: search.options(session),
        })
    }
}

/// The input that is the graph of some points.
pub fn from_points(set: PointSet, options: &GraphOptions, session: &Session) -> Result<Input> {
    let PointSet { name, points, ids, columns, labels, mut changes, transform } = set;
    if options.connection == Connection::Full {
        Job::FullGraph
            .require_memory(points.len())
            .map_err(|error| anyhow!("{name}: {error}; use a neighbour graph"))?;
    }
    let (graph, report, kernel) =
        graph_and_kernel(&points, options, session.monitor()).map_err(|e| explain(e, &name))?;
    if graph.edge_count() == 0 && points.len() > 1 {
        return Err(anyhow!("{name}: no two points are joined; give a larger --radius or --sigma, or neither"));
    }
    changes
        .extend(report.search.iter().flat_map(|search| describe_search(search, report.neighbors, points.dimensions())));
    changes.extend(record(&report, session));
    Ok(Input {
        points: Some(points),
        columns,
        recipe: Some((transform, kernel)),
        labels,
        ..Input::new(name, graph, ids, changes)
    })
}

/// The input that is the graph of a file of neighbour lists.
pub fn from_lists(path: &Path, options: &GraphOptions, session: &Session) -> Result<Input> {
    let source = session.open(path)?;
    let (neighbors, ids) = formats::read_neighbors(&source)?;
    session.monitor().phase("graph");
    let (graph, report) = graph_from_neighbors(&neighbors, options).map_err(|error| explain(error, source.name()))?;
    let mut changes = vec![format!("neighbours used of each list: {} of {}", report.neighbors, neighbors.count())];
    changes.extend(record(&report, session));
    Ok(Input::new(source.name().into(), graph, ids, changes))
}

/// Puts how a graph came out in the report, and returns the lines for the summary.
fn record(report: &GraphReport, session: &Session) -> Vec<String> {
    session.record("affinity", report);
    let mut lines: Vec<_> = report.sigma.iter().map(|sigma| format!("sigma of the weights: {sigma:e}")).collect();
    if report.components > 1 {
        let remedy = if report.bridges > 0 { "joined by weak edges" } else { "which --connect would join" };
        let remedy = if report.search.is_some() { remedy } else { "which more neighbours may join" };
        lines.push(format!("the graph falls into {} components, {remedy}", report.components));
    }
    lines
}

fn explain(error: AffinityError, file: &str) -> anyhow::Error {
    match error {
        AffinityError::InvalidOption(problem) => Usage(problem.into()).into(),
        AffinityError::TooManyEdges { .. } => anyhow!("{file}: {error} with --max-edges"),
        AffinityError::Search(_) => anyhow!("{file}: {error}"),
    }
}
