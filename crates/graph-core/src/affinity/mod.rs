//! Similarity graphs of point sets (von Luxburg 2007, section 2).
//!
//! ```
//! use graph_core::affinity::{GraphOptions, graph_from_points};
//! use graph_core::points::Points;
//!
//! let points = Points::dense(vec![0.0, 1.0, 2.0, 50.0, 51.0, 52.0], 1)?;
//! let options = GraphOptions { neighbors: 2, connect: true, ..GraphOptions::default() };
//! let (graph, report) = graph_from_points(&points, &options, &monitor::Silent)?;
//! // Two triangles, and a weak edge that joins them.
//! assert_eq!((graph.edge_count(), report.components, report.bridges), (7, 2, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
mod ball;
mod bridges;
mod error;
mod forest;
mod kernel;
mod links;
mod options;
mod weights;

use monitor::Monitor;

use crate::Graph;
use crate::neighbors::{Distinct, Goal, Neighbors, SearchReport, Space, search};
use crate::points::Points;
pub use error::AffinityError;
pub use kernel::{Kernel, Step};
pub use links::{BrokenLinks, LinkError, Links};
pub use options::{Connection, GraphOptions, Weighting};
use weights::Weights;

/// How a graph came out.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct GraphReport {
    /// The neighbour search, unless the neighbours were given.
    pub search: Option<SearchReport>,
    /// The neighbours of each point, which are fewer than asked for if there are too few distinct points.
    pub neighbors: usize,
    /// The σ of Gaussian weights, as given or estimated.
    pub sigma: Option<f64>,
    /// The connected components before any bridge.
    pub components: usize,
    /// The weak edges that were added to join them.
    pub bridges: usize,
}

/// The graph with a node for each point.
///
/// A neighbour graph is built on the distinct points. Each further copy of a point is joined only to the first, and
/// the edges of all its copies weigh 1 together, so copies neither fill the lists nor form a cluster of their own.
pub fn graph_from_points(
    points: &Points,
    options: &GraphOptions,
    monitor: &dyn Monitor,
) -> Result<(Graph, GraphReport), AffinityError> {
    graph_and_kernel(points, options, monitor).map(|(graph, report, _)| (graph, report))
}

/// [`graph_from_points`], with the kernel that joins new points to the graph.
pub fn graph_and_kernel(
    points: &Points,
    options: &GraphOptions,
    monitor: &dyn Monitor,
) -> Result<(Graph, GraphReport, Kernel), AffinityError> {
    options.check()?;
    if options.connection == Connection::Full {
        options.check_edges(points.len() as f64 * (points.len() as f64 - 1.0) / 2.0)?;
    }
    monitor.phase("neighbors");
    let all = Space::new(points, options.search.metric)?;
    let distinct = Distinct::new(&all);
    let space = all.subset(distinct.firsts());
    let (lists, searched) = search(&space, Goal::nearest(options.neighbors), &options.search, monitor)?;
    let neighbors = lists.to_neighbors(&space);
    drop(lists);

    monitor.phase("graph");
    let weights = Weights::new(&neighbors, options.weighting);
    let radius = options.connection.radius();
    let graph = match radius {
        Some(radius) => ball::within(&space, &distinct, radius, &weights, options, monitor)?,
        None => assemble::from_lists(&neighbors, &weights, options.connection),
    };
    let graph = if radius.is_none() { assemble::with_copies(graph, &distinct) } else { graph };

    let components = graph.components();
    let bridges = match options.connect && components.sizes.len() > 1 {
        true => bridges::between(&components, &space, &distinct, &neighbors, &options.search, monitor)?,
        false => Vec::new(),
    };
    let report = GraphReport {
        search: Some(SearchReport { duplicates: distinct.duplicates(), ..searched }),
        neighbors: neighbors.count(),
        sigma: weights.sigma(),
        components: components.sizes.len(),
        bridges: bridges.len(),
    };
    drop(neighbors);
    let (graph, densities) = weights::normalize_density(assemble::edited(graph, &bridges), options.density_exponent);
    Ok((graph, report, Kernel::new(options, &weights, &distinct, densities)))
}

/// The graph of neighbours that were found elsewhere, whose distances are in the metric of the options.
///
/// At most `options.neighbors` of each list are used. Without the points there are no bridges, and the connection must
/// be [`Connection::Nearest`] or [`Connection::Mutual`].
pub fn graph_from_neighbors(
    neighbors: &Neighbors,
    options: &GraphOptions,
) -> Result<(Graph, GraphReport), AffinityError> {
    options.check()?;
    if options.connection.radius().is_some() {
        return Err(AffinityError::InvalidOption("a ball or a fully connected graph needs the points themselves"));
    }
    let nearest = neighbors.truncated(options.neighbors);
    let weights = Weights::new(&nearest, options.weighting);
    let graph = assemble::from_lists(&nearest, &weights, options.connection);
    let components = graph.components().sizes.len();
    let report =
        GraphReport { search: None, neighbors: nearest.count(), sigma: weights.sigma(), components, bridges: 0 };
    Ok((weights::normalize_density(graph, options.density_exponent).0, report))
}
