//! Smallest eigenpairs, clusters, diffusion distances and labels of large sparse graphs.
//!
//! ```
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
//! let input = eigencut::read_graph("datasets/examples/communities.txt")?;
//! let found = eigencut::cluster(&input.graph, 4)?;
//! for (node, cluster) in found.labels().iter().enumerate() {
//!     println!("{}\t{cluster}", input.ids.get(node));
//! }
//! # assert!(found.partitions[0].sizes.iter().all(|size| size.abs_diff(250) < 5));
//! # Ok::<(), eigencut::Error>(())
//! ```
//!
//! The functions here use default options. The modules take every option, and a [`Monitor`] that hears of progress and
//! may cancel.
//!
//! | Module | Holds |
//! |---|---|
//! | [`formats`] | Graph and point files in, result tables out |
//! | [`graph`] | The graph, nearest neighbours, graphs from points, generators |
//! | [`laplacian`] | Eigenpairs and linear systems of a graph's Laplacians |
//! | [`clustering`] | Clustering methods, scores, embeddings, distances, labels, local clusters |
//! | [`model`] | Saved results that extend to new points |
//! | [`lanczos`] | The solvers, for any symmetric matrix or operator |
//!
//! All work runs on rayon's current thread pool, and gives the same result at any thread count.
//!
//! Points become a graph first. Here two moons are clustered by a named method:
//!
//! ```
//! use eigencut::clustering::{Agreement, Method, cluster_points};
//! use eigencut::graph::affinity::{GraphOptions, graph_and_kernel};
//! use eigencut::graph::generate::{Cloud, Shape};
//! use eigencut::{ClusterOptions, Silent};
//!
//! let (points, truth) = Cloud { shape: Shape::Moons, groups: 2, noise: 0.05, ..Cloud::default() }.generate()?;
//! let (graph, ..) = graph_and_kernel(&points, &GraphOptions::default(), &Silent)?;
//! let options = ClusterOptions { method: Method::Ncut, ..ClusterOptions::new(2) };
//! let found = cluster_points(&points, &graph, &options, &Silent)?;
//! assert!(Agreement::new(found.labels(), &truth).ari > 0.99);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::Path;

pub use ::cluster::{self as clustering, ClusterOptions, Clustering, UNCLUSTERED};
pub use formats::{self, LoadedGraph, NodeIds};
pub use graph_core::{self as graph, Graph};
pub use laplacian::{self, EigenOptions, Spectrum};
pub use monitor::{Cancelled, Monitor, Progress, Silent};
pub use {lanczos, model};

/// Why a job gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error(transparent)]
    File(#[from] formats::Error),
    /// Edges or a matrix do not describe a graph.
    #[error(transparent)]
    Graph(#[from] graph_core::GraphError),
    /// An eigenproblem or a linear system was refused, or did not converge.
    #[error(transparent)]
    Laplacian(#[from] laplacian::Error),
    /// A clustering was refused.
    #[error(transparent)]
    Clustering(#[from] clustering::Error),
}

/// Reads a graph from a file in any of the [formats](formats::GraphFormat), plain or compressed.
///
/// ```no_run
/// let input = eigencut::read_graph("com-dblp.ungraph.txt.gz")?;
/// println!("{} nodes; reading: {:?}", input.graph.node_count(), input.changes);
/// # Ok::<(), eigencut::Error>(())
/// ```
pub fn read_graph(path: impl AsRef<Path>) -> Result<LoadedGraph, Error> {
    Ok(formats::read_graph(&formats::Source::open(path)?, &formats::GraphOptions::default())?)
}

/// Divides a graph into `count` clusters, numbered by falling size. Small loose fragments get [`UNCLUSTERED`].
///
/// ```
/// let triangles = eigencut::Graph::from_edges(6, &[[0, 1], [1, 2], [2, 0], [2, 3], [3, 4], [4, 5], [5, 3]])?;
/// assert_eq!(eigencut::cluster(&triangles, 2)?.labels(), [0, 0, 0, 1, 1, 1]);
/// # Ok::<(), eigencut::Error>(())
/// ```
pub fn cluster(graph: &Graph, count: usize) -> Result<Clustering, Error> {
    Ok(clustering::cluster(graph, &ClusterOptions::new(count), &Silent)?)
}

/// The `count` smallest eigenpairs of the normalised Laplacian, to a residual of 1e-8.
///
/// ```
/// let triangle = eigencut::Graph::from_edges(3, &[[0, 1], [1, 2], [2, 0]])?;
/// let values = eigencut::eigenpairs(&triangle, 2)?.values;
/// assert!(values[0] == 0.0 && (values[1] - 1.5).abs() < 1e-12);
/// # Ok::<(), eigencut::Error>(())
/// ```
pub fn eigenpairs(graph: &Graph, count: usize) -> Result<Spectrum, Error> {
    Ok(laplacian::eigenpairs(graph, &EigenOptions::new(count), &Silent)?)
}
